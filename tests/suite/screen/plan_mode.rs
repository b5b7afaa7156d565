//! Each agent's plan mode, from its hook's event to the answer, through a second terminal and through a tmux popup.

use std::{path::PathBuf, process::Command};

use serde_json::{Value, json};

use super::{
    asker::{self, Asker, PLAN, empty_project, go_to},
    common::{self, BINARY, Project},
    terminal::{ENTER, Terminal},
};

const SIZE: (u16, u16) = (140, 44);
const PLANS: &str = "agent/plans";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Hook {
    ClaudeBeforeTool,
    ClaudePermission,
    Gemini,
    Codex,
}

/// An agent in plan mode, as far as its hooks can tell.
struct Agent {
    project: Project,
    hook: Hook,
    transcript: Vec<Value>,
    /// The value of `TMUX`, if it runs in one.
    tmux: String,
}

impl Agent {
    fn new(hook: Hook) -> Self {
        let turn = json!({ "type": "event_msg", "payload": { "type": "task_started", "turn_id": "turn" } });
        Self { project: empty_project(), hook, transcript: vec![turn], tmux: String::new() }
    }

    fn name(&self) -> &'static str {
        ["Claude Code", "Claude Code", "Gemini CLI", "Codex"][self.hook as usize]
    }

    fn plans(&self) -> PathBuf {
        self.project.root.with_file_name(PLANS)
    }

    fn hook_command(&self, more: &[&str]) -> Command {
        let mut command = self.project.command(BINARY, &[&["hook"], more].concat());
        command.current_dir(self.project.home.path()).env("GEMINI_PLANS_DIR", self.plans()).env("TMUX", &self.tmux);
        command
    }

    fn event(&self, name: &str, mut fields: Value) -> String {
        (fields["hook_event_name"], fields["session_id"]) = (name.into(), "session".into());
        fields["cwd"] = json!(self.project.root.join("src"));
        fields.to_string()
    }

    fn plan_is_ready(&mut self, plan: &str) -> String {
        if self.hook == Hook::Codex {
            return self.turn_ends_with(plan);
        }
        self.project.write(&format!("../{PLANS}/quiet-otter.md"), plan);
        let input = json!({ "plan": plan, "planFilePath": self.plans().join("quiet-otter.md") });
        let exit = json!({ "tool_name": "ExitPlanMode", "tool_input": input });
        match self.hook {
            Hook::ClaudeBeforeTool => self.event("PreToolUse", exit),
            Hook::ClaudePermission => self.event("PermissionRequest", exit),
            _ => {
                let input = json!({ "plan_filename": "quiet-otter.md" });
                self.event("BeforeTool", json!({ "tool_name": "exit_plan_mode", "tool_input": input }))
            }
        }
    }

    fn turn_ends_with(&mut self, plan: &str) -> String {
        let is_again = self.transcript.len() > 1;
        let content = json!([{ "type": "input_text", "text": "<hook_prompt>…</hook_prompt>" }]);
        let denial = json!({ "type": "message", "role": "user", "content": content });
        self.transcript.extend(is_again.then(|| json!({ "type": "response_item", "payload": denial })));
        let item = json!({ "type": "item_completed", "item": { "type": "Plan", "text": plan } });
        self.transcript.push(json!({ "type": "event_msg", "payload": item }));
        self.project.write("../rollout.jsonl", self.transcript.iter().map(|it| format!("{it}\n")).collect::<String>());
        let fields = json!({
            "turn_id": "turn",
            "transcript_path": self.project.root.with_file_name("rollout.jsonl"),
            "last_assistant_message": null,
            "permission_mode": "default",
            "stop_hook_active": is_again,
        });
        self.event("Stop", fields)
    }

    fn proposes(&mut self, plan: &str) -> Asker {
        let event = self.plan_is_ready(plan);
        Asker::spawn(self.hook_command(&[]), &event)
    }

    #[track_caller]
    fn denial(&self, asker: Asker) -> String {
        let answer = asker.ends().exits(0).json();
        let claude = &answer["hookSpecificOutput"];
        let (decision, wanted, reason) = match self.hook {
            Hook::ClaudeBeforeTool => (&claude["permissionDecision"], "deny", &claude["permissionDecisionReason"]),
            Hook::ClaudePermission => (&claude["decision"]["behavior"], "deny", &claude["decision"]["message"]),
            Hook::Gemini => (&answer["decision"], "deny", &answer["reason"]),
            Hook::Codex => (&answer["decision"], "block", &answer["reason"]),
        };
        assert_eq!(decision, wanted, "{answer}");
        reason.as_str().expect("a reason").to_owned()
    }

    /// Returns the notes, from wherever this agent gets them.
    #[track_caller]
    fn approval(&self, asker: Asker, plan: &str) -> String {
        let answer = asker.ends().exits(0).json();
        let claude = &answer["hookSpecificOutput"];
        let later = match self.hook {
            Hook::ClaudeBeforeTool => {
                assert_eq!([&claude["permissionDecision"], &claude["updatedInput"]["plan"]], ["allow", plan]);
                return claude["additionalContext"].as_str().unwrap_or_default().to_owned();
            }
            Hook::ClaudePermission => {
                assert_eq!(
                    [&claude["decision"]["behavior"], &claude["decision"]["updatedInput"]["plan"]],
                    ["allow", plan]
                );
                self.event("PostToolUse", json!({ "tool_name": "ExitPlanMode" }))
            }
            Hook::Gemini => {
                assert_eq!(answer["decision"], "allow");
                self.event("AfterTool", json!({ "tool_name": "exit_plan_mode" }))
            }
            Hook::Codex => {
                assert_eq!(answer, json!({ "systemMessage": "specwalk: tester has approved the plan." }));
                self.event("UserPromptSubmit", json!({ "prompt": "Implement the plan." }))
            }
        };
        let [first, second] = [(); 2].map(|()| common::finish(self.hook_command(&[]), &later).exits(0).out);
        assert_eq!(second, self.no_opinion(), "notes are passed on once");
        let first: Value = serde_json::from_str(&first).unwrap_or_default();
        first["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().to_owned()
    }

    fn no_opinion(&self) -> &'static str {
        if matches!(self.hook, Hook::Gemini | Hook::Codex) { "{}\n" } else { "" }
    }
}

/// A tmux server of the test's own, with one client.
struct Tmux {
    socket: String,
    terminal: Terminal,
}

impl Tmux {
    fn around(agent: &mut Agent) -> Self {
        let socket = agent.project.home.path().join("tmux").display().to_string();
        let words = ["tmux", "-u", "-S", &socket, "-f", "/dev/null", "new-session", "echo the agent works; cat"];
        // The server's own environment must not decide where the request is looked for.
        let variables = [("TERM", "xterm-256color"), ("XDG_STATE_HOME", "/nowhere"), ("SHELL", "/bin/sh")];
        let mut terminal = Terminal::run(&agent.project, &words, SIZE, &variables);
        terminal.has_frames = false;
        terminal.sees("the agent works");
        agent.tmux = format!("{socket},0,0");
        Self { socket, terminal }
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        let _ = Command::new("tmux").args(["-S", &self.socket, "kill-server"]).status();
    }
}

/// Comment, denial, a revised plan with a reply, "fixed?", approval. `terminal` shows the first round already.
fn go_round(agent: &mut Agent, first: Asker, terminal: &mut Terminal) {
    terminal.sees(&format!("{} waits", agent.name())).press(&go_to("for an hour")).press("cToo long\rY");
    terminal.sees(&format!("Send to {}", agent.name())).press(ENTER);
    let feedback = agent.denial(first);
    let place = if agent.hook == Hook::Codex { "at line 10\n" } else { "quiet-otter.md:10\n" };
    assert!(feedback.contains(place) && feedback.contains("Too long"), "{feedback}");

    let revised = PLAN.replace("an hour", "one minute");
    asker::reply(&agent.project, &feedback, "F-001", "Shortened it");
    let second = agent.proposes(&revised);
    terminal.sees(&format!("{} is back", agent.name())).sees("Fixed?").sees("Shortened it").sees("Changes");
    terminal.press("f").sees("F-001 fixed").press(&go_to("all titles")).press("cMind the memory\r").approve();
    assert!(agent.approval(second, &revised).contains("Mind the memory"));

    assert_eq!(agent.project.git(&["status", "--porcelain"]), "");
    if agent.hook != Hook::Codex {
        assert_eq!(agent.project.read(&format!("../{PLANS}/quiet-otter.md")), revised);
        assert_eq!(
            [agent.plans(), agent.plans().join("..")].map(|it| it.read_dir().expect("a folder").count()),
            [1, 1]
        );
    }
}

fn in_a_second_terminal(hook: Hook) {
    let mut agent = Agent::new(hook);
    let first = agent.proposes(PLAN).waits();
    let mut terminal = Terminal::start(&agent.project, &[], SIZE);
    go_round(&mut agent, first, terminal.sees("▶ cache-the-catalogue").press(ENTER));
}

fn in_a_tmux_popup(hook: Hook) {
    let mut agent = Agent::new(hook);
    let mut tmux = Tmux::around(&mut agent);
    let first = agent.proposes(PLAN);
    go_round(&mut agent, first, &mut tmux.terminal);
    tmux.terminal.no_longer_sees("Findings");
}

#[test]
fn claude_code_in_a_second_terminal() {
    in_a_second_terminal(Hook::ClaudeBeforeTool);
    in_a_second_terminal(Hook::ClaudePermission);
}

#[test]
fn gemini_in_a_second_terminal() {
    in_a_second_terminal(Hook::Gemini);
}

#[test]
fn codex_in_a_second_terminal() {
    in_a_second_terminal(Hook::Codex);
}

#[test]
fn claude_code_in_a_tmux_popup() {
    in_a_tmux_popup(Hook::ClaudeBeforeTool);
    in_a_tmux_popup(Hook::ClaudePermission);
}

#[test]
fn gemini_in_a_tmux_popup() {
    in_a_tmux_popup(Hook::Gemini);
}

#[test]
fn codex_in_a_tmux_popup() {
    in_a_tmux_popup(Hook::Codex);
}

#[test]
fn two_projects_take_turns_in_one_tmux() {
    let (mut one, mut other) = (Agent::new(Hook::Gemini), Agent::new(Hook::Codex));
    let mut tmux = Tmux::around(&mut one);
    other.tmux.clone_from(&one.tmux);
    let first = one.proposes(PLAN);
    tmux.terminal.sees("Gemini CLI waits");
    let second = other.proposes(PLAN);
    tmux.terminal.press("cFor one\rY").sees("Send to Gemini").press(ENTER);
    tmux.terminal.sees("Codex waits").press("cFor the other\rY").sees("Send to Codex").press(ENTER);
    assert!(one.denial(first).contains("For one") && other.denial(second).contains("For the other"));
}

#[test]
fn a_popup_that_dies_with_its_tmux_is_no_opinion() {
    let mut agent = Agent::new(Hook::ClaudeBeforeTool);
    let mut tmux = Tmux::around(&mut agent);
    let asker = agent.proposes(PLAN);
    tmux.terminal.sees("Claude Code waits").press("cNot lost\r").sees("1 unsaved");
    drop(tmux);
    assert_eq!(asker.ends().exits(0).out, "");

    let asker = agent.proposes(PLAN).waits();
    let mut terminal = Terminal::start(&agent.project, &[], SIZE);
    terminal
        .sees("Waiting for your review")
        .press("Y")
        .sees("Claude Code waits")
        .press("Y")
        .sees("Send to")
        .press(ENTER);
    assert!(agent.denial(asker).contains("Not lost"));
}

#[test]
fn no_answer_and_every_fault_are_no_opinion() {
    for hook in [Hook::ClaudeBeforeTool, Hook::ClaudePermission, Hook::Gemini, Hook::Codex] {
        let mut agent = Agent::new(hook);
        let event = agent.plan_is_ready(PLAN);
        let answer = |command| common::finish(command, &event).exits(0);
        assert_eq!(answer(agent.hook_command(&["--wait", "0"])).out, agent.no_opinion(), "{hook:?}");

        let mut without_state = agent.hook_command(&[]);
        without_state.env("XDG_STATE_HOME", agent.project.root.join("src/search.py"));
        assert_eq!(answer(without_state).out, agent.no_opinion(), "{hook:?}");

        agent.project.write("../config/specwalk/config.toml", "nonsense = 1");
        let faulty = answer(agent.hook_command(&[]));
        assert!(faulty.out == agent.no_opinion() && faulty.err.contains("nonsense"), "{faulty:?}");
    }
}

#[test]
fn a_turn_without_a_new_plan_ends_as_usual() {
    let mut agent = Agent::new(Hook::Codex);
    let chat =
        agent.event("Stop", json!({ "turn_id": "turn", "transcript_path": null, "last_assistant_message": "Hi" }));
    assert_eq!(common::finish(agent.hook_command(&[]), &chat).exits(0).out, "{}\n");
    agent.plan_is_ready(PLAN);
    let repeated = agent.proposes(PLAN).ends().exits(0);
    assert_eq!([repeated.out, repeated.err], ["{}\n", ""]);
}

#[test]
fn long_feedback_stays_within_the_limit_and_names_a_file_with_all_of_it() {
    let mut agent = Agent::new(Hook::ClaudeBeforeTool);
    let asker = agent.proposes(PLAN).waits();
    let mut terminal = Terminal::start(&agent.project, &[], SIZE);
    terminal.sees("Waiting for your review").press(ENTER).sees("Claude Code waits");
    for number in 1..=4 {
        let pasted = format!("c\x1b[200~{}end {number}\x1b[201~\r", "🚀 ".repeat(1_000));
        terminal.press(&pasted).sees(&format!("F-00{number} added"));
    }
    terminal.press("Y").sees("Send to").press(ENTER);
    let feedback = agent.denial(asker);
    assert!(
        feedback.encode_utf16().count() < 10_000 && feedback.contains("end 1") && feedback.contains("specwalk reply")
    );
    let file = feedback.split("Read them all in ").nth(1).and_then(|rest| rest.split(" before").next()).unwrap();
    assert!(!feedback.contains("end 4") && std::fs::read_to_string(file).unwrap().contains("end 4"));
}

#[test]
fn another_plan_in_the_same_file_after_an_approval_starts_afresh() {
    let mut agent = Agent::new(Hook::ClaudeBeforeTool);
    let first = agent.proposes(PLAN).waits();
    let mut terminal = Terminal::start(&agent.project, &[], SIZE);
    terminal.sees("Waiting for your review").press(ENTER).sees("Claude Code waits").press("cOld note\r").approve();
    agent.approval(first, PLAN);

    let other = PLAN.replace("Cache the", "Print the");
    let second = agent.proposes(&other);
    terminal.sees("of print-the-catalogue; Y opens it").press("Y").sees("Claude Code waits").approve();
    assert_eq!(agent.approval(second, &other), "");
}

#[test]
fn the_advisor_reads_the_plan_in_the_agents_project() {
    let mut agent = Agent::new(Hook::Gemini);
    agent.project.write("../config/specwalk/config.toml", "advisor = \"(ls src; cat) > ../brief; echo []\"\n");
    let _asker = agent.proposes(PLAN).waits();
    let mut terminal = Terminal::start(&agent.project, &[], SIZE);
    terminal.sees("Waiting for your review").press(ENTER).sees("Gemini CLI waits").press("@").sees("0 imported");
    let brief = agent.project.read("../brief");
    assert!(
        brief.starts_with("search.py\n") && brief.contains(PLAN) && brief.contains("against the source"),
        "{brief}"
    );
}

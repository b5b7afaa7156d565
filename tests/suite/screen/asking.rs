//! `specwalk ask`: how a request reaches a person, and what comes back.

use serde_json::json;

use super::{
    asker::{self, Asker, PLAN, empty_project, go_to},
    common::{BINARY, Project},
    terminal::{DOWN, ENTER, SAVE, Terminal},
};

const FILE: &str = "docs/superpowers/plans/2026-05-01-cache.md";
const OTHER: &str = "docs/superpowers/plans/2026-05-02-other.md";
const SIZE: (u16, u16) = (120, 40);

fn project() -> Project {
    let project = empty_project();
    project.write(FILE, PLAN);
    project
}

/// A request, and a second terminal that has opened it from the list.
fn asked(project: &Project, more: &[&str]) -> (Asker, Terminal) {
    let asker = Asker::start(project, &[&["ask", "plan", FILE, "--as", "writer"], more].concat()).waits();
    let mut terminal = Terminal::start(project, &[], SIZE);
    terminal.sees("Waiting for your review").sees("▶ cache").press(ENTER).sees("writer waits");
    (asker, terminal)
}

/// The line of the file that the feedback names for a finding.
fn line_named(project: &Project, feedback: &str, id: &str) -> (usize, String) {
    let item = feedback.lines().find(|line| line.contains(id)).expect("the finding");
    let number: usize = item.rsplit(':').next().and_then(|number| number.parse().ok()).expect("a line number");
    (number, project.read(FILE).lines().nth(number - 1).expect("that line").to_owned())
}

#[test]
fn three_comments_go_out_in_eight_keys_with_the_lines_of_the_saved_file() {
    let project = project();
    let (asker, mut terminal) = asked(&project, &[]);
    terminal.press(&go_to("for an hour")).press("cToo long\r");
    terminal.press(&go_to("oldest")).press("jcSaid twice\r");
    terminal.press(&go_to("all titles")).press("cToo many\r").sees("F-003 added");
    let shown = terminal.press("Y").sees("Send to writer").text();
    terminal.press(ENTER).sees("Sent 3 comments to writer");

    let feedback = asker.ends().exits(1).out;
    let [first, second, third] = ["F-001", "F-002", "F-003"].map(|id| line_named(&project, &feedback, id));
    assert_eq!([&first.1, &third.1], ["Keep every answer for an hour.", "Load all titles at the start."]);
    assert_eq!((second.0 - first.0, &*second.1), (3, "Log each miss."), "the second of two equal lines is meant");
    assert!(first.0 > 20 && shown.contains(&format!("{FILE}:{}", first.0)), "the preview counts the frontmatter");
    assert!(feedback.contains("  > Keep every answer for an hour.\n\n  Too long\n"), "{feedback}");
}

#[test]
fn a_selection_keeps_its_lines_past_a_long_quote_and_a_fence() {
    let project = project();
    project.edit(FILE, "Keep every", &format!("{}\n```sh\nmake\n```\nKeep every", "Long words. ".repeat(20)));
    let (asker, mut terminal) = asked(&project, &["--format", "json"]);
    terminal.press(&go_to("long words")).press("vjjjjcAll of this\rY").sees("Send to writer").press(ENTER);
    let finding = asker.ends().exits(1).json()["findings"][0].take();
    let text = project.read(FILE);
    let [first, last] =
        ["line", "end_line"].map(|end| text.lines().nth(finding[end].as_u64().unwrap() as usize - 1).unwrap());
    assert!(first.starts_with("Long words.") && last.starts_with("Keep every"), "{finding}");
}

#[test]
fn only_what_the_reviewer_asked_for_is_sent() {
    let project = Project::demo();
    let asker = Asker::start(&project, &["ask", "rate-limits", "--format", "json"]).waits();
    let mut terminal = Terminal::on_plan(&project);
    terminal.sees("agent waits").press("Y").sees("Nothing to send yet").press("q").no_longer_sees("Nothing to send");
    terminal.press("xY").sees("Send to agent").press(ENTER).sees("Sent 1 comment");
    let answer = asker.ends().exits(1).json();
    let ids: Vec<_> = answer["findings"].as_array().unwrap().iter().map(|finding| &finding["id"]).collect();
    assert_eq!((&answer["outcome"], ids), (&json!("changes_wanted"), vec![&json!("F-001")]));
}

#[test]
fn a_question_a_suggestion_and_a_deletion_are_sent_as_such() {
    let project = project();
    let (asker, mut terminal) = asked(&project, &["--format", "json"]);
    terminal.press(&go_to("for an hour")).press("E").sees("Suggested text for line 10");
    terminal.press(ENTER).sees("change it first").press(&format!("\x7f, at most.{DOWN}Memory is short\r"));
    terminal.press(&go_to("oldest")).press("vjD").press(&go_to("all titles")).press("QHow many are there?\r");
    terminal.press("Y").sees("+Keep every answer for an hour, at most.").press(ENTER);

    let answer = asker.ends().exits(1).json();
    let [suggestion, deletion, question] = [0, 1, 2].map(|at| &answer["findings"][at]);
    assert_eq!([&suggestion["kind"], &deletion["kind"], &question["kind"]], ["suggestion", "deletion", "question"]);
    assert_eq!(suggestion["diff"], "-Keep every answer for an hour.\n+Keep every answer for an hour, at most.\n");
    assert_eq!(suggestion["text"], "Memory is short");
    assert_eq!(deletion["diff"], "-Evict the oldest answer first.\n-Log each miss.\n");
    assert_eq!(deletion["end_line"].as_u64(), deletion["line"].as_u64().map(|line| line + 1));
    assert!(answer["message"].as_str().unwrap().contains("A QUESTION wants an answer, and no change."));
}

#[test]
fn signing_approves_with_the_notes_and_opens_the_gate() {
    let project = project();
    let (asker, mut terminal) = asked(&project, &[]);
    terminal.press(&go_to("oldest")).press("cMeasure it later\r").approve().sees("Approved, and writer has been told");
    let answer = asker.ends().exits(0).out;
    assert!(answer.starts_with("# Approved, with notes") && answer.contains("Measure it later"), "{answer}");
    project.run(&["gate", "plan", FILE]).exits(0);

    let again = Asker::start(&project, &["ask", FILE]);
    terminal.sees("agent is back").press("P");
    again.ends().exits(0);
}

#[test]
fn nobody_comes_and_the_request_goes() {
    let project = project();
    let answer = project.run(&["ask", "plan", FILE, "--wait", "0", "--format", "json"]).exits(3).json();
    assert_eq!([&answer["outcome"], &answer["reason"]], ["unanswered", "timed_out"]);
    assert_eq!(project.read(FILE), PLAN);
    assert!(!Terminal::start(&project, &[], SIZE).sees("Topics").text().contains("Waiting"));
}

#[test]
fn a_call_that_cannot_be_used_disturbs_nobody() {
    let project = project();
    project.write("docs/superpowers/plans/bad.md", "---\nreview: [\n---\n# Bad\n");
    for (arguments, reason) in [
        (&["ask"][..], "name the document"),
        (&["ask", "plan", "missing.md"], "no such file"),
        (&["ask", "plan", "-"], "it is empty"),
        (&["ask", "plan", "bad"], "bad.md"),
        (&["ask", "plan", FILE, "--name", "x"], "--name is for"),
    ] {
        let output = project.run(arguments).exits(2);
        assert!(output.err.contains(reason) && output.out.is_empty(), "{output:?}");
    }
}

#[test]
fn once_a_person_has_it_the_wait_has_no_limit_and_quitting_decides_nothing() {
    let project = project();
    let mut terminal = Terminal::start(&project, &["plan", FILE], SIZE);
    terminal.sees("2 Findings");
    let asker = Asker::start(&project, &["ask", "plan", FILE, "--wait", "0"]);
    terminal.sees("agent waits").press("t").sees("Waiting for your review").press(ENTER).sees("agent waits");
    assert_eq!(terminal.press("cUnfinished\rqk").ends(), 0);
    assert!(asker.ends().exits(3).out.contains("quit without deciding"));
    assert_eq!(project.read(FILE), PLAN);
}

#[test]
fn a_killed_reviewer_is_reported_and_their_comment_comes_back() {
    let project = project();
    let (asker, mut terminal) = asked(&project, &["--format", "json"]);
    terminal.press("cNot lost\r").sees("1 unsaved").signal("KILL");
    assert_eq!(asker.ends().exits(3).json()["reason"], "killed");

    let (asker, mut terminal) = asked(&project, &[]);
    terminal.press("Y").sees("Not lost").press(ENTER);
    assert!(asker.ends().exits(1).out.contains("Not lost"));
}

#[test]
fn a_killed_asker_is_reported_and_the_next_one_gets_the_comment() {
    let project = project();
    let (mut asker, mut terminal) = asked(&project, &[]);
    terminal.press("cNot lost\r").sees("1 unsaved");
    asker.kill();
    terminal.sees("writer has stopped waiting").press("Y").sees("Nobody is waiting").press(ENTER).sees("copied 1");

    let asker = Asker::start(&project, &["ask", "plan", FILE]);
    terminal.sees("agent waits").press("Y").sees("Send to agent").press(ENTER);
    assert!(asker.ends().exits(1).out.contains("Not lost"));
}

#[test]
fn an_open_screen_shows_a_request_and_keeps_the_work_in_hand() {
    let project = project();
    project.write(OTHER, PLAN.replace("Cache the", "Print the"));
    project.write("../config/specwalk/config.toml", "launcher = \"sh -c 'touch launched'\"\n");
    let mut terminal = Terminal::start(&project, &["plan", OTHER], SIZE);
    terminal.sees("Print the").press("cHalf a").sees("Half a");
    let asker = Asker::start(&project, &["ask", "plan", FILE]).waits();
    terminal.sees("1 request waiting").press(" thought\r").sees("F-001 added");
    terminal.press("Y").sees("Cache the").press("cFirst\rY").sees("Send to agent").press(ENTER);
    terminal.sees("Print the").sees("1 unsaved").press(SAVE).sees("Saved");

    assert!(!asker.ends().exits(1).out.contains("Half a thought"));
    assert!(project.read(OTHER).contains("Half a thought") && !project.root.join("launched").exists());
}

#[test]
fn two_requests_at_once_each_get_their_own_answer() {
    let project = project();
    project.write(OTHER, PLAN.replace("Cache the", "Print the"));
    let first = Asker::start(&project, &["ask", "plan", FILE, "--as", "one"]).waits();
    let second = Asker::start(&project, &["ask", "plan", OTHER, "--as", "two"]).waits();
    let mut terminal = Terminal::start(&project, &[], SIZE);
    terminal.sees("▶ cache").press("j").sees("▶ other").press(ENTER).sees("two waits, and 1 more");
    terminal.press("cFor two\rY").sees("Send to two").press(ENTER).sees("1 request waiting");
    assert!(second.ends().exits(1).out.contains("For two"));
    terminal.press("Y").sees("one waits").approve();
    assert_eq!(first.ends().exits(0).out, format!("# Approved\n\ntester has signed the plan {FILE}.\n"));
}

#[test]
fn the_callers_terminal_is_used_even_between_two_pipes() {
    let project = project();
    let script = format!("\"$0\" ask - --format json < {FILE} > ../answer; echo \"status $?\"");
    let mut terminal = Terminal::run(&project, &["sh", "-c", &script, BINARY], SIZE, &[]);
    terminal.sees("agent waits").press(&go_to("oldest")).press("cWhy\rY").sees("Send to agent").press(ENTER);
    assert!(terminal.sees("status 1").is_restored());
    let answer: serde_json::Value = serde_json::from_str(&project.read("../answer")).unwrap();
    assert_eq!([&answer["findings"][0]["line"], &answer["findings"][0]["path"]], [&json!(12), &json!(null)]);
}

#[test]
fn a_text_under_its_name_is_the_next_round_whatever_its_title() {
    let project = empty_project();
    let send = |text: &str, more: &[&str]| Asker::spawn(project.command(BINARY, &[&["ask", "-"], more].concat()), text);
    let asker = send(PLAN, &[]).waits();
    let mut terminal = Terminal::start(&project, &[], SIZE);
    terminal.sees("▶ cache-the-catalogue").press(ENTER).sees("agent waits");
    terminal.press(&go_to("oldest")).press("QWhy the oldest?\rY").sees("Send to agent").press(ENTER);
    let feedback = asker.ends().exits(1).out;
    assert!(feedback.contains("--name 'Cache the catalogue'"), "{feedback}");

    asker::reply(&project, &feedback, "F-001", "It is the simplest");
    let asker = send(&PLAN.replace("# Cache", "# Remember"), &["--name", "Cache the catalogue"]);
    terminal.sees("agent is back").sees("It is the simplest").sees("Answered?").press("f").sees("F-001 fixed");
    terminal.approve();
    assert_eq!(asker.ends().exits(0).out, "# Approved\n\ntester has signed your plan.\n");
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}

#[test]
fn launchers_are_tried_in_turn_with_their_own_commands() {
    let project = project();
    for name in ["zellij", "kitty", "wezterm"] {
        project.write_program(name, &format!("echo {name} \"$@\" >> \"$HOME/calls\"; exit 1"));
    }
    let mut command = project.command(BINARY, &["ask", "plan", FILE, "--wait", "0"]);
    let terminals = [("ZELLIJ", "0"), ("KITTY_LISTEN_ON", "unix:k"), ("KITTY_WINDOW_ID", "4"), ("WEZTERM_PANE", "5")];
    command.envs(terminals).env("PATH", project.path_with_programs());
    assert!(Asker::spawn(command, "").ends().exits(3).err.contains("`kitty` opened no screen"));
    let calls = project.read("../calls");
    let starts = ["zellij run --floating", "kitty @ --to unix:k launch --type=overlay", "wezterm cli split-pane"];
    assert_eq!(calls.lines().count(), 3, "{calls}");
    for (call, start) in calls.lines().zip(starts) {
        assert!(call.starts_with(start) && call.contains(&format!("{BINARY} --answer ")), "{call}");
    }
}

#[test]
fn the_demo_goes_round_the_loop_with_a_scripted_author() {
    let project = Project::new(&[]);
    let mut terminal = Terminal::start(&project, &["demo"], SIZE);
    terminal.sees("Scripted author asks about the plan").press(ENTER).sees("Scripted author waits");
    terminal.press(&go_to("answers 200")).press("E\x15It answers 404.\rY").sees("Send to Scripted author").press(ENTER);
    terminal.sees("Scripted author is back").sees("Fixed?").sees("text as it is").press("f").sees("F-001 fixed");
    terminal.approve().sees("Approved, and Scripted author has been told");
    assert_eq!(terminal.press("q").ends(), 0);
}

//! `specwalk setup` adds to an agent's settings, keeps all else, and takes its own part out again.

use crate::common::Project;
use serde_json::Value;

/// With comments, odd spacing, a large number, the user's own hook and specwalk's gate.
const SETTINGS: &str = r#"{
    // mine
    "id":  12345678901234567890123,
    "hooks": {
        "PreToolUse": [
            { "matcher": "Skill|Write", "hooks": [{ "type": "command", "command": "specwalk hook" }] }
        ],
        "Stop": [
            { "hooks": [{ "type": "command", "command": "say done" }] }
        ]
    },
    "theme": "dark"
}
"#;

/// Each agent with its settings and its instructions, from the home folder.
const AGENTS: [(&str, &str, &str); 3] = [
    ("claude", "../.claude/settings.json", "../.claude/skills/specwalk/SKILL.md"),
    ("codex", "../.codex/hooks.json", "../.codex/AGENTS.md"),
    ("gemini", "../.gemini/settings.json", "../.gemini/GEMINI.md"),
];

fn hooks(project: &Project, file: &str) -> Value {
    serde_json::from_str::<Value>(&project.read(file)).expect("JSON")["hooks"].take()
}

#[test]
fn each_agent_gets_its_own_event_and_a_time_limit_in_its_own_unit() {
    let project = Project::new(&[]);
    for (agent, settings, instructions) in AGENTS {
        let shown = project.run(&["setup", agent]).exits(0).out;
        assert!(shown.contains(&settings[3..]) && shown.contains("+    ") && shown.contains("is set up"), "{shown}");
        assert!(project.read(instructions).contains(" ask STAGE FILE"));
    }
    let [claude, codex, gemini] = AGENTS.map(|(_, settings, _)| hooks(&project, settings));
    let groups = [&claude["PreToolUse"][0], &codex["Stop"][0], &gemini["BeforeTool"][0]];
    assert_eq!(groups.map(|group| group["matcher"].as_str()), [Some("ExitPlanMode"), None, Some("exit_plan_mode")]);
    assert_eq!(groups.map(|group| &group["hooks"][0]["timeout"]), [345_600, 345_600, 345_600_000]);
    assert!(project.read(AGENTS[0].2).starts_with("---\nname: specwalk\n"));

    // Wherever the binary is, the command that was written finds it.
    let command = groups[1]["hooks"][0]["command"].as_str().unwrap();
    let answer = crate::common::finish(project.command("sh", &["-c", command]), r#"{"hook_event_name": "Stop"}"#);
    assert_eq!(answer.exits(0).out, "{}\n");

    for (agent, ..) in AGENTS {
        project.run(&["setup", agent, "--remove"]).exits(0);
        assert!(!project.home.path().join(format!(".{agent}")).exists());
    }
}

#[test]
fn it_can_be_run_twice_and_removing_gives_back_every_byte() {
    let as_windows_saves_it = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for saved in [str::to_owned, as_windows_saves_it] {
        for (agent, settings, instructions) in AGENTS {
            let (project, mine) = (Project::new(&[]), "# Mine\n\nBe brief.\n");
            project.write(settings, saved(SETTINGS));
            project.write(instructions, saved(mine));
            project.run(&["setup", agent]).exits(0);
            let once = [settings, instructions].map(|file| project.read(file));
            assert!(once[0].len() > saved(SETTINGS).len() && once[1].starts_with(&saved(mine)));
            assert!(project.run(&["setup", agent]).exits(0).out.contains("set up already"));
            assert_eq!([settings, instructions].map(|file| project.read(file)), once);

            project.run(&["setup", agent, "--remove"]).exits(0);
            assert_eq!([settings, instructions].map(|file| project.read(file)), [saved(SETTINGS), saved(mine)]);
            assert!(project.run(&["setup", agent, "--remove"]).exits(0).out.contains("is not set up"));
        }
    }
}

#[test]
fn a_projects_settings_name_no_path_and_leave_the_users_alone() {
    let project = Project::new(&[("src/a.py", "")]);
    project.commit("Start");
    let mut from_below = project.command(crate::common::BINARY, &["setup", "codex", "--project"]);
    from_below.current_dir(project.root.join("src"));
    crate::common::finish(from_below, "").exits(0);
    assert_eq!(hooks(&project, ".codex/hooks.json")["Stop"][0]["hooks"][0]["command"], "specwalk hook");
    assert!(project.read("AGENTS.md").contains("    specwalk ask") && !project.home.path().join(".codex").exists());
}

#[test]
fn the_gate_is_added_only_on_request() {
    let project = Project::new(&[]);
    let events = || hooks(&project, AGENTS[0].1).as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    project.run(&["setup", "claude"]).exits(0);
    assert_eq!(events(), ["PreToolUse"]);
    project.run(&["setup", "claude", "--gate"]).exits(0);
    assert_eq!(events(), ["PreToolUse", "UserPromptExpansion", "PostToolUse"]);
    project.run(&["setup", "claude", "--gate", "--remove"]).exits(0);
    assert!(!project.home.path().join(".claude").exists());
    project.run(&["setup", "codex", "--gate"]).exits(2);
}

#[test]
fn a_dry_run_and_settings_that_cannot_be_understood_write_nothing() {
    let project = Project::new(&[]);
    assert!(project.run(&["setup", "claude", "--dry-run"]).exits(0).out.contains("ExitPlanMode"));
    assert!(!project.home.path().join(".claude").exists());
    for broken in ["{\"a\": 1 \"b\": 2}", "[]", "{\"hooks\": []}", "{\"hooks\": {\"PreToolUse\": 1}}"] {
        project.write(AGENTS[0].1, broken);
        assert!(project.run(&["setup", "claude"]).exits(2).err.contains("settings.json: it"));
        assert!(project.read(AGENTS[0].1) == broken && !project.root.join(AGENTS[0].2).exists());
    }
}

//! What each pane looks like, small and large; and text that must stay text.

use super::{
    common::{BINARY, Project},
    terminal::{ENTER, Terminal},
};

const SIZES: [(u16, u16); 2] = [(80, 24), (200, 50)];

/// `shown` is something that only the last key brings on screen.
fn snapshot(name: &str, target: &[&str], keys: &str, shown: &str) {
    for size in SIZES {
        let project = Project::demo();
        let mut terminal = Terminal::start(&project, &[target, &["--as", "you"]].concat(), size);
        let screen = terminal.sees("┏").press(keys).sees(shown).text();
        insta::assert_snapshot!(format!("{name}_{}x{}", size.0, size.1), screen);
    }
}

#[test]
fn the_topic_list() {
    snapshot("topics", &[], "", "Topics ─ 11 ━");
}

#[test]
fn the_findings() {
    snapshot("findings", &["rate-limits"], "]", "Move T4 ahead");
}

#[test]
fn the_artifact() {
    snapshot("artifact", &["rate-limits"], "]1g", "Rate limits: plan");
}

#[test]
fn the_dependencies() {
    snapshot("dependencies", &["rate-limits"], "]3", "neighbours");
}

#[test]
fn the_coverage() {
    snapshot("coverage", &["rate-limits"], "4", "+ confirm");
}

#[test]
fn the_split_with_the_spec() {
    snapshot("split", &["rate-limits"], "]|", "Beside");
}

#[test]
fn an_intent() {
    snapshot("intent", &["due-reminders"], "3", "neighbours");
}

#[test]
fn the_walkthrough() {
    snapshot("walkthrough", &["rate-limits"], "Wllll", "1 Task ─ T3");
}

#[test]
fn the_overview() {
    snapshot("overview", &["rate-limits"], "W", "Overview ─");
}

#[test]
fn the_preview() {
    snapshot("preview", &["rate-limits"], "]C", "Preview ─ T3");
}

#[test]
fn the_source() {
    snapshot("source", &["rate-limits"], "/Modify: `src/shelf/app\r\r", "class Request");
}

#[test]
fn a_result_with_its_diff() {
    snapshot("result", &["result", "holds"], "g", "T1 done");
}

#[test]
fn a_json_task_is_a_readable_page() {
    snapshot("page", &["stocktake"], "Wl", "1 Task");
}

#[test]
fn no_color_leaves_no_colour() {
    let project = Project::demo();
    let mut terminal = Terminal::run(&project, &[BINARY, "rate-limits"], SIZES[1], &[("NO_COLOR", "1")]);
    let screen = terminal.sees("CRITICAL").parser.screen();
    let mut cells = (0..50).flat_map(|row| (0..200).filter_map(move |column| screen.cell(row, column)));
    assert!(cells.all(|cell| [cell.fgcolor(), cell.bgcolor()] == [vt100::Color::Default; 2]));
}

#[test]
fn escape_sequences_never_reach_the_terminal_and_wide_text_keeps_the_borders_straight() {
    let title = "\x1b]0;owned\x07";
    let plan = format!(
        "# P {title}\n\n### Task 1: 日本語の作業 🚀 {title}\n\n- TBD: &#27;]0;owned {title}\n\n| 名前 | {title} |\n|---|---|\n| 値 | x\ty |\n\n```sh\n{title}\n```\n"
    );
    let project = Project::new(&[(&format!("docs/superpowers/plans/a{title}.md"), &plan)]);
    let mut terminal = Terminal::start(&project, &[], (120, 36));
    terminal.sees("Topics").press(ENTER).sees("␛]0;owned␇").sees("日本語");
    let screen = terminal.parser.screen();
    for row in 2..35 {
        assert!(
            screen.cell(row, 119).is_some_and(|cell| "│┃╮╯┓┛▐".contains(cell.contents()) && cell.has_contents()),
            "row {row}"
        );
    }
    terminal.press("aS").sees("What a save").press(ENTER).sees("Saved").press("Wq").ends();
    assert!(!String::from_utf8_lossy(&terminal.written).contains("\x1b]0;"));
}

//! The mouse on hints, and typing.

use super::{
    common::Project,
    stored,
    terminal::{ENTER, SAVE, Terminal},
};

#[test]
fn a_hint_and_a_dialog_s_answer_can_be_clicked() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.click("fine as is").sees("F-001 fine as is").press("S").sees("What a save would write");
    terminal.click("Esc back").no_longer_sees("What a save would write").press(SAVE).sees("Saved");
    assert_eq!(stored(&project, "F-001")["verdict"], "accepted");
}

#[test]
fn the_cursor_stands_at_the_caret_and_backspace_takes_a_whole_emoji() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("/ab👩\u{200d}💻\x7fc").sees("› abc");
    let screen = terminal.parser.screen();
    let (row, column) = screen.cursor_position();
    assert!(!screen.hide_cursor());
    assert_eq!(screen.cell(row, column - 1).unwrap().contents(), "c");
    terminal.press(ENTER).until("the cursor to hide", |it| it.parser.screen().hide_cursor());
}

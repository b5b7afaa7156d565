//! The source beside the document, and the plan as a diff.

use super::{
    asker::{Asker, go_to},
    common::{BINARY, Project},
    stored,
    terminal::{ENTER, ESCAPE, SAVE, Terminal},
};

const BACK: &str = "\x0f";
const FIND_FILE: &str = "\x10";
const SIZE: (u16, u16) = (160, 45);
const FILE: &str = "docs/superpowers/plans/2026-05-01-prices.md";

const CART: &str = "\
from shop.tax import add_tax


def cart_total(items):
    net = sum(item.price for item in items)
    return add_tax(net)


def empty_cart(items):
    items.clear()
";

const PLAN: &str = "\
# Round the prices

**Goal:** no total has a fraction of a cent.

First read `shop/cart.py:9`.
Second comes `add_tax`.
Third is `util.py`.
Fourth, `shop/gone.py` has nothing.
Fifth, shop/rounding.py is plain text.

### Task 1: Round

**Files:**
- Create: `shop/rounding.py`

```python
def to_cents(amount):
    return round(amount, 2)
```

Keep `shop/report.py` in mind.

Run: `pytest`
Expected: 3 pass

### Task 2: Use it

**Files:**
- Modify: `shop/cart.py`
- Create: `shop/report.py`

Replace `cart_total` in `shop/cart.py` with:

```python
def cart_total(items):
    net = sum(item.price for item in items)
    return to_cents(net)
```

Run: `pytest`
Expected: 4 pass

### Task 3: Log it

**Files:**
- Modify: `shop/tax.py`

```python
logger.info(whatever)
```

Run: `pytest`
Expected: 5 pass
";

fn shop() -> Project {
    let project = Project::new(&[
        ("shop/cart.py", CART),
        ("shop/tax.py", "RATE = 0.2\n\n\ndef add_tax(net):\n    return net * (1 + RATE)\n"),
        ("shop/util.py", "SHOP = 1\n"),
        ("tools/util.py", "TOOLS = 1\n"),
        (".gitignore", "secret.py\n"),
        (FILE, PLAN),
    ]);
    project.commit("Plan the rounding");
    project
}

/// With the cursor on the line that has `text`.
fn on_line(project: &Project, text: &str) -> Terminal {
    let mut terminal = Terminal::start(project, &["plan", FILE], SIZE);
    terminal.sees("2 Findings").press(&go_to(text)).sees("Match 1 of").press(ESCAPE).no_longer_sees("Match 1 of");
    terminal
}

#[test]
fn enter_opens_a_path_at_its_line_and_escape_closes_it() {
    let project = shop();
    let mut terminal = on_line(&project, "First read");
    terminal.press(ENTER).sees("Source ─ shop/cart.py").sees("▌ 9 def empty_cart");
    terminal.press("/net =\r").sees("▌ 5     net = sum").press(ESCAPE).no_longer_sees("Match 1");
    terminal.press(ESCAPE).no_longer_sees("Source ─").sees("2 Findings");
}

#[test]
fn a_name_leads_to_its_definition_then_to_its_uses_and_back() {
    let project = shop();
    let mut terminal = on_line(&project, "Second comes");
    terminal.press(ENTER).sees("Source ─ shop/tax.py").sees("▌ 4 def add_tax");
    terminal.press("U").sees("uses of add_tax (3)").press("jj").press(ENTER).sees("▌ 6     return add_tax(net)");
    terminal.press(BACK).sees("uses of add_tax").press(BACK).sees("Source ─ shop/tax.py");
    terminal.press(BACK).no_longer_sees("Source ─");
}

#[test]
fn several_files_with_one_ending_give_a_list() {
    let project = shop();
    let mut terminal = on_line(&project, "Third is");
    terminal.press(ENTER).sees("files that end in util.py (2)").press("j").press(ENTER).sees("TOOLS = 1");
}

#[test]
fn the_finder_opens_a_file_by_some_of_its_letters() {
    let project = shop();
    project.write("secret.py", "KEY = 1\n");
    let mut terminal = on_line(&project, "First read");
    terminal.press(FIND_FILE).sees("tools/util.py").press("secret.py").sees("Nothing matches");
    terminal.press(ESCAPE).no_longer_sees("Open a file").press(&format!("{FIND_FILE}tolutl\r")).sees("TOOLS = 1");
}

#[test]
fn each_path_says_whether_it_is_there() {
    let project = shop();
    let mut terminal = on_line(&project, "Round the prices");
    terminal.press("z").sees("shop/cart.py:9 ✓").sees("util.py ✓").sees("shop/gone.py (no such file)");
    terminal.sees("shop/rounding.py (from T1) is plain").sees("shop/rounding.py (new)");
    terminal.sees("shop/report.py (not there until T2)");
}

#[test]
fn a_file_that_a_task_creates_opens_as_the_plan_will_write_it() {
    let project = shop();
    on_line(&project, "Fifth").press(ENTER).sees("shop/rounding.py, as T1 will write it").sees("1 def to_cents");
}

#[test]
fn what_is_not_opened_gets_a_line_that_says_why() {
    let project = shop();
    project.write("secret.py", "KEY = 'hidden'\n");
    project.write("../elsewhere.py", "KEY = 'hidden'\n");
    project.write("shop/data.py", b"\0\x01\x02\0");
    project.write("shop/huge.py", "x = 1\n".repeat(400_000));
    std::os::unix::fs::symlink("../../elsewhere.py", project.root.join("shop/link.py")).expect("a link");
    let cases = [
        ("secret.py", "git ignores it"),
        ("shop/data.py", "a binary file"),
        ("../elsewhere.py", "outside the project"),
        ("shop/huge.py", "too large"),
        ("shop/link.py", "outside the project"),
        ("shop/gone.py", "no task creates it"),
    ];
    let lines: String = cases.iter().map(|(path, _)| format!("- `{path}`\n")).collect();
    project.edit(FILE, "First read", &format!("These:\n{lines}\nFirst read"));
    let mut terminal = on_line(&project, "These:");
    for (_, why) in cases {
        terminal.press("j").press(ENTER).sees(why).no_longer_sees("Source ─");
    }
    assert!(!String::from_utf8_lossy(&terminal.written).contains("hidden"));
}

#[test]
fn source_text_stays_text() {
    let project = shop();
    project.write("shop/cart.py", CART.replace("items.clear()", "\x1b]0;owned\x07").replace('\n', "\r\n"));
    let mut terminal = on_line(&project, "First read");
    terminal.press(ENTER).sees("␛]0;owned␇\u{20}").press("jc").sees("`shop/cart.py:10`");
    assert!(!String::from_utf8_lossy(&terminal.written).contains("\x1b]0;") && !terminal.text().contains('␍'));
}

#[test]
fn a_finding_quotes_source_lines_and_leads_back_to_them() {
    let project = shop();
    let mut terminal = on_line(&project, "First read");
    terminal
        .press(ENTER)
        .sees("def empty_cart")
        .press("vjcIt keeps the total\r")
        .sees(" added")
        .press(SAVE)
        .sees("Saved");
    let findings = project.checked(&["plan", FILE])["findings"].take();
    let quoted = "It keeps the total\n\n`shop/cart.py:9-10`:\n\n    def empty_cart(items):\n        items.clear()";
    assert!(findings.as_array().is_some_and(|all| all.iter().any(|it| it["text"] == quoted)), "{findings}");
    terminal.press(ESCAPE).no_longer_sees("Source ─").press("2").press(ENTER).sees("▌ 9 def empty_cart");
}

#[test]
fn the_editor_opens_the_source_at_its_line_and_the_pane_shows_the_change() {
    let project = shop();
    project.write("../editor.sh", r#"echo "$1" > ../line; echo 'EDITED = 1' >> "$2""#);
    let mut terminal = Terminal::run(&project, &[BINARY, "plan", FILE], SIZE, &[("EDITOR", "sh ../editor.sh")]);
    terminal.sees("2 Findings").press(&go_to("First read")).press(ENTER).sees("def empty_cart").press("e");
    terminal.sees("11 EDITED = 1");
    assert_eq!(project.read("../line"), "+9\n");
}

#[test]
fn the_preview_goes_from_task_to_task_and_never_places_what_it_cannot() {
    let project = shop();
    let mut terminal = on_line(&project, "Task 2:");
    terminal
        .press("C")
        .sees("Preview ─ T2: +1 −1")
        .sees("-     return add_tax(net)")
        .sees("+     return to_cents(net)");
    terminal.sees("shop/report.py  no code given");
    terminal.press("l").sees("T3: +0 −0, 1 not placed").sees("? logger.info(whatever)");
    terminal.press(ENTER).sees("Source ─ shop/tax.py").press(BACK).sees("Preview ─ T3");
    terminal.press("C").no_longer_sees("Preview ─");
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}

#[test]
fn one_key_gives_the_whole_plan_by_file() {
    let project = shop();
    let mut terminal = Terminal::start(&project, &["plan", FILE], (80, 24));
    terminal.sees("2 Findings").press("B").sees("the whole plan: 4 files, +3 −1, 1 block not placed");
    terminal.sees("+1   −1  shop/cart.py  T2").press("jj").press(ENTER).sees("+ def to_cents(amount):");
}

#[test]
fn the_preview_follows_a_change_to_the_plan() {
    let project = shop();
    let mut terminal = on_line(&project, "Task 2:");
    terminal.press("C").sees("+     return to_cents(net)");
    project.edit(FILE, "to_cents(net)", "to_cents(add_tax(net))");
    terminal.sees("+     return to_cents(add_tax(net))");
}

#[test]
fn a_plan_that_is_carried_out_is_compared_with_its_own_commit() {
    let project = shop();
    let own = project.git(&["rev-parse", "--short=7", "HEAD"]);
    project.write("shop/rounding.py", "def to_cents(amount):\n    return round(amount, 2)\n");
    project.edit("shop/cart.py", "add_tax(net)", "to_cents(net)");
    project.commit("Round");
    let mut terminal = on_line(&project, "First read");
    terminal.press(ENTER).sees(&format!("shop/cart.py, at {own}")).sees("6     return add_tax(net)");
    terminal.press("B").sees(&format!("commit {own}")).sees("-     return add_tax(net)");
}

#[test]
fn an_agents_plan_from_outside_is_shown_against_the_project_that_the_agent_works_in() {
    let project = shop();
    project.write("../plans/otter.md", PLAN);
    project.write("../plans/shop/cart.py", "BESIDE_THE_PLAN = 1\n");
    let mut command = project.command(BINARY, &["ask", "plan", "../../plans/otter.md", "--as", "writer"]);
    command.current_dir(project.root.join("tools"));
    let _asker = Asker::spawn(command, "").waits();
    let mut terminal = Terminal::start(&project, &[], SIZE);
    terminal.sees("Waiting for your review").press(ENTER).sees("writer waits");
    terminal.press(&go_to("First read")).press(ENTER).sees("▌ 9 def empty_cart");
    terminal.press("B").sees("-     return add_tax(net)");
}

#[test]
fn the_demos_hidden_fault_shows_in_the_preview_and_a_finding_quotes_it() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press(&go_to("Task 3:")).press("C").sees("-         except Refused as refusal:");
    terminal.press("/except Refused\rvjcThe 409 is lost\r").sees("F-004 added").press(SAVE).sees("Saved");
    let finding = stored(&project, "F-004");
    assert!(finding["text"].as_str().is_some_and(|text| text.contains("`src/shelf/app.py:36-37`")), "{finding}");
    assert!(finding["section"].as_str().is_some_and(|section| section.contains("Task 3")), "{finding}");
}

#[test]
fn a_follower_sees_the_code_that_the_driver_opens() {
    let project = shop();
    let mut driver = on_line(&project, "First read");
    let mut follower = Terminal::start(&project, &["--follow", "plan", FILE], SIZE);
    follower.sees("following");
    driver.press(ENTER).sees("Source ─");
    follower.sees("▌ 9 def empty_cart");
    driver.press("B");
    follower.sees("Preview ─ the whole plan");
    driver.press("1gW");
    follower.sees("Overview ─ Round the prices");
}

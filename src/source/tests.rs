//! Plans of a few lines, against projects of a few files.

use super::{
    Preview, evidence,
    references::{self, Destination, Presence, Reference},
    rules,
};
use crate::{
    engine::{Context, Evidence, Rule},
    formats::testing::{context, hits},
    model::DiffLine,
    review::Stage,
    text::Lines,
};

const PLAN: &str = "docs/superpowers/plans/a.md";
const LOANS: &str = "\
import datetime

LOAN_DAYS = 21


def lend(book, member):
    check_member(member)
    due = today() + LOAN_DAYS
    return Loan(book, member, due)


def give_back(loan):
    loan.returned = today()
    return loan
";

/// `<<<` and `>>>` stand for the fences of a block of Python.
fn project(tasks: &[&str], files: &[(&str, &str)]) -> Context {
    let text: String = (1..).zip(tasks).map(|(number, body)| format!("## Task {number}: Work\n{body}\n")).collect();
    let text = text.replace("<<<", "```python").replace(">>>", "```");
    context(Stage::Plan, &[&[(PLAN, &*text), ("src/loans.py", LOANS)], files].concat())
}

/// Each change as `PATH KIND START-END`, and its lines that differ.
fn changes(context: &Context) -> Vec<String> {
    let describe = |change: &super::Change| {
        let lines = change.lines.map_or(String::new(), |lines| format!(" {}-{}", lines.first, lines.last));
        let differing = change.hunks.iter().flat_map(|hunk| &hunk.lines).filter_map(|line| match line {
            DiffLine::Added(text) if !text.is_empty() => Some(format!(" |+{text}")),
            DiffLine::Removed(text) if !text.is_empty() => Some(format!(" |-{text}")),
            _ => None,
        });
        format!(
            "{} {}{lines}{}",
            change.path.as_deref().unwrap_or("?"),
            change.kind().name(),
            differing.collect::<String>()
        )
    };
    Preview::of(context).changes().map(describe).collect()
}

#[track_caller]
fn places(step: &str, expected: &str) {
    let context =
        project(&[&format!("**Files:**\n- Modify: `src/loans.py`\n\n- [ ] **Step 1: Do it**\n\n{step}")], &[]);
    assert_eq!(changes(&context), [format!("src/loans.py {expected}")]);
}

#[test]
fn a_quoted_snippet_is_replaced_whatever_its_indentation() {
    places(
        "Replace:\n<<<\ndue = today()  +  LOAN_DAYS\n>>>\nwith:\n<<<\ndue = next_open_day(LOAN_DAYS)\n>>>",
        "replace 8-8 |-    due = today() + LOAN_DAYS |+    due = next_open_day(LOAN_DAYS)",
    );
    places(
        "Change\n<<<\ntoday() + LOAN_DAYS\n>>>\nto\n<<<\nsoon()\n>>>",
        "replace 8-8 |-    due = today() + LOAN_DAYS |+    due = soon()",
    );
    places(
        "<<<\n# Before\nLOAN_DAYS = 21\n# After\nLOAN_DAYS = 28\n>>>",
        "replace 3-3 |-LOAN_DAYS = 21 |+LOAN_DAYS = 28",
    );
    places("```diff\n-LOAN_DAYS = 21\n+LOAN_DAYS = 28\n```", "replace 3-3 |-LOAN_DAYS = 21 |+LOAN_DAYS = 28");
    places("Remove:\n<<<\ncheck_member(member)\n>>>", "replace 7-7 |-    check_member(member)");
}

#[test]
fn a_definition_takes_the_place_of_its_namesake_and_keeps_what_it_elides() {
    places(
        "<<<\ndef give_back(loan):\n    return close(loan)\n>>>",
        "replace 12-14 |-    loan.returned = today() |-    return loan |+    return close(loan)",
    );
    places(
        "Update it:\n<<<\ndef lend(book, member):\n    check_book(book)\n    # ... existing code ...\n>>>",
        "insert 6-9 |+    check_book(book)",
    );
}

#[test]
fn words_place_a_block() {
    places(
        "In `lend`, after `check_member(member)`, add:\n<<<\ncheck_book(book)\n>>>",
        "insert 7-7 |+    check_book(book)",
    );
    places(
        "Add before `give_back`:\n<<<\ndef renew(loan):\n    pass\n>>>",
        "insert 11-11 |+def renew(loan): |+    pass",
    );
    places("`lend` の後に追加する。\n<<<\ndef renew(loan):\n    pass\n>>>", "insert 9-9 |+def renew(loan): |+    pass");
    places(
        "Replace lines 13-14 with:\n<<<\n    close(loan)\n>>>",
        "replace 13-14 |-    loan.returned = today() |-    return loan |+    close(loan)",
    );
    places("Append:\n<<<\nFINE = 20\n>>>", "insert 14-14 |+FINE = 20");
    places("Add:\n<<<\nimport decimal\n>>>", "insert 1-1 |+import decimal");
}

#[test]
fn shared_lines_place_a_block() {
    places(
        "<<<\ncheck_member(member)\ncheck_book(book)\ndue = today() + LOAN_DAYS\n>>>",
        "insert 7-8 |+    check_book(book)",
    );
}

#[test]
fn a_block_without_a_clue_is_not_placed() {
    places("Log it:\n<<<\nlog.info(book)\n>>>", "unplaced |+log.info(book)");
    places("Replace:\n<<<\nLOAN_DAYS = 14\n>>>\nwith:\n<<<\nLOAN_DAYS = 28\n>>>", "unplaced |+LOAN_DAYS = 28");
    places("Replace:\n<<<\ntoday()\n>>>\nwith:\n<<<\nnow()\n>>>", "unplaced |+now()");
    places(
        "<<<\ndef lend(book, member):\n    # ...\n    log.info(book)\n    # ...\n>>>",
        "unplaced |+def lend(book, member): |+    # ... |+    log.info(book) |+    # ...",
    );
}

#[test]
fn blocks_go_to_their_files_and_commands_to_none() {
    let task = "**Files:**\n- Create: `src/fines.py`\n- Test: `tests/test_fines.py`\n\n- [ ] **Step 1: Test**\n<<<\ndef test_fine():\n    assert fine(1)\n>>>\n\
                - [ ] **Step 2: Run**\n```bash\npytest\n```\nExpected:\n```\n1 failed\n```\n- [ ] **Step 3: Code**\n<<<\nRATE = 20\n>>>";
    assert_eq!(
        changes(&project(&[task], &[])),
        ["tests/test_fines.py create |+def test_fine(): |+    assert fine(1)", "src/fines.py create |+RATE = 20"]
    );
    let unclear =
        "**Files:**\n- Create: `src/a.py`\n- Create: `src/b.py`\n\n- [ ] **Step 1: Code**\n<<<\nRATE = 20\n>>>";
    assert_eq!(changes(&project(&[unclear], &[])), ["? unplaced |+RATE = 20"]);
}

#[test]
fn a_task_changes_what_the_earlier_ones_made_and_lines_count_from_before_the_plan() {
    let tasks = [
        "In `loans.py`, after `LOAN_DAYS = 21`, add:\n<<<\nGRACE_DAYS = 2\nFINE_CENTS = 20\n>>>",
        "In `loans.py`, replace:\n<<<\nGRACE_DAYS = 2\n>>>\nwith:\n<<<\nGRACE_DAYS = 3\n>>>\n\nIn `loans.py`, remove:\n<<<\nloan.returned = today()\n>>>",
    ];
    let context = project(&tasks, &[]);
    assert_eq!(
        changes(&context)[1..],
        [
            "src/loans.py replace 3-3 |-GRACE_DAYS = 2 |+GRACE_DAYS = 3",
            "src/loans.py replace 13-13 |-    loan.returned = today()"
        ]
    );
    assert_eq!(Preview::of(&context).size(), "1 file, +2 −1");
}

fn raised(rule: &Rule, tasks: &[&str]) -> Vec<String> {
    hits(rule, &project(tasks, &[("web/shelf/view.tsx", ""), ("lib/fines.py", "")]))
}

#[test]
fn a_file_to_change_must_be_there() {
    let missing =
        |line: &str| raised(&rules::MISSING_FILE, &[&format!("**Files:**\n- Modify: `src/loans.py`\n{line}")]);
    assert_eq!(
        missing("- Delete: `src/holds.py`"),
        ["4 WARNING T1 changes `src/holds.py`, but there is no such file, and nothing in the plan creates it."]
    );
    assert!(missing("- Modify: `src/fines.py`")[0].ends_with("It may be `lib/fines.py` now."));
    assert!(missing("- Modify: `web/shelf/view.ts`")[0].ends_with("It may be `web/shelf/view.tsx` now."));
    let excused = [
        "- Modify: `shelf/view.tsx`",
        "- Modify: `src/holds.py` (if it exists)",
        "- Modify: `../other/src/holds.py`",
        "- Modify: `billing-service/src/holds.py`",
        "- Modify: `src/holds.py`\n\n```bash\ncp src/loans.py src/holds.py\n```",
        "- `src/holds.py`",
        "\n- [x] Modify: `src/holds.py`",
    ];
    for line in excused {
        assert_eq!(missing(line), [""; 0], "{line}");
    }
    assert_eq!(
        raised(&rules::MISSING_FILE, &["**Files:**\n- Create: `src/holds.py`", "**Files:**\n- Modify: `src/holds.py`"]),
        [""; 0]
    );
}

#[test]
fn a_range_must_start_within_its_file() {
    let past = |range: &str| raised(&rules::RANGE, &[&format!("**Files:**\n- Modify: `src/loans.py:{range}`")]);
    assert_eq!(past("40-50"), ["3 WARNING T1 points to line 40 of `src/loans.py`, which ends at line 14."]);
    assert_eq!([past("10-50"), past("15")].concat(), [""; 0]);
}

#[test]
fn snippets_that_are_not_there_are_one_finding() {
    let replace = |old: &str| format!("In `src/loans.py`, replace:\n<<<\n{old}\n>>>\nwith:\n<<<\nLOAN_DAYS = 28\n>>>");
    let found = raised(&rules::SNIPPET, &[&replace("LOAN_DAYS = 14"), &replace("LOAN_DAYS = 7")]);
    assert_eq!(
        found,
        [
            "4 WARNING T1 replaces code that is not in `src/loans.py`. In all, 2 of the plan's snippets are not in their files."
        ]
    );
    assert_eq!(raised(&rules::SNIPPET, &[&replace("LOAN_DAYS=21")]), [""; 0]);
}

#[test]
fn of_a_plan_that_is_carried_out_only_that_is_said() {
    let task = format!("**Files:**\n- Create: `src/loans.py`\n- Delete: `src/old_loans.py`\n\n<<<\n{LOANS}>>>");
    assert_eq!((raised(&rules::DONE, &[&task]).len(), raised(&rules::MISSING_FILE, &[&task]).len()), (1, 0));
    assert_eq!(raised(&rules::DONE, &["**Files:**\n- Create: `src/holds.py`"]), [""; 0]);
}

fn notes(evidence: Vec<Evidence>) -> Vec<String> {
    evidence.into_iter().map(|it| it.note).collect()
}

#[test]
fn the_specs_files_are_compared_with_the_plans() {
    let spec = (
        "docs/superpowers/specs/a-design.md",
        "# A\n\n## Files to change\n\n- `src/loans.py`\n- `src/app.py`\n- `src/mail.py`: the notice\n",
    );
    let context =
        project(&["**Files:**\n- Modify: `src/loans.py`\n- Create: `src/app.py`\n- Create: `src/sms.py`"], &[spec]);
    assert_eq!(
        hits(&rules::SPEC_FILES, &context),
        ["1 WARNING The spec lists files that the plan never mentions: `src/mail.py`."]
    );
    assert_eq!(
        notes(evidence::files_beyond_spec(&context)),
        ["T1 changes `src/sms.py`, which the spec's list of files does not have"]
    );
    let sentence = spec.1.replace("Files to change", "A librarian turns the list of loans into files");
    let context = project(&["**Files:**\n- Modify: `src/loans.py`\n- Create: `src/app.py`"], &[(spec.0, &sentence)]);
    assert_eq!(hits(&rules::SPEC_FILES, &context), [""; 0]);
}

#[test]
fn invented_helpers_and_imports_are_evidence() {
    let task = "Create `tests/test_loans.py`:\n<<<\nfrom src.loans import lend, renew_all\nfrom src.clocks import Frozen\nfrom json import load_all\n\n\
                def own_helper(make_book):\n    give_back(make_member(\"not_called()\"))\n    own_helper(make_book(), load_all(), book.any_method())\n>>>";
    let expected = [
        "T1 imports `src.clocks`, which neither the project nor the plan has",
        "T1 imports `renew_all` from `src.loans`, which neither the project nor the plan's code defines",
        "T1 calls `make_member`, which neither the project nor the plan's code defines",
    ];
    assert_eq!(notes(evidence::unknown_names(&project(&[task], &[]))), expected);
}

#[test]
fn a_stub_is_evidence_unless_a_later_task_fills_it() {
    let stub = "Create `src/fines.py`:\n<<<\ndef fine(loan):\n    raise NotImplementedError\n>>>";
    assert_eq!(notes(evidence::stubs(&project(&[stub], &[]))), ["T1 leaves a stub: `raise NotImplementedError`"]);
    let filled = "In `src/fines.py`:\n<<<\ndef fine(loan):\n    return 20\n>>>";
    assert_eq!(notes(evidence::stubs(&project(&[stub, filled], &[]))), [""; 0]);
}

#[test]
fn a_line_refers_to_its_paths_and_names() {
    let labels = |text, is_code| references::in_line(text, is_code).iter().map(Reference::label).collect::<Vec<_>>();
    assert_eq!(
        labels("In `src/a.py:12-20` and tests/b.py::test_c, call `Shelf.lend()` and/or `git add`.", false),
        ["src/a.py:12", "tests/b.py::test_c", "Shelf", "lend"]
    );
    assert_eq!(labels("<files>src/a.py, web/b.tsx</files>", false), ["src/a.py", "web/b.tsx"]);
    assert_eq!(labels("    if due > LOAN_DAYS: return lend(book.json())", true), ["LOAN_DAYS", "lend", "json"]);
}

#[test]
fn a_reference_leads_to_a_line_a_list_or_a_reason() {
    let context = project(
        &["Create `src/fines.py`:\n<<<\nRATE = 20\n>>>"],
        &[("a/util.py", "def today():\n"), ("b/util.py", "def today():\n")],
    );
    let follow = |text: &str| match references::follow(&context, &references::in_line(text, false)[0], &PLAN.into()) {
        Destination::File { file, lines, version } => {
            format!("{}:{} {}", file.path, lines.unwrap_or(Lines::one(0)).first, version.unwrap_or_default())
        }
        Destination::List { title, matches } => format!("{} {title}", matches.len()),
        Destination::Nothing(why) => why,
    };
    assert_eq!(follow("`loans.py:8`"), "src/loans.py:8 ");
    assert_eq!(follow("`give_back()`"), "src/loans.py:12 ");
    assert_eq!(follow("[it](../../../src/loans.py#L3)"), "src/loans.py:3 ");
    assert_eq!(follow("`today`"), "2 definitions of today");
    assert_eq!(follow("`util.py`"), "2 files that end in util.py");
    assert_eq!(follow("`src/fines.py`"), "src/fines.py:0 as T1 will write it");
    assert_eq!(follow("`/etc/shelf.conf`"), "/etc/shelf.conf: it is outside the project, so it is not opened.");
}

#[test]
fn a_path_exists_is_to_come_or_is_nowhere() {
    let context = project(&["Read it.", "**Files:**\n- Create: `src/fines.py`", "Use it."], &[]);
    super::Codebase::of(&context).list();
    let presence = |span, line| references::presence(&context, span, &context.main().place(line));
    assert_eq!(
        [presence("loans.py:3", 2), presence("src/holds.py", 2), presence("loan.due", 2)],
        [Some(Presence::Exists), Some(Presence::Nowhere), None]
    );
    let expected = [Presence::Later("T2".into()), Presence::New, Presence::From("T2".into())];
    assert_eq!([2, 5, 7].map(|line| presence("src/fines.py", line)), expected.map(Some));
}

#[test]
fn a_block_does_not_go_into_a_file_of_another_package() {
    let files = "**Files:**\n- Create: `lamp/lamp.go`, `lamp/lamp_test.go`\n\nCreate `lamp/lamp_test.go`:";
    let test = "```go\npackage lamp_test\n\nfunc TestLight(t *testing.T) {}\n```";
    let helper = "- [ ] **Step 2: Write the helper**\n\n```go\npackage lamp\n\nfunc Light(t *testing.T) {\n\tt.Fatal(\"dark\")\n}\n```";
    let found = changes(&project(&[&format!("{files}\n\n{test}\n\n{helper}")], &[]));
    assert!(found[1].starts_with("lamp/lamp.go create"), "{found:?}");
}

#[test]
fn a_bare_name_after_a_whole_path_is_the_file_beside_it() {
    let files = [("stock/orders.py", "A = 1\n"), ("stock/store.py", "B = 1\n"), ("shop/store.py", "B = 1\n")];
    let step = "- [ ] **Step 1: Do it**\n\nIn `store.py`, replace:\n<<<\nB = 1\n>>>\nwith:\n<<<\nB = 2\n>>>";
    let earlier = "**Files:**\n- Modify: `shop/store.py`";
    let task = format!("**Files:**\n- Modify: `stock/orders.py`, `store.py`\n\n{step}");
    assert_eq!(changes(&project(&[earlier, &task], &files)), ["stock/store.py replace 1-1 |-B = 1 |+B = 2"]);

    let at_the_top = [&files[..], &[("store.py", "B = 1\n")]].concat();
    assert_eq!(changes(&project(&[&task], &at_the_top)), ["store.py replace 1-1 |-B = 1 |+B = 2"]);
}

#[test]
fn a_remark_after_the_label_of_the_new_form_changes_nothing() {
    let with_label = |label: &str| {
        let step = format!("Before:\n<<<\nRENEWALS = 2\n>>>\n{label}\n<<<\nRENEWALS = 3\n>>>");
        changes(&project(&[&format!("**Files:**\n- Modify: `src/loans.py`\n\n{step}")], &[]))
    };
    let plain = with_label("After:");
    assert_eq!(plain.len(), 1, "{plain:?}");
    assert_eq!(with_label("After — one more, as the members have asked for years:"), plain);
    assert_eq!(with_label("After (one more, as the members have asked for years):"), plain);
}

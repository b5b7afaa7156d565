//! The HTML report: when it is written, what it shows, and what it leaves alone.

use crate::common::Project;

const INTENT_PATH: &str = "docs/superpowers/intents/loans-intent.md";
const PLAN_PATH: &str = "docs/superpowers/plans/loans.md";
const REPORT: &str = "docs/superpowers/reports/loans-results.html";
const BESIDE: &str = "docs/superpowers/reports/loans-results.specwalk.html";

const INTENT: &str = "# Loans\n\n## Objective\n\nReaders borrow books themselves.\n\n\
    ## Desired Outcomes\n\n- A reader sees the due date\n\n## Health Metrics\n\n- A loan takes under 2 s\n\n\
    ## Strategic Context\n\n- Interacts with: the catalogue\n- Priority trade-off: trust over speed\n\n\
    ## Constraints\n\n- [hard] No due date falls on a Sunday\n\n\
    ## Autonomy Zones\n\n- Full: names\n- Guarded: routes\n- Proposal-first: the schema\n- No autonomy: N/A\n\n\
    ## Stop Rules\n\n- Halt if a loan is lost\n- Done when: 10 readers have borrowed a book\n";
const SPEC: &str = "# Loans\n\n### R1: Lend a book\n\n`src/lend.py` records it. Serves O1.\n\n\
    ### R2: Renew a loan\n\nDepends on R1. TBD\n\n## Success Criteria\n\n- A loan shows its due date\n";
const PLAN: &str = "# Loans\n\n### Task 1: Lend\n\n**Closes:** R1\n\n**Files:**\n- Create: `src/lend.py`\n- Create: `src/due.py`\n\n\
    Run: `pytest lend`\nExpected: 2 passed\n\n\
    ### Task 2: Renew\n\n**Closes:** R2\n\n**Files:**\n- Modify: `src/lend.py`\n- Create: `src/renew.py`\n\n\
    Run: `pytest renew`\nExpected: 3 passed\n";

fn project() -> Project {
    Project::new(&[(INTENT_PATH, INTENT), ("docs/superpowers/specs/loans-design.md", SPEC), (PLAN_PATH, PLAN)])
}

#[track_caller]
fn tab<'a>(page: &'a str, stage: &str) -> &'a str {
    let [start, end] = ["START", "END"].map(|end| format!("<!-- TAB:{stage} {end} -->"));
    assert_eq!((page.matches(&start).count(), page.matches(&end).count()), (1, 1), "{stage}");
    page.split(&start).nth(1).and_then(|rest| rest.split(&end).next()).expect("the tab")
}

#[track_caller]
fn has_all(text: &str, wanted: &[&str]) {
    wanted.iter().for_each(|wanted| assert!(text.contains(wanted), "{wanted} is not in\n{text}"));
}

#[test]
fn a_save_writes_its_own_tab_and_no_other_byte() {
    let project = project();
    assert!(project.run(&["sign", "intent", "loans"]).exits(0).out.contains(REPORT));
    let first = project.read(REPORT);
    for stage in ["spec", "plan", "result"] {
        has_all(tab(&first, stage), &["This stage has not been checked yet"]);
    }
    project.edit(INTENT_PATH, "themselves", "at night");
    project.run(&["check", "plan", "loans", "--write"]).exits(0);
    let second = project.read(REPORT);
    has_all(tab(&second, "plan"), &["pytest renew"]);
    assert_eq!(second.replace(tab(&second, "plan"), ""), first.replace(tab(&first, "plan"), ""));
}

#[test]
fn the_same_files_give_the_same_bytes_by_every_command() {
    let project = project();
    project.run(&["sign", "loans"]).exits(0);
    let page = project.read(REPORT);
    for command in [&["sign", "loans"][..], &["check", "loans", "--write"], &["report", "loans"]] {
        assert!(!project.run(command).exits(0).out.contains("Wrote"), "{command:?}");
    }
    std::fs::remove_file(project.root.join(REPORT)).unwrap();
    project.run(&["report", "spec", "loans"]).exits(0);
    assert_eq!(project.read(REPORT), page);
}

#[test]
fn each_tab_explains_its_document() {
    let project = project();
    project.commit("Plan the loans");
    ["src/lend.py", "src/due.py", "src/stray.py"].iter().for_each(|path| project.write(path, "x"));
    project.run(&["report", "loans"]).exits(0);
    assert_eq!(project.read(PLAN_PATH), PLAN);
    let page = project.read(REPORT);
    let results = ["Phases", "Findings", "Verdict", "CRITICAL open"];
    ["intent", "spec", "plan", "result"].iter().for_each(|stage| has_all(tab(&page, stage), &results));
    let intent =
        ["borrow books", "Hard: must", "Proposal-first", "N/A", "constraints × outcomes", "10 readers", "<svg"];
    has_all(tab(&page, "intent"), &intent);
    let spec = ["records it", "shows its due date", "Solution scheme", "outcomes × requirements", "<svg", "TBD"];
    has_all(tab(&page, "spec"), &spec);
    has_all(tab(&page, "plan"), &["3 passed", "<svg", "Overlaps", "requirements × tasks", "loans-design.md"]);
    has_all(tab(&page, "result"), &["Plan the loans", ">partial<", "src/renew.py", "Requirements 1/2", "src/stray.py"]);
}

#[test]
fn a_verdict_shows_with_its_author_and_note() {
    let project = project();
    project.run(&["verdict", "wontfix", "F-001", "spec", "loans", "--as", "Reader", "--note", "next year"]).exits(0);
    has_all(tab(&project.read(REPORT), "spec"), &["F-001", "won't fix", "Reader", "next year"]);
}

#[test]
fn cycles_and_order_violations_are_marked() {
    let project = project();
    project.edit(PLAN_PATH, "**Closes:** R1", "**Depends on:** Task 2, Task 3");
    project.write(PLAN_PATH, project.read(PLAN_PATH) + "\n### Task 3: Later\n");
    project.run(&["report", PLAN_PATH]).exits(0);
    has_all(&project.read(REPORT), &["class=\"edge cycle", "class=\"edge early", "Cycle: T1 → T2 → T1"]);
}

#[test]
fn a_tab_shows_every_unit_of_its_stage() {
    let project = project();
    project.write("docs/superpowers/plans/2026-01-02-loans.md", PLAN.replace("Renew", "Prolong"));
    project.run(&["check", PLAN_PATH, "--write"]).exits(0);
    assert_eq!(tab(&project.read(REPORT), "plan").matches("<article>").count(), 2);
}

#[test]
fn another_language_redraws_every_tab_and_rewords_the_findings() {
    let project = project();
    project.run(&["sign", "spec", "loans"]).exits(0);
    project.run(&["report", "intent", "loans"]).exits(0);
    let english = project.checked(&["spec", "loans"])["findings"][0]["text"].as_str().unwrap().to_owned();
    has_all(&project.read(REPORT), &[&english]);
    project.run(&["check", "plan", "loans", "--write", "--lang", "ru"]).exits(0);
    let page = project.read(REPORT);
    has_all(&page, &["<html lang=\"ru\">", "Карта намерения", "Схема решения", "Этап ещё не проверен"]);
    assert!(!page.contains(&english) && !page.contains("Review results") && !page.contains("not been checked"));
}

#[test]
fn a_report_that_another_tool_wrote_or_added_to_is_left_alone() {
    let project = project();
    project.run(&["report", "loans"]).exits(0);
    let own = project.read(REPORT);
    for foreign in ["<p>Prose</p>".to_owned(), own.replace(tab(&own, "spec"), "<p>Prose</p>")] {
        project.write(REPORT, &foreign);
        has_all(&project.run(&["check", "plan", "loans", "--write"]).exits(0).out, &["left alone", BESIDE]);
        assert_eq!(project.read(REPORT), foreign);
        std::fs::remove_file(project.root.join(BESIDE)).unwrap();
    }
    project.write(BESIDE, "<p>More prose</p>");
    has_all(&project.run(&["report", "loans"]).exits(2).err, &[BESIDE]);
}

#[test]
fn a_merge_conflict_in_the_page_is_mended() {
    let project = project();
    project.run(&["sign", "loans"]).exits(0);
    let page = project.read(REPORT);
    project.write(REPORT, page.replacen("</p>\n<article>", "</p>\n<<<<<<< ours\n<article>", 1));
    assert!(project.run(&["report", "plan", "loans"]).exits(0).out.contains("Wrote"));
    assert_eq!(project.read(REPORT), page);
}

#[test]
fn the_configuration_turns_it_off_for_saves_only() {
    let project = project();
    project.write(".specwalk.toml", "report = false\n");
    project.run(&["sign", "loans"]).exits(0);
    assert!(!project.root.join(REPORT).exists());
    project.run(&["report", "loans"]).exits(0);
    has_all(&project.read(REPORT), &["signed by tester"]);
}

#[cfg(unix)]
#[test]
fn it_is_not_written_through_a_link_that_leaves_the_project_and_the_review_is_still_saved() {
    let project = project();
    let outside = project.home.path().join("outside");
    std::fs::create_dir(&outside).unwrap();
    std::os::unix::fs::symlink(&outside, project.root.join("docs/superpowers/reports")).unwrap();
    has_all(&project.run(&["sign", "plan", "loans"]).exits(2).err, &[REPORT]);
    assert_eq!(outside.read_dir().unwrap().count(), 0);
    project.run(&["gate", "plan", "loans"]).exits(0);
}

#[test]
fn a_documents_text_stays_text() {
    let hostile = "<script>x</script><!-- TAB:plan END -->\"><a href=x> [a](javascript:b) <img src=x>\x1b";
    let project = project();
    project.edit(INTENT_PATH, "due date\n", &format!("due date {hostile}\n"));
    project.edit(PLAN_PATH, ": Lend", &format!(": Lend {hostile}"));
    project.run(&["verdict", "accepted", "F-001", "spec", "loans", "--note", hostile, "--as", "<img>"]).exits(0);
    project.run(&["report", "loans"]).exits(0);
    let page = project.read(REPORT);
    ["intent", "spec", "plan"].iter().for_each(|stage| has_all(tab(&page, stage), &["&lt;script&gt;"]));
    for markup in ["<script", "<a ", "<img", "<link", "url(", "\x1b"] {
        assert!(!page.contains(markup), "{markup}");
    }
}

#[test]
fn another_formats_report_goes_beside_its_sidecar_with_the_tabs_that_it_has() {
    let requirements =
        "# Requirements\n\n### Requirement 1\n\n#### Acceptance Criteria\n\n1. WHEN asked THEN it SHALL list\n";
    let project = Project::new(&[(".kiro/specs/lists/requirements.md", requirements)]);
    project.run(&["check", "lists", "--write"]);
    let page = project.read(".specwalk/kiro/lists-results.html");
    has_all(tab(&page, "spec"), &["WHEN asked"]);
    assert!(!page.contains("TAB:intent") && !project.root.join("docs").exists());
}

#[test]
fn a_huge_plan_is_summed_up() {
    let task = |n: usize| {
        format!(
            "### Task {n}: Part {n}\n\n**Depends on:** Task {}\n\n**Files:**\n- Modify: `src/f{}.py`\n\nTODO {n}\n\n",
            n - 1,
            n / 2
        )
    };
    let project = project();
    project.write(PLAN_PATH, (1..=2000).map(task).collect::<String>());
    project.run(&["report", PLAN_PATH]).exits(0);
    let page = project.read(REPORT);
    has_all(&page, &["too large to draw (nodes: 2000", "and 1500 more", "Longest chain (2000)"]);
    assert!(page.len() < 1_000_000 && !page.contains("<table class=\"grid"), "{}", page.len());
}

#[test]
fn a_result_needs_a_repository_and_a_known_base() {
    let project = project();
    has_all(&project.run(&["report", "result", "loans"]).exits(2).err, &["git"]);
    project.commit("Plan the loans");
    has_all(&project.run(&["report", "result", "loans", "--since", "nowhere"]).exits(2).err, &["nowhere"]);
    assert!(!project.root.join(REPORT).exists());
}

#[test]
fn the_report_lists_the_sections_that_changed_since_signing() {
    let project = Project::fixture("chain");
    project.run(&["sign", "plan", "labels"]).exits(0);
    project.edit(crate::common::chain::PLAN, "2 tests pass", "3 tests pass");
    project.run(&["report", "plan", "labels"]).exits(0);
    let page = project.read("docs/superpowers/reports/labels-results.html");
    let list = page.split_once("Changed since it was last signed").unwrap().1.split_once("</ul>").unwrap().0;
    assert!(list.contains("Task 2: Print the label") && !list.contains("Task 1"), "{list}");
}

//! Chunked plans through the real binary.

use crate::common::Project;

const PLAN: &str = "docs/plans/holds";
const OVERVIEW: &str = "docs/plans/holds/00-overview.md";
const ROUTE: &str = "docs/plans/holds/03-route.md";

fn native(project: &Project, code: i32) -> String {
    project.run(&["check", PLAN, "--format", "native"]).exits(code).out
}

#[test]
fn a_clean_plan_passes() {
    let expected = "## Plan Lint: PASSED ✓\n\n\
        - 3 chunks analyzed\n\
        - 0 naming inconsistencies\n\
        - 0 detail level issues\n\
        - 0 Design Decision issues\n\
        - 0 structure variations\n\
        - All chunks within normal length range\n\n\
        Plan is ready for architectural review (ddd-workflow:plan-review).\n";
    assert_eq!(native(&Project::fixture("chunks"), 0), expected);
}

#[test]
fn each_kind_of_finding_has_its_section() {
    let project = Project::fixture("chunks");
    project.edit(ROUTE, "ensure_member", "assert_member");
    project.edit(ROUTE, "## Step 4", "## Step 3b: Write a | <b>\n\n## Step 4");
    project.edit(ROUTE, "**Files:**", "It uses the Strategy pattern.\n\n**Files:**");
    project.write(ROUTE, project.read(ROUTE).replace("## Step", "## Phase") + &"\n".repeat(120));
    project.edit(OVERVIEW, "## Dependencies", "See [mail](04-mail.md).\n\n## Dependencies");
    let expected = r#"## Plan Lint Results

### Naming Inconsistencies
| Pattern | Used In | Recommendation |
|---------|---------|----------------|
| `ensure_member()` | 02 | Standardize on this |
| `assert_member()` | 03 | Change to `ensure_*` |

### Detail Level Issues
| Chunk | Line | Issue |
|-------|------|-------|
| 03-route.md | 32 | "Write a \| \<b\>" - the step has no code |

### Design Decision Issues
| Chunk | Issue |
|-------|-------|
| 03-route.md | speaks of "strategy pattern" but has no Design Decisions section |

### Structure Variations
- 00-overview.md: the overview lists `04-mail.md`, which does not exist
- Recommendation: correct the name, write that chunk, or take it out of the index
- 03-route.md: "Phase N" is used in 03, and "Step N" in 01, 02
- Recommendation: Standardize on "Step N"

### Length Outliers
| Chunk | Lines | Issue |
|-------|-------|-------|
| 01-model.md | 30 | 0.4x average - may lack detail (30 lines; mean 75, deviation 59) |
| 02-guards.md | 37 | 0.4x average - may lack detail (37 lines; mean 75, deviation 59) |
| 03-route.md | 158 | 2.1x average - consider splitting (158 lines; mean 75, deviation 59) |
"#;
    assert_eq!(native(&project, 1), expected);
}

#[test]
fn an_accepted_finding_lets_the_plan_pass_and_no_chunk_is_written() {
    let project = Project::fixture("chunks");
    project.edit(ROUTE, "Expected: 1 passed", "");
    let text = project.read(ROUTE);
    project.run(&["check", ROUTE, "--write"]).exits(0);
    assert!(native(&project, 0).starts_with("## Plan Lint Results"));
    project.run(&["verdict", "accepted", "F-001", "holds"]).exits(0);
    assert!(native(&project, 0).starts_with("## Plan Lint: PASSED"));
    project.run(&["sign", "holds"]).exits(0);
    project.run(&["gate", "holds"]).exits(0);
    assert_eq!(project.read(ROUTE), text);

    project.edit("docs/plans/holds/01-model.md", "Model a hold", "Model holds");
    project.run(&["gate", "holds"]).exits(1);
}

#[test]
fn the_third_round_leaves_the_rest_to_a_person() {
    let project = Project::fixture("chunks");
    project.edit(ROUTE, "Expected: 1 passed", "");
    for round in 1..=3 {
        project.write(ROUTE, format!("{}\nRound {round}.\n", project.read(ROUTE)));
        for _ in 0..2 {
            project.run(&["check", PLAN, "--write"]).exits(0);
        }
        let report = native(&project, 0);
        assert_eq!(report.contains("left for manual review: F-001 a `Run:` line"), round == 3, "{report}");
    }
}

#[test]
fn the_graph_is_the_overviews() {
    let trace = Project::fixture("chunks").run(&["trace", PLAN, "--format", "json"]).exits(0).json();
    assert_eq!(trace["tasks"][2]["path"], ROUTE);
    assert_eq!(trace["tasks"][2]["depends_on"], serde_json::json!(["T1", "T2"]));
}

#[test]
fn the_demo_has_its_three_faults() {
    let document = Project::demo().checked(&["book-holds"]);
    let rules: Vec<_> = document["findings"].as_array().unwrap().iter().map(|it| it["rule"].clone()).collect();
    assert_eq!(rules, ["chunk-name-convention", "chunk-name-synonym", "chunk-vague"]);
}

//! The examples on the rules' pages. Most are lines of a clean fixture, and those are tried.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use crate::common::Project;

const FIXTURES: [&str; 7] = ["chain", "chunks", "diagrams", "gsd", "milestone", "task-plans", "toolkits"];

#[derive(serde::Deserialize)]
struct Page {
    example: String,
    mend: String,
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("the fixture is readable").flatten().map(|entry| entry.path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn pages() -> BTreeMap<String, Page> {
    let read = |path: PathBuf| {
        toml::from_str::<BTreeMap<String, Page>>(&fs::read_to_string(path).expect("the fixture is readable"))
            .expect("the fixture is readable")
    };
    files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/rules")).into_iter().flat_map(read).collect()
}

fn rules_that_fire(project: &Project) -> Vec<String> {
    let report = project.run(&["check", "--all", "--force", "--keep-going", "--format", "json"]).json();
    let findings = report["documents"]
        .as_array()
        .expect("the fixture is readable")
        .iter()
        .flat_map(|it| it["findings"].as_array().expect("the fixture is readable"));
    findings.filter_map(|finding| Some(finding["rule"].as_str()?.to_owned())).collect()
}

#[test]
fn an_example_fires_its_rule_and_its_mend_does_not() {
    let (mut pages, mut tried, mut wrong) = (pages(), 0, Vec::new());
    for fixture in FIXTURES {
        let project = Project::fixture(fixture);
        let when_clean = rules_that_fire(&project);
        for file in files(&project.root) {
            let clean = fs::read_to_string(&file).expect("the fixture is readable");
            for (id, page) in pages.extract_if(.., |_, page| clean.contains(page.mend.trim_end())) {
                fs::write(&file, clean.replacen(page.mend.trim_end(), page.example.trim_end(), 1))
                    .expect("the fixture is readable");
                if when_clean.contains(&id) || !rules_that_fire(&project).contains(&id) {
                    wrong.push(id);
                }
                tried += 1;
            }
            fs::write(&file, clean).expect("the fixture is readable");
        }
    }
    assert_eq!(wrong, Vec::<String>::new());
    assert!(tried > 100, "only {tried} were tried");
}

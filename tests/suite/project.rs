//! The project's own rules: its layers, and docs that are true to the code.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use crate::common::Project;

/// Imports point down this list only.
const LAYERS: [&str; 15] = [
    "cli",
    "tui",
    "agents",
    "workspace",
    "report",
    "store",
    "formats",
    "rules",
    "result",
    "source",
    "read",
    "engine",
    "review",
    "model",
    "text",
];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("a folder").flatten().map(|entry| entry.path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// Each file of a layer, with its code before its tests.
fn sources(layer: &str) -> impl Iterator<Item = (PathBuf, String)> {
    let files = files(&root().join("src").join(layer)).into_iter();
    files.filter(|path| !path.ends_with("testing.rs") && !path.ends_with("tests.rs")).map(|path| {
        let source = fs::read_to_string(&path).expect("text");
        let code = source.split("#[cfg(test)]\nmod tests").next().unwrap_or_default().to_owned();
        (path, code)
    })
}

/// The first name of each path that starts at `crate::`, those in braces too.
fn layers_named(code: &str) -> Vec<&str> {
    let name = |text: &'_ str| text.trim_start().find(|c: char| !c.is_alphanumeric()).unwrap_or(0);
    let mut named = Vec::new();
    for path in code.split("crate::").skip(1) {
        let (mut depth, mut starts) = (0, vec![0]);
        for (at, c) in path.char_indices().take_while(|_| path.starts_with('{')) {
            depth += i32::from(c == '{') - i32::from(c == '}');
            starts.extend((depth == 1 && matches!(c, '{' | ',')).then_some(at + 1));
            if depth == 0 {
                break;
            }
        }
        named.extend(starts.into_iter().map(|start| &path[start..].trim_start()[..name(&path[start..])]));
    }
    named
}

#[test]
fn the_layer_check_sees_nested_imports() {
    let named = layers_named("use crate::{\n    text::{a, cli},\n    store::B,\n};\nlet x = crate::tui::y();");
    assert_eq!(named.into_iter().filter(|name| !name.is_empty()).collect::<Vec<_>>(), ["text", "store", "tui"]);
}

#[test]
fn imports_point_down_the_layers() {
    for (depth, layer) in LAYERS.iter().enumerate() {
        for (path, code) in sources(layer) {
            let above = layers_named(&code).into_iter().find(|name| LAYERS[..depth].contains(name));
            assert_eq!(above, None, "{}", path.display());
        }
    }
}

#[test]
fn only_the_store_touches_files_and_processes() {
    let calls =
        ["fs::", "process::Command", "env::var", "git2::", "tempfile::", ".exists()", ".canonicalize()", ".is_dir()"];
    for (path, code) in LAYERS.iter().filter(|layer| **layer != "store").flat_map(|layer| sources(layer)) {
        let is_made = |call: &&str| {
            code.match_indices(call)
                .any(|(at, _)| call.starts_with('.') || !code[..at].ends_with(char::is_alphanumeric))
        };
        assert_eq!(calls.into_iter().find(is_made), None, "{}", path.display());
    }
}

#[test]
fn the_screen_names_no_format() {
    let topics = Project::demo().run(&["status", "--format", "json"]).json();
    let formats = topics["topics"].as_array().unwrap().iter().map(|topic| topic["format"].as_str().unwrap());
    for format in formats {
        for (path, code) in sources("tui") {
            let names = [format!("\"{format}\""), format!("{}::", format.replace('-', "_"))];
            assert!(!names.iter().any(|name| code.contains(name)), "{} names {format}", path.display());
        }
    }
}

#[test]
fn the_rules_page_is_true_to_the_code() {
    let printed = Project::new(&[]).run(&["explain", "--page"]).exits(0).out;
    let page = fs::read_to_string(root().join("docs/rules.md")).unwrap();
    assert!(page == printed, "run: cargo run -- explain --page > docs/rules.md");
}

#[test]
fn links_in_the_docs_lead_somewhere() {
    for page in files(&root().join("docs")).into_iter().chain([root().join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let text: String = text.split_inclusive('\n').filter(|line| !line.starts_with("    ")).collect();
        let outside_code: String = text.split('`').step_by(2).collect();
        for target in outside_code.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            // A packaged crate leaves the pictures out.
            let is_checked =
                !target.contains("://") && (!target.contains("screenshots/") || root().join("screenshots").exists());
            assert!(!is_checked || page.parent().unwrap().join(target).exists(), "{}: {target}", page.display());
        }
    }
}

#[test]
fn completions_the_man_page_and_the_help_know_every_command() {
    let project = Project::new(&[]);
    assert_eq!(project.run(&["--version"]).exits(0).out, format!("specwalk {}\n", env!("CARGO_PKG_VERSION")));
    for arguments in
        [&["completions", "bash"][..], &["completions", "zsh"], &["completions", "fish"], &["man"], &["--help"]]
    {
        let printed = project.run(arguments).exits(0).out.to_lowercase();
        assert!(["verdict", "trace", "import", "follow"].iter().all(|word| printed.contains(word)), "{arguments:?}");
    }
}

/// What follows each `opener` in the code, up to the closing quotation mark.
fn literals_after(opener: &str) -> BTreeSet<String> {
    let code: String = LAYERS.iter().flat_map(|layer| sources(layer)).map(|(_, code)| code).collect();
    code.split(opener).skip(1).filter_map(|rest| rest.split('"').next()).map(str::to_owned).collect()
}

#[test]
fn the_code_and_the_lexicon_name_the_same_lists() {
    let listed: BTreeSet<String> = specwalk::for_tests::lexicon::names().map(str::to_owned).collect();
    assert_eq!(literals_after("Words::named(\""), listed);
}

/// A message that lacks an argument fails the test that says it. This finds a name that no message has.
#[test]
fn every_argument_of_a_message_is_in_a_wording() {
    let read = |path: &PathBuf| fs::read_to_string(path).expect("a catalog");
    let wordings: String = files(&root().join("assets/messages")).iter().map(read).collect();
    let arguments = literals_after(".with(\"");
    let unknown: Vec<_> = arguments.iter().filter(|name| !wordings.contains(&format!("{{{name}}}"))).collect();
    assert!(!arguments.is_empty() && unknown.is_empty(), "{unknown:?}");

    let code: String = LAYERS.iter().flat_map(|layer| sources(layer)).map(|(_, code)| code).collect();
    let named = regex::Regex::new(r",\s*([a-z_]+) = ").unwrap();
    let mut checked = 0;
    for call in code.split("message!(").skip(1).filter_map(|rest| rest.trim_start().strip_prefix('"')) {
        let (id, rest) = call.split_once('"').unwrap();
        let is_own = |line: &&str| line.starts_with(&format!("{id} = ")) || line.starts_with(&format!("{id}.fix = "));
        let wording: String = wordings.lines().filter(is_own).collect();
        for name in named.captures_iter(rest.split(';').next().unwrap()) {
            assert!(wording.contains(&format!("{{{}}}", &name[1])), "{id} has no {{{}}}", &name[1]);
            checked += 1;
        }
    }
    assert!(checked > 100);
}

#[test]
fn a_project_adds_words_to_the_lexicon() {
    let project = Project::new(&[]);
    project.write("docs/superpowers/plans/a.md", "# A\n\n## Task 1: One\n\nKräver: Task 2\n\n## Task 2: Two\n");
    let says_order =
        || project.run(&["check", "plan", "a", "--force", "--format", "json"]).out.contains("needs-later-task");
    assert!(!says_order());
    project.write(".specwalk.toml", "[words]\ndependency-labels = [\"kräver\"]\n");
    assert!(says_order());
    project.write(".specwalk.toml", "[words]\ndependency-lables = [\"kräver\"]\n");
    assert!(project.run(&["check", "plan", "a"]).err.contains("no list of words `dependency-lables`"));
}

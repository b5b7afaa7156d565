//! No reader, rule, question, view or save panics on a damaged copy of any sample file.
//!
//! `SPECWALK_MUTATIONS=FIRST..END` runs other cases. Each is made from its number alone.

use std::{fs, ops::Range, panic, path::Path};

use crate::common::{Project, chain};
use fastrand::Rng;
use specwalk::for_tests::{
    Depth, Language, NativeInput, NativeStyle, Options, Session, StateFolder, Topic, Trace, Workspace, root, trace,
};

const FIXTURES: [&str; 6] = ["chain", "chunks", "diagrams", "milestone", "task-plans", "toolkits"];

/// What means something to one reader or another, with a space between each.
const MARKS: &str = "\n \r\n \t \n---\n \n```\n \n```mermaid\n \n~~~ ` ** # \n##\t \n-\t \n| | : ; , . .. - – → --> [ ] ( ) { } < > </ <!-- \" ' \\ / ../ * &a *a $( && = § é İ ß 語 😀 \u{a0} \u{301} \u{feff} 0 -1 1.5 4294967296 99999999999999999999 R1-R999999999 T0 null [] {}";

fn cases() -> Range<u64> {
    let asked = std::env::var("SPECWALK_MUTATIONS").unwrap_or_else(|_| "0..60".into());
    let range = asked.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    range.expect("SPECWALK_MUTATIONS is FIRST..END")
}

fn mutate(text: &str, random: &mut Rng) -> Vec<u8> {
    let (mut text, marks) = (text.to_owned(), MARKS.split(' ').collect::<Vec<_>>());
    for _ in 0..1 << random.u8(0..5) {
        let mut span = || {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let longest = 1 << random.u8(0..9);
            start..text.floor_char_boundary(start + random.usize(..=longest))
        };
        let (at, other) = (span(), span());
        let line = |at: usize| {
            text[..at].rfind('\n').map_or(0, |it| it + 1)..text[at..].find('\n').map_or(text.len(), |it| at + it + 1)
        };
        let number = text[at.start..].find(|c: char| c.is_ascii_digit()).map(|it| at.start + it..at.start + it + 1);
        let mark = marks[random.usize(..marks.len())].to_owned();
        let (range, new) = match random.u8(..20) {
            0..5 => (at.start..at.start, mark),
            5..7 => (at, mark),
            7..9 => (at, text[other].to_owned()),
            9..11 => (line(at.start), String::new()),
            11..14 => (line(at.start).start..line(at.start).start, text[line(other.start)].to_owned()),
            14..16 => (number.unwrap_or(at), if random.bool() { mark } else { random.u8(..10).to_string() }),
            16..18 => (at.start..line(at.start).end, "\n".into()),
            18 => (at, mark.repeat(200)),
            _ => (at.start..text.len(), String::new()),
        };
        text.replace_range(range, &new);
    }
    match random.u8(..30) {
        0 => text.encode_utf16().flat_map(u16::to_le_bytes).take(random.usize(..=text.len() * 2)).collect(),
        1 => text.bytes().map(|byte| if random.u8(..) == 0 { random.u8(..) } else { byte }).collect(),
        2 => text.replace('\n', "\r\n").into(),
        _ => text.into(),
    }
}

fn workspace(project: &Project) -> Workspace {
    let mut workspace = Workspace::at(project.root.clone(), &Options::default()).expect("the project");
    workspace.state = StateFolder::at(project.home.path().join("state"));
    workspace
}

/// All that the screen and the commands can ask of a topic.
fn exercise(workspace: &Workspace, topic: Topic, is_saved: bool) {
    let mut session = Session::open(workspace.clone(), workspace.complete(topic));
    for index in 0..session.slots.len() {
        if session.check(index, Depth::Forced).is_err() {
            continue;
        }
        let unit = session.current(index).expect("it was checked");
        let (context, format, findings) = (&unit.context, session.topic.format, &unit.review.findings);
        for evidence in unit.stored.checks().flat_map(|(_, check)| session.evidence(index, check)) {
            assert!(evidence.place.line() > 0, "{evidence:?}");
        }
        let trace = Trace::of(unit, Language::En);
        drop((trace::text::render(&trace), trace::mermaid::render(&trace)));
        context.documents.iter().for_each(|document| drop(format.page(context, document)));
        findings.iter().for_each(|finding| drop(format.repairs(context, finding)));
        let outcomes = unit.checked.outcomes.as_deref().unwrap_or_default();
        format.native(&NativeInput {
            context,
            findings,
            outcomes,
            unanswered: &unit.unanswered(),
            round: 1,
            style: NativeStyle::Usual,
        });
        drop(session.preview(index));
        session.record(index);
    }
    if is_saved {
        drop(session.save());
    }
}

/// How many bytes two paths share at their start.
fn nearness(path: &str, other: &str) -> usize {
    path.bytes().zip(other.bytes()).take_while(|(own, other)| own == other).count()
}

#[test]
fn nothing_panics_on_a_damaged_file() {
    let samples = FIXTURES.map(Project::fixture).into_iter().chain([Project::demo()]).map(|project| {
        // So that stored reviews and the task log are among the files.
        project.run(&["check", "--all", "--write", "--keep-going"]);
        let mut files = chain::files(&project);
        files.retain(|file, _| root::holds(&project.root, file));
        (project, files)
    });
    let samples: Vec<_> = samples.collect();
    let is_read = |file: &&std::path::PathBuf| file.extension().is_none_or(|it| it != "html" && it != "py");
    let targets: Vec<_> =
        samples.iter().flat_map(|it| it.1.keys().filter(is_read).map(move |file| (it, file))).collect();
    let fails = |&case: &u64| {
        let mut random = Rng::with_seed(case);
        let ((project, files), file) = targets[random.usize(..targets.len())];
        let (path, bytes) = (relative(project, file), mutate(&String::from_utf8_lossy(&files[file]), &mut random));
        project.write(&path, &bytes);
        let is_saved = random.u8(..8) == 0;
        let outcome = panic::catch_unwind(|| {
            let workspace = workspace(project);
            let mut topics = workspace.topics();
            topics.sort_by(|a, b| a.name.cmp(&b.name));
            let sidecar = |topic: &Topic| format!(".specwalk/{}/{}", topic.format.name(), topic.name);
            let near =
                |it: &Topic| it.files().map(|own| nearness(own, &path)).chain([nearness(&sidecar(it), &path)]).max();
            topics.into_iter().max_by_key(near).into_iter().for_each(|topic| exercise(&workspace, topic, is_saved));
        });
        if outcome.is_err() {
            eprintln!("case {case}, {path}:\n{}", String::from_utf8_lossy(&bytes));
        }
        for (own, bytes) in files.iter().filter(|(own, _)| is_saved || *own == file) {
            fs::write(own, bytes).unwrap();
        }
        outcome.is_err()
    };
    assert_eq!(cases().filter(fails).collect::<Vec<_>>(), [0; 0]);
}

fn relative(project: &Project, file: &Path) -> String {
    root::relative(&project.root, file).expect("a file of the project").to_string()
}

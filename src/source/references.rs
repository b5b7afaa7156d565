//! The paths and names on a line, and what each of them leads to.

use std::sync::{Arc, LazyLock};

use foldhash::HashSet;
use regex::Regex;

use super::{
    Baseline, Codebase, Preview,
    codebase::{ends_in, inside},
    definitions::{self, KEYWORDS},
    instruction,
    language::Language,
    search::{self, Match},
};
use crate::{
    engine::{Context, PathKind, Unshown},
    model::{DiffLine, FileAction},
    read::paths,
    review::Stage,
    text::{Document, FilePath, Lines, Place, words},
};

static NAME: LazyLock<Regex> = pattern!(r"[A-Za-z_][A-Za-z0-9_]{2,}");

/// More than this on one line would make a list that nobody reads.
const MOST_A_LINE: usize = 20;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Reference {
    /// With the lines, or the definition, that it goes on to name.
    Path {
        named: String,
        lines: Option<Lines>,
        name: Option<String>,
    },
    Name(String),
}

impl Reference {
    pub fn into_name(self) -> Option<String> {
        match self {
            Self::Path { name, .. } => name,
            Self::Name(name) => Some(name),
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Path { named, lines: Some(lines), .. } => format!("{named}:{}", lines.first),
            Self::Path { named, name: Some(name), .. } => format!("{named}::{name}"),
            Self::Path { named, .. } | Self::Name(named) => named.clone(),
        }
    }
}

/// Whether a word is written like a file or a folder. `loan.due` and `and/or` are not.
fn is_path(word: &str) -> bool {
    let is_known = paths::has_extension(word) || Language::of_file(&word.into()).is_some() && word.contains('.');
    paths::is_path(word) && !word.contains("://") && (is_known || word.ends_with('/') || !word.contains('/'))
        || word.contains('/')
            && word.chars().all(paths::is_path_character)
            && word.rsplit('/').next().is_some_and(|name| name.contains('.'))
}

/// Paths come first. In prose only code spans hold names; in code, any word may be one.
pub fn in_line(text: &str, is_code: bool) -> Vec<Reference> {
    let text = &text[..text.floor_char_boundary(2_000)];
    let quoted: Vec<&str> = if is_code {
        Vec::new()
    } else {
        paths::quoted_paths(text).filter(|path| !path.starts_with('/') || is_path(path)).collect()
    };
    let is_gap = |c: char| c.is_whitespace() || "`\"'<>,;|=*()".contains(c) || words::is_ideographic(c);
    let loose = text.split(is_gap).map(|word| paths::bare(word.trim_matches(['[', ']']).trim_end_matches(['.', ':'])));
    let loose = loose.filter(|word| {
        is_path(word)
            && !quoted.iter().any(|path| path.contains(word))
            && (!is_code || paths::has_extension(word) && !text.contains(&format!("{word}(")))
    });
    let named: Vec<&str> = quoted.iter().copied().chain(loose).collect();
    let path = |named: &&str| {
        let rest = text.split_once(*named).map_or("", |(_, rest)| rest);
        let name = rest
            .strip_prefix([':', '#'])
            .map(|rest| rest.split(['`', ' ']).next().unwrap_or(rest).rsplit(':').next().unwrap_or(rest));
        let name = name.map(definitions::identifier).filter(|name| name.starts_with(|c: char| !c.is_ascii_digit()));
        Reference::Path {
            named: (*named).to_owned(),
            lines: instruction::lines_after(text, named),
            name: name.map(str::to_owned),
        }
    };
    let spans: Vec<&str> = if is_code { vec![text] } else { words::code_spans(text).collect() };
    let without_paths = |span: &&str| is_code || !named.iter().any(|path| span.contains(path));
    let names = spans.into_iter().filter(without_paths).flat_map(names_in).map(|name| Reference::Name(name.to_owned()));
    let mut seen = HashSet::default();
    named.iter().map(path).chain(names).filter(|it| seen.insert(it.clone())).take(MOST_A_LINE).collect()
}

/// A lone word is a name. Among others, only one that is called, or spelt as no plain word is.
fn names_in(code: &str) -> Vec<&str> {
    let is_dotted = code.chars().all(|c| definitions::is_name_part(c) || ".:#()".contains(c));
    let is_name = |found: &regex::Match| {
        let name = found.as_str();
        let is_marked = name.contains('_') || name.contains(char::is_uppercase) || code[found.end()..].starts_with('(');
        (is_dotted || is_marked)
            && !KEYWORDS.contains(&name)
            && !["self", "this", "None", "True", "False"].contains(&name)
    };
    NAME.find_iter(code).filter(is_name).map(|found| found.as_str()).collect()
}

/// What a reference leads to.
pub enum Destination {
    File {
        file: Arc<Document>,
        lines: Option<Lines>,
        /// Which version this is, unless it is the one on disk.
        version: Option<String>,
    },
    List {
        title: String,
        matches: Vec<Match>,
    },
    /// A sentence on why there is nothing to show.
    Nothing(String),
}

/// The work tree; but for a plan whose work has begun, the code that it was written for.
pub fn codebase_for(context: &Context) -> (Arc<Codebase>, Option<String>) {
    let baseline = (context.unit.stage == Stage::Plan).then(|| Baseline::of(context));
    match baseline.as_ref().and_then(|it| Some((it.codebase.clone(), it.commit.as_ref()?))) {
        Some((codebase, commit)) => (codebase, Some(format!("at {}", commit.short_id()))),
        None => (Codebase::of(context), None),
    }
}

/// `from` is the file that has the reference, for a link that counts from there.
pub fn follow(context: &Context, reference: &Reference, from: &FilePath) -> Destination {
    let (named, lines, name) = match reference {
        Reference::Name(name) => return follow_name(context, name),
        Reference::Path { named, lines, name } => (named, *lines, name),
    };
    let (own, now) = (codebase_for(context).0, Codebase::of(context));
    let linked = from
        .folder()
        .resolve(named)
        .filter(|path| now.has_file(path) && (named.starts_with('.') || !now.has_file(&named.as_str().into())));
    let mut found = linked.map_or_else(|| own.find(named), |path| vec![path]);
    if found.is_empty() {
        found = now.find(named);
    }
    // Of several files with one ending, the plan's own is the one that it means.
    let model = context.model();
    let is_listed = |path: &FilePath| model.tasks.iter().flat_map(|task| &task.files).any(|file| file.path == **path);
    if found.iter().filter(|path| is_listed(path)).count() == 1 {
        found.retain(is_listed);
    }
    match &found[..] {
        [] => not_found(context, &now, named),
        [path] => open(context, path, lines, name.as_deref()),
        _ => {
            let at = |path: FilePath| Match {
                place: Place { path, lines: lines.unwrap_or(Lines::one(1)) },
                text: String::new(),
            };
            Destination::List {
                title: format!("files that end in {named}"),
                matches: found.into_iter().map(at).collect(),
            }
        }
    }
}

/// A file as it is, or else as the plan will write it.
pub(super) fn at(context: &Context, place: &Place) -> Destination {
    let now = Codebase::of(context);
    if now.has_file(&place.path) || codebase_for(context).0.has_file(&place.path) {
        return open(context, &place.path, Some(place.lines), None);
    }
    not_found(context, &now, &place.path)
}

fn open(context: &Context, path: &FilePath, lines: Option<Lines>, name: Option<&str>) -> Destination {
    let (own, version) = codebase_for(context);
    let version = version.filter(|_| own.has_file(path) && !context.unit.has(path));
    let read = if version.is_some() { own.read(path) } else { Codebase::fresh(context).read(path) };
    match read {
        Ok(file) => {
            let defines =
                |line: &usize| definitions::in_line(file.line(*line)).is_some_and(|it| Some(&*it.name) == name);
            let defined = name.and_then(|_| (1..=file.line_count()).find(defines));
            Destination::File { lines: lines.or(defined.map(Lines::one)), file, version }
        }
        Err(why) => Destination::Nothing(format!("{path}: {why}.")),
    }
}

fn not_found(context: &Context, codebase: &Codebase, named: &str) -> Destination {
    let Some(path) = FilePath::from_root(named).filter(|_| !named.starts_with(['~', '$'])) else {
        return Destination::Nothing(format!("{named}: {}.", Unshown::Outside));
    };
    if codebase.kind(&path) == Some(PathKind::Folder) || inside(named).is_none() {
        let glob = globset::Glob::new(&format!("**/{path}")).ok().map(|glob| glob.compile_matcher());
        let fits =
            |file: &&FilePath| file.below(&path).is_some() || glob.as_ref().is_some_and(|glob| glob.is_match(&***file));
        let start =
            |path: &FilePath| Match { place: Place { path: path.clone(), lines: Lines::one(1) }, text: String::new() };
        let matches: Vec<Match> = codebase.files().iter().filter(fits).take(search::MOST_MATCHES).map(start).collect();
        if !matches.is_empty() {
            return Destination::List { title: format!("files in {named}"), matches };
        }
    }
    let preview = Preview::of(context);
    match preview.files.iter().find(|file| file.is_new && ends_in(&file.path, &path)) {
        Some(file) if !file.hunks.is_empty() => {
            let added = file
                .hunks
                .iter()
                .flat_map(|hunk| &hunk.lines)
                .filter_map(|line| if let DiffLine::Added(text) = line { Some(format!("{text}\n")) } else { None });
            let version = Some(format!("as {} will write it", file.tasks.join(", ")));
            Destination::File {
                file: Arc::new(Document::new(file.path.clone(), added.collect())),
                lines: None,
                version,
            }
        }
        _ => Destination::Nothing(match creator(context, &path) {
            Some(task) => format!(
                "{path} is not there yet. {} creates it, and gives no code for it.",
                context.model().tasks[task].item.label
            ),
            None if codebase.is_ignored(&path) => format!("{path}: {}.", Unshown::Ignored),
            None if codebase.kind(&path).is_some() => {
                format!("{path} is a folder with no file in it that git would track.")
            }
            None => format!("{path} is not in the project, and no task creates it."),
        }),
    }
}

fn follow_name(context: &Context, name: &str) -> Destination {
    let (matches, are_definitions) = search::definitions(context, name);
    match &matches[..] {
        [] => Destination::Nothing(format!("`{name}` is neither in the project's source nor in the plan's code.")),
        [only] if are_definitions => open(context, &only.place.path, Some(only.place.lines), None),
        _ if are_definitions => Destination::List { title: format!("definitions of {name}"), matches },
        _ => Destination::List { title: format!("no definition of {name}; its uses"), matches },
    }
}

pub fn uses(context: &Context, name: &str) -> Destination {
    match search::uses(context, name) {
        matches if matches.is_empty() => {
            Destination::Nothing(format!("Nothing in the project's source uses `{name}`."))
        }
        matches => Destination::List { title: format!("uses of {name}"), matches },
    }
}

/// The first task that creates a file.
fn creator(context: &Context, path: &str) -> Option<usize> {
    let makes = |task: &crate::model::Task| {
        task.files
            .iter()
            .any(|file| matches!(file.action, FileAction::Create | FileAction::Test) && ends_in(&file.path, path))
    };
    context.model().tasks.iter().position(makes)
}

/// Whether a path that a document names is there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Presence {
    Exists,
    /// The task that names it creates it.
    New,
    /// Another task creates it: an earlier one, or any if the path stands outside the tasks.
    From(String),
    /// A later task creates it.
    Later(String),
    Nowhere,
    /// Only the list of all files can tell, and that has not been made yet.
    Unlisted,
}

/// `None` for what is no file of the project, or need not be there.
pub fn presence(context: &Context, span: &str, at: &Place) -> Option<Presence> {
    let (named, codebase) = (paths::bare(span), Codebase::of(context));
    let path = inside(named).filter(|_| paths::is_path(named) || is_path(named))?;
    if codebase.kind(&path).is_some()
        || at.path.folder().resolve(named).is_some_and(|beside| codebase.has_file(&beside))
    {
        return Some(Presence::Exists);
    }
    if !is_path(named) || named.ends_with('/') || !path.name().trim_start_matches('.').contains('.') {
        return None;
    }
    let model = context.model();
    let creator = creator(context, &path).map(|index| (index, &model.tasks[index].item));
    let reader = model.tasks.iter().rposition(|task| task.item.place.holds(at));
    Some(match creator {
        // The tree need not be listed for a new file whose folders count from the root.
        _ if (creator.is_none() || !codebase.has_top_of(&path)) && !codebase.is_listed() => Presence::Unlisted,
        _ if codebase.is_listed() && !codebase.find(named).is_empty() => Presence::Exists,
        Some((index, _)) if reader == Some(index) => Presence::New,
        Some((index, task)) if reader.is_some_and(|reader| reader < index) => Presence::Later(task.label.clone()),
        Some((_, task)) => Presence::From(task.label.clone()),
        None if codebase.is_ignored(&path) => return None,
        None => Presence::Nowhere,
    })
}

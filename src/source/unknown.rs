//! Calls and imports in a plan's code that neither the project nor the plan defines.

use std::{collections::BTreeMap, sync::LazyLock};

use foldhash::HashSet;
use rayon::prelude::*;
use regex::Regex;

use super::{
    Baseline, Codebase, Preview,
    codebase::ends_in,
    definitions::{self, is_name_part},
    language::Language,
    search, syntax,
};
use crate::{
    engine::{Context, Evidence},
    text::{FilePath, Line, Place, Words},
};

static LIBRARY_CALLS: Words = Words::named("library-calls");
static STANDARD_CALLS: Words = Words::named("code-standard-calls");

static NAME: LazyLock<Regex> = pattern!(r"[A-Za-z_][A-Za-z0-9_]*");
/// `from a.b import c, d`, and `import { c, d } from "./a/b"`.
static IMPORT: LazyLock<Regex> = pattern!(
    r#"^\s*(?:from (?<python>[\w.]+) import (?<python_names>.+)|(?:import (?:type )?(?:\{(?<names>[^}]*)\}|[^"']*)|\}) from ["'](?<script>\.[^"']*)["'])"#
);

/// The files that are read to find the names, nearest to the plan's own first.
const MOST_FILES: usize = 4_000;
const MOST_SHOWN: usize = 12;

struct Use {
    place: Place,
    task: String,
    language: Language,
    /// The module that it is imported from; `None` for a call.
    module: Option<String>,
}

/// What the plan's code has been seen to use, and to define or bind.
#[derive(Default)]
struct Names {
    used: BTreeMap<String, Use>,
    bound: HashSet<String>,
    missing_modules: Vec<Evidence>,
}

pub fn evidence(context: &Context) -> Vec<Evidence> {
    let (preview, baseline, mut names) = (Preview::of(context), Baseline::of(context), Names::default());
    let codebase = &baseline.codebase;
    for task in &preview.tasks {
        for change in &task.changes {
            let language =
                change.path.as_ref().and_then(Language::of_file).filter(|language| language.is_for_programs());
            let Some(((language, path), plan)) =
                language.zip(change.path.as_ref()).zip(context.document(&change.block.path))
            else {
                continue;
            };
            let mut in_string = false;
            for line in plan.lines(change.block.lines).skip(1) {
                let at =
                    |module| Use { place: plan.place(line.number), task: task.task.label.clone(), language, module };
                if !in_string {
                    names.read(line, &at, &|module| has_module(codebase, &preview, path, module));
                }
                in_string ^= syntax::opens_or_closes_string(line.text);
            }
        }
    }
    let Names { mut used, bound, missing_modules } = names;
    let promised = promised_in_prose(context);
    used.retain(|name, _| !bound.contains(name) && !promised.contains(name));
    let known = known_to_project(context, codebase, &used);
    let mut unknown: Vec<(String, Use)> = used.into_iter().filter(|(name, _)| !known.contains(name)).collect();
    unknown.sort_by_key(|(_, own)| own.place.clone());
    let whose = if codebase.files().len() > MOST_FILES { "the source near the plan's files" } else { "the project" };
    let describe = |(name, own): (String, Use)| {
        let verb =
            own.module.map_or_else(|| format!("calls `{name}`"), |module| format!("imports `{name}` from `{module}`"));
        Evidence::new(own.place, format!("{} {verb}, which neither {whose} nor the plan's code defines", own.task))
    };
    missing_modules.into_iter().chain(unknown.into_iter().map(describe)).take(MOST_SHOWN).collect()
}

impl Names {
    /// `has_module` gives `None` for a module that is not the project's.
    fn read(&mut self, line: Line, at: &dyn Fn(Option<String>) -> Use, has_module: &dyn Fn(&str) -> Option<bool>) {
        if syntax::comment(line.text).is_some() {
            return;
        }
        if let Some(import) = IMPORT.captures(line.text)
            && let Some(module) = import.name("python").or(import.name("script")).map(|it| it.as_str())
            && let Some(is_there) = has_module(module)
        {
            let listed = import.name("python_names").or(import.name("names")).map_or("", |it| it.as_str());
            for entry in
                listed.split('#').next().unwrap_or_default().split(',').map(|it| it.trim().trim_start_matches("type "))
            {
                let (name, alias) = entry.split_once(" as ").unwrap_or((entry, ""));
                self.bound.insert(if is_there { alias } else { entry.rsplit(' ').next().unwrap_or(entry) }.to_owned());
                let is_submodule =
                    || import.name("python").is_some() && has_module(&format!("{module}.{name}")) == Some(true);
                if is_there && !name.is_empty() && name.chars().all(is_name_part) && !is_submodule() {
                    self.used.entry(name.to_owned()).or_insert_with(|| at(Some(module.to_owned())));
                }
            }
            let own = at(None);
            let note = format!("imports `{module}`, which neither the project nor the plan has");
            if !is_there && !self.missing_modules.iter().any(|known| known.note.ends_with(&note)) {
                self.missing_modules.push(Evidence::new(own.place, format!("{} {note}", own.task)));
            }
            return;
        }
        self.bound.extend(definitions::in_line(line.text).map(|it| it.name));
        let code = syntax::without_strings(line.text);
        for found in NAME.find_iter(&code) {
            let (name, before, after) = (found.as_str(), &code[..found.start()], &code[found.end()..]);
            let is_member =
                before.ends_with(['.', ':', '>', '@', '[']) && !before.ends_with("self.") && !before.ends_with("this.");
            if !after.starts_with('(') || before.trim().is_empty() && is_signature(after) {
                // Imported, assigned, declared, or a parameter.
                self.bound.insert(name.to_owned());
            } else if !is_member && is_own_kind_of_name(name, before) {
                self.used.entry(name.to_owned()).or_insert_with(|| at(None));
            }
        }
    }
}

/// A method of an interface has a type after its parameters, where a call has nothing.
fn is_signature(after_name: &str) -> bool {
    after_name.split_once(')').is_some_and(|(inner, rest)| {
        !inner[1..].contains('(') && rest.trim_start().starts_with(|c: char| c.is_alphabetic() || "(:{*[".contains(c))
    })
}

/// A name of several words. A plain word is too often the language's own.
fn is_own_kind_of_name(name: &str, before: &str) -> bool {
    let has_parts = name.trim_matches('_').contains('_')
        || name.contains(char::is_lowercase) && name[1..].contains(char::is_uppercase);
    let is_library = LIBRARY_CALLS.contains(&name)
        || STANDARD_CALLS.contains(&name)
        || name.starts_with("assert")
        || name.starts_with("XCT");
    has_parts && !is_library && !before.ends_with("new ") && !name.ends_with("Error") && !name.ends_with("Exception")
}

/// Names that a task says it makes without giving their code.
fn promised_in_prose(context: &Context) -> HashSet<String> {
    let mut names = HashSet::default();
    for plan in &context.documents {
        for line in plan.prose(plan.body()) {
            let said = super::instruction::Instruction::new(line.text.to_owned());
            if line.text.contains('`')
                && (said.says(&super::instruction::CREATES)
                    || said.says(&super::instruction::ADDS)
                    || line.text.contains("Produces"))
            {
                names.extend(
                    said.quotes()
                        .iter()
                        .flat_map(|(_, quote)| NAME.find_iter(quote))
                        .map(|name| name.as_str().to_owned()),
                );
            }
        }
    }
    names
}

/// Whether the project or the plan has a module that `importer` names. `None` if it is a library's.
fn has_module(codebase: &Codebase, preview: &Preview, importer: &FilePath, module: &str) -> Option<bool> {
    let all = || codebase.files().iter().chain(preview.files.iter().map(|file| &file.path));
    let stem = |path: &FilePath| path.folder().join(path.name().split('.').next().unwrap_or_default());
    if module.starts_with("./") || module.starts_with("../") {
        let target = importer.folder().resolve(module).filter(|target| !codebase.is_ignored(target))?;
        return Some(all().any(|path| {
            path.starts_with(&*stem(&target)) && (stem(path) == stem(&target) || path.below(&target).is_some())
        }));
    }
    let parts = module.replace('.', "/");
    let is_package = |path: &&FilePath, package: &str| path.ends_with(".py") && ends_in(&path.folder(), package);
    let top = parts.split('/').next().filter(|top| !top.is_empty() && parts.contains('/'))?;
    all().find(|path| is_package(path, top))?;
    Some(all().any(|path| is_package(&path, &parts) || path.ends_with(".py") && ends_in(&stem(path), &parts)))
}

/// Those of the names that stand anywhere in source of their language.
fn known_to_project(context: &Context, codebase: &Codebase, used: &BTreeMap<String, Use>) -> HashSet<String> {
    let names: Vec<&str> = used.keys().map(String::as_str).collect();
    let Some(any) =
        regex::bytes::Regex::new(&format!(r"(?-u)\b(?:{})\b", names.join("|"))).ok().filter(|_| !names.is_empty())
    else {
        return used.keys().cloned().collect();
    };
    let mut languages: Vec<Language> = used.values().map(|own| own.language).collect();
    languages.sort_unstable();
    languages.dedup();
    let mut files: Vec<&FilePath> =
        codebase.files().iter().filter(|path| languages.iter().any(|it| it.fits(path))).collect();
    if files.len() > MOST_FILES {
        let planned = search::planned_files(context, codebase);
        files.sort_by_cached_key(|path| search::closeness(&planned, path));
        files.truncate(MOST_FILES);
    }
    let in_file = |path: &&FilePath| {
        let text = codebase.text_with(path, |bytes| any.is_match(bytes)).unwrap_or_default();
        any.find_iter(text.as_bytes())
            .map(|found| String::from_utf8_lossy(found.as_bytes()).into_owned())
            .collect::<HashSet<_>>()
    };
    files.par_iter().flat_map_iter(in_file).collect()
}

//! What a reader can ask to see of the source.

use nucleo_matcher::{
    Config, Matcher, Utf32Str,
    pattern::{CaseMatching, Normalization, Pattern},
};

use super::{
    Codebase,
    references::{self, Destination, Reference},
    search,
};
use crate::{
    engine::Context,
    text::{FilePath, Lines, Place},
};

const MOST_OFFERED: usize = 200;

#[derive(Debug, Clone)]
pub enum Lookup {
    /// A path or a name as it is written, and the file that it is written in.
    Reference(Reference, FilePath),
    /// Lines of a file whose path is known exactly.
    File(Place),
    Uses(String),
}

impl Lookup {
    pub fn label(&self) -> String {
        match self {
            Self::Reference(reference, _) => reference.label(),
            Self::File(place) if place.lines == Lines::one(1) => place.path.to_string(),
            Self::File(place) => format!("{}:{}", place.path, place.line()),
            Self::Uses(name) => format!("uses of {name}"),
        }
    }

    /// It may search the whole project.
    pub fn answer(&self, context: &Context) -> Destination {
        match self {
            Self::Reference(reference, from) => references::follow(context, reference, from),
            Self::File(place) => references::at(context, place),
            Self::Uses(name) => references::uses(context, name),
        }
    }

    /// The files that have the letters of `query` in their order, best first. The plan's own files win a tie.
    pub fn files_like(context: &Context, query: &str) -> Vec<Self> {
        let codebase = Codebase::of(context);
        let planned = search::planned_files(context, &codebase);
        let pattern = Pattern::parse(query, CaseMatching::Ignore, Normalization::Smart);
        let (mut matcher, mut scratch, mut found) =
            (Matcher::new(Config::DEFAULT.match_paths()), Vec::new(), Vec::new());
        for path in codebase.files() {
            if let Some(score) = pattern.score(Utf32Str::new(path, &mut scratch), &mut matcher) {
                let in_name = pattern.score(Utf32Str::new(path.name(), &mut scratch), &mut matcher).is_some();
                found.push((std::cmp::Reverse((in_name, score, planned.contains(path))), path.len(), path));
            }
        }
        found.sort_unstable();
        found
            .iter()
            .take(MOST_OFFERED)
            .map(|&(.., path)| Self::File(Place { path: path.clone(), lines: Lines::one(1) }))
            .collect()
    }
}

//! Planned beside delivered: which lines of a task's code arrived, which arrived changed, and which did not.

use foldhash::{HashMap, HashSet};

use super::{
    Diffs,
    planned_code::{self, Block, is_telling, normalised},
};
use crate::{
    engine::Context,
    model::{Arrival, Delivery, DiffLine, TaskResult},
    text::FilePath,
};

const FILES_READ: usize = 50;
/// Two lines are versions of one if they share so many hundredths of their words.
const ALIKE: usize = 60;
/// A word on more added lines than this does not help to find one.
const COMMON_WORD: usize = 200;

/// One changed file, as normalised lines.
#[derive(Default)]
struct Lines {
    path: FilePath,
    /// By any of the plan's commits, even if a later one changed the line again.
    added: HashSet<String>,
    removed: HashSet<String>,
    /// At the end of the work.
    present: HashSet<String>,
    /// As written, with an index by word.
    added_texts: Vec<String>,
    by_word: HashMap<String, Vec<usize>>,
}

fn words(line: &str) -> HashSet<&str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect()
}

impl Lines {
    fn add(&mut self, text: &str) {
        if self.added.insert(normalised(text)) {
            for word in words(text) {
                self.by_word.entry(word.to_owned()).or_default().push(self.added_texts.len());
            }
            self.added_texts.push(text.to_owned());
        }
    }

    /// The added line that is most like a planned one. `exact` are the lines that stand for others of the plan.
    fn closest(&self, line: &str, exact: &HashSet<String>) -> Option<&str> {
        let planned = words(line);
        let having = planned.iter().filter_map(|word| self.by_word.get(*word)).filter(|it| it.len() <= COMMON_WORD);
        let likeness = |at: usize| {
            let made = words(&self.added_texts[at]);
            (200 * made.intersection(&planned).count() / (made.len() + planned.len()), std::cmp::Reverse(at))
        };
        let candidates: HashSet<usize> = having.flatten().copied().collect();
        let free = candidates.into_iter().filter(|&at| !exact.contains(&normalised(&self.added_texts[at])));
        let (_, best) = free.map(likeness).max().filter(|(likeness, _)| *likeness >= ALIKE)?;
        Some(self.added_texts[best.0].trim())
    }

    fn arrival(&self, line: &str, exact: &HashSet<String>) -> Arrival {
        match normalised(line) {
            own if !is_telling(&own) => Arrival::TooShort,
            own if self.added.contains(&own) || self.present.contains(&own) => Arrival::Arrived,
            _ => self.closest(line, exact).map_or(Arrival::Absent, |made| Arrival::Changed(made.to_owned())),
        }
    }

    /// Whether a block only quotes what the file had before, to say where a change goes or what it replaces.
    fn had(&self, telling: &HashSet<String>) -> bool {
        let is_old = |line: &&String| {
            !self.added.contains(*line) && (self.removed.contains(*line) || self.present.contains(*line))
        };
        telling.iter().filter(is_old).count() * 10 >= telling.len() * 9
    }
}

impl Diffs {
    /// One for each block of code that the task gives.
    pub fn deliveries(&self, context: &Context, task: usize, result: &TaskResult) -> Vec<Delivery> {
        let blocks =
            context.model().tasks.get(task).map(|task| planned_code::blocks(context, task)).unwrap_or_default();
        if blocks.is_empty() {
            return Vec::new();
        }
        let mut paths = self.files_of(task, result);
        if paths.is_empty() {
            // Its code may have gone where the plan did not say.
            paths.extend(self.work.changes.files.iter().map(|file| file.path.clone()));
        }
        let files: Vec<Lines> = paths.into_iter().take(FILES_READ).map(|path| self.lines(context, path)).collect();
        blocks.into_iter().filter_map(|block| delivery(block, &files)).collect()
    }

    fn lines(&self, context: &Context, path: FilePath) -> Lines {
        let mut lines = Lines::default();
        for line in self.pieces(context, &path).unwrap_or_default().iter().flat_map(|piece| &piece.hunk.lines) {
            match line {
                DiffLine::Added(text) => lines.add(text),
                DiffLine::Removed(text) => drop(lines.removed.insert(normalised(text))),
                DiffLine::Kept(_) => {}
            }
        }
        let content = || context.project.history().ok()?.content(&path, &self.work.changes.file(&path)?.new);
        lines.present = String::from_utf8_lossy(&content().unwrap_or_default()).lines().map(normalised).collect();
        Lines { path, ..lines }
    }
}

/// `None` for a block that is not new code: commands, output, or a quote.
fn delivery(block: Block, files: &[Lines]) -> Option<Delivery> {
    let telling: HashSet<String> =
        block.lines.iter().map(|line| normalised(line)).filter(|it| is_telling(it)).collect();
    if telling.is_empty() || files.iter().any(|file| file.had(&telling)) {
        return None;
    }
    let against = |file: &Lines| Delivery {
        place: block.place.clone(),
        file: Some(file.path.clone()),
        lines: block.lines.iter().map(|line| (line.clone(), file.arrival(line, &telling))).collect(),
    };
    let score = |delivery: &Delivery| delivery.arrived() * 2 + delivery.changed();
    let best = files.iter().rev().map(against).max_by_key(score).filter(|delivery| score(delivery) > 0);
    let best = best.unwrap_or_else(|| Delivery { file: None, ..against(&Lines::default()) });
    (!block.is_doubtful || best.arrived() * 2 > telling.len()).then_some(best)
}

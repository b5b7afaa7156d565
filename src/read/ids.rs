//! Ids in running text, alone and in ranges: `R-008–R-010`, `Tasks 3, 5-7`, `§3.2`.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};

use super::labels;
use crate::text::Words;

/// `R-002`, `SEC-01`, `R1.1`, `R2a`
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Id<'a> {
    pub text: &'a str,
    pub family: &'a str,
    number: &'a str,
}

impl<'a> Id<'a> {
    pub fn at_start(text: &'a str) -> Option<Self> {
        let letters = text.bytes().take(5).take_while(u8::is_ascii_uppercase).count();
        let rest = text[letters..].strip_prefix('-').unwrap_or(&text[letters..]);
        let number = number_at_start(rest).filter(|_| (1..=4).contains(&letters))?;
        Some(Self { text: &text[..text.len() - rest.len() + number.len()], family: &text[..letters], number })
    }

    /// `R-002` and `R2` are one id.
    pub fn canonical(self) -> String {
        let mut id = [self.family, without_zeros(self.number)].concat();
        id[self.family.len()..].make_ascii_lowercase();
        id
    }
}

/// `T3a` for `03A`.
pub fn task_label(number: &str) -> String {
    let number = without_zeros(number);
    let is_numeric = number.starts_with(|c: char| c.is_ascii_digit());
    let mut label = ["T", number].concat();
    if is_numeric {
        label[1..].make_ascii_lowercase();
    }
    label
}

fn without_zeros(number: &str) -> &str {
    let zeros = number.as_bytes().windows(2).take_while(|pair| pair[0] == b'0' && pair[1].is_ascii_digit()).count();
    &number[zeros..]
}

/// `3`, `3.2` or `3a`, as a whole word.
pub fn number_at_start(text: &str) -> Option<&str> {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let mut end = 0;
    while is_digit(end) || end > 0 && bytes.get(end) == Some(&b'.') && is_digit(end + 1) {
        end += 1;
    }
    let letter = usize::from(end > 0 && bytes.get(end).is_some_and(u8::is_ascii_alphabetic));
    // Underscores at the end of a word are emphasis.
    let is_whole = !text[end + letter..].trim_start_matches('_').starts_with(joins);
    (end > 0 && is_whole).then(|| &text[..end + letter])
}

/// Whether a character next to an id makes it part of a longer word.
fn joins(c: char) -> bool {
    c.is_alphanumeric() && !labels::is_unspaced(c)
}

fn after_range_mark(text: &str) -> Option<&str> {
    let marks = ["-", "–", "—", "…", "...", "..", " – ", " … ", " through ", " to "];
    marks.iter().find_map(|mark| text.strip_prefix(mark))
}

/// A first and a last id, which are the same for an id that stands alone. Both are canonical.
pub type Span = (String, String);

/// Every id and range of ids in a line, each with its first id as written.
pub fn scan(text: &str) -> Vec<(Id<'_>, Span)> {
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(offset) = text.as_bytes()[from..].iter().position(u8::is_ascii_uppercase) {
        let at = from + offset;
        from = at + 1;
        let is_joined = text[..at].trim_end_matches('_').ends_with(|c: char| c.is_alphanumeric() || c == '-');
        let Some(first) = Id::at_start(&text[at..]).filter(|_| !is_joined) else { continue };
        from = at + first.text.len();
        let mut last = first;
        if let Some(rest) = after_range_mark(&text[from..]) {
            let bare = number_at_start(rest).map(|number| Id { text: number, number, ..first });
            if let Some(end) = Id::at_start(rest).filter(|end| end.family == first.family).or(bare) {
                (last, from) = (end, text.len() - rest.len() + end.text.len());
            }
        }
        found.push((first, (first.canonical(), last.canonical())));
    }
    found
}

/// The numbers after `§`.
pub fn sections(text: &str) -> impl Iterator<Item = &str> {
    let text = if text.is_ascii() { "" } else { text };
    text.split('§').skip(1).filter_map(|rest| number_at_start(rest.trim_start()))
}

/// Where a line names tasks: `Task 3`, `Tasks 1, 4–6 and 9`, `T3`.
pub struct TaskMention {
    pub at: Range<usize>,
    pub spans: Vec<Span>,
}

static TASK_WORDS: Words = Words::named("task-words");

fn task_number(text: &str) -> Option<(&str, &str)> {
    let Some(rest) = labels::after_word(text, &TASK_WORDS) else {
        let rest = text.strip_prefix('T')?;
        return number_at_start(rest).map(|number| (number, &rest[number.len()..]));
    };
    let rest = rest.trim_start_matches([' ', '#']).trim_start_matches('T');
    // `Task B`, but not "the task I wrote".
    let is_letter = rest.starts_with(|c| matches!(c, 'A'..='H')) && !rest[1..].starts_with(char::is_alphanumeric);
    number_at_start(rest).or_else(|| is_letter.then(|| &rest[..1])).map(|number| (number, &rest[number.len()..]))
}

/// Where `T3` or a word for a task may start.
pub fn task_word_starts(text: &str) -> Vec<usize> {
    let is_numbered = |at: &usize| text.as_bytes().get(at + 1).is_some_and(u8::is_ascii_digit);
    let mut starts = Vec::new();
    starts.extend(memchr::memchr_iter(b'T', text.as_bytes()).filter(is_numbered).chain(TASK_WORDS.starts_in(text)));
    starts.sort_unstable();
    starts
}

pub fn task_mentions(text: &str) -> Vec<TaskMention> {
    let (mut mentions, mut end) = (Vec::new(), 0);
    for start in task_word_starts(text) {
        if start < end || text[..start].ends_with(|c: char| joins(c) || c == '_') {
            continue;
        }
        let Some((number, mut rest)) = task_number(&text[start..]) else { continue };
        let mut spans = vec![(task_label(number), task_label(number))];
        loop {
            let range = after_range_mark(rest);
            let list = || {
                [", and ", ", ", ",", " and ", " и ", " y ", " e ", " und ", " et ", "、", "，", " & ", " + ", "+", "/"]
                    .iter()
                    .find_map(|it| rest.strip_prefix(it))
            };
            let Some(next) = range.or_else(list) else { break };
            let bare = || number_at_start(next).map(|number| (number, &next[number.len()..]));
            let Some((number, after)) = task_number(next).or_else(bare) else { break };
            match spans.last_mut().filter(|_| range.is_some()) {
                Some(span) => span.1 = task_label(number),
                None => spans.push((task_label(number), task_label(number))),
            }
            rest = after;
        }
        end = text.len() - rest.len();
        mentions.push(TaskMention { at: start..end, spans });
    }
    mentions
}

/// Finds items by their canonical ids. A range is what stands between its ends, so its numbers cost nothing.
#[derive(Default)]
pub struct Positions(HashMap<String, Range<usize>>);

impl Positions {
    pub fn new(ids: impl Iterator<Item = (usize, String)>) -> Self {
        let (mut own, mut groups) = (HashMap::with_capacity(ids.size_hint().0), HashMap::<String, Range<usize>>::new());
        for (at, id) in ids {
            if let Some(group) = parent(&id) {
                let range = groups.entry(group.to_owned()).or_insert(at..at);
                range.end = if range.end == at { at + 1 } else { range.end };
            }
            own.entry(id).or_insert(at..at + 1);
        }
        groups.into_iter().for_each(|(id, range)| _ = own.entry(id).or_insert(range));
        Self(own)
    }

    /// `R2` stands for `R2a` and `R2b` if there is no `R2`, and `T1.6` for `T1` if there is no `T1.6`.
    fn of(&self, id: &str) -> Option<&Range<usize>> {
        self.0.get(id).or_else(|| self.0.get(parent(id)?))
    }

    pub fn find(&self, (first, last): &Span) -> Range<usize> {
        match (self.of(first), self.of(last)) {
            (Some(first), Some(last)) => first.start..last.end.max(first.end),
            (Some(only), None) | (None, Some(only)) => only.clone(),
            (None, None) => 0..0,
        }
    }
}

fn parent(id: &str) -> Option<&str> {
    id.strip_suffix(|c: char| c.is_ascii_alphabetic()).or_else(|| Some(id.rsplit_once('.')?.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn show(spans: impl IntoIterator<Item = Span>) -> String {
        spans.into_iter().map(|(first, last)| format!("{first}:{last}")).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ids_come_alone_and_in_ranges() {
        let found = scan("R1-R5, R-008–R-010, R-01…R-17, R3-4 (_R2a_), not Model-R1, A_R1 or R2D2.");
        assert_eq!(show(found.into_iter().map(|it| it.1)), "R1:R5 R8:R10 R1:R17 R3:R4 R2a:R2a");
    }

    #[test]
    fn tasks_come_in_lists_and_ranges() {
        let found = task_mentions("Tasks 1, 4–6 and T9; multitask 2; Task 7, Steps 5, 8; задачи 3a");
        assert_eq!(show(found.into_iter().flat_map(|it| it.spans)), "T1:T1 T4:T6 T9:T9 T7:T7 T3a:T3a");
    }

    #[test]
    fn a_word_for_a_task_is_found_in_each_usual_spelling() {
        let found = task_mentions("TASK 1, then ЗАДАЧА 2; Tâche 3; 先做任务4; Tarea B; subtarea 6; the task I wrote");
        assert_eq!(show(found.into_iter().flat_map(|it| it.spans)), "T1:T1 T2:T2 T3:T3 T4:T4 TB:TB");
    }

    #[test]
    fn a_range_is_bounded_by_the_items_that_exist() {
        let positions = Positions::new(["R1", "R2a", "R2b", "R3"].map(String::from).into_iter().enumerate());
        let find = |first: &str, last: &str| positions.find(&(first.into(), last.into()));
        assert_eq!((find("R2", "R2"), find("R1", "R3"), find("R3.1", "R3.1")), (1..3, 0..4, 3..4));
        assert_eq!(find("R1", "R99999999999999999999"), 0..1);
    }
}

//! The rows of a preview.

use ratatui::text::Span;

use crate::{
    engine::Context,
    model::DiffLine,
    source::{Change, FileDiff, Hunk, Preview, TaskPreview},
    text::{FilePath, Lines, Place},
    tui::{
        theme,
        widgets::{
            Spans,
            listing::{Code, Listing, Sign, language_of},
            markdown,
            pager::Paragraph,
            said,
        },
    },
};

fn at_line(path: &FilePath, line: usize) -> Place {
    Place { path: path.clone(), lines: Lines::one(line) }
}

/// The lines that a task's placed blocks add and remove.
pub fn size_of(task: &TaskPreview) -> (usize, usize) {
    let hunks = task.changes.iter().filter(|change| change.placed.is_ok()).flat_map(|change| &change.hunks);
    hunks.fold((0, 0), |(added, removed), hunk| (added + hunk.added(), removed + hunk.removed()))
}

pub fn task_title(task: &TaskPreview) -> String {
    let ((added, removed), unplaced) = (size_of(task), task.changes.iter().filter(|it| it.placed.is_err()).count());
    let rest = if unplaced > 0 { format!(", {unplaced} not placed") } else { String::new() };
    format!("{}: +{added} −{removed}{rest}", task.task.label)
}

/// In columns of a fixed width. A count of none is left blank.
pub fn counts(added: usize, removed: usize) -> Spans {
    let column = |sign: &str, count: usize| if count > 0 { format!("{sign}{count}") } else { String::new() };
    vec![
        Span::styled(format!("{:>5}", column("+", added)), theme::GOOD),
        Span::styled(format!("{:>5}  ", column("−", removed)), theme::BAD),
    ]
}

/// One file of the whole plan, with its size and its tasks.
pub fn file_summary(file: &FileDiff) -> Paragraph {
    Paragraph { lead: counts(file.added(), file.removed()), text: vec![said(&file.path, theme::PLAIN), facts(file)] }
}

fn facts(file: &FileDiff) -> Span<'static> {
    let mut facts = vec![file.tasks.join(", ")];
    facts.extend(file.is_deleted.then(|| "deleted".to_owned()));
    facts.extend((file.is_new && !file.hunks.is_empty()).then(|| "new".to_owned()));
    facts.extend((file.unplaced > 0).then(|| format!("{} not placed", file.unplaced)));
    facts.extend((file.hunks.is_empty() && file.unplaced == 0).then(|| "no code given".to_owned()));
    Span::styled(format!("  {}", said(&facts.join(" · "), theme::PLAIN).content), theme::MUTED)
}

fn starting_with(baseline: Option<&str>) -> Listing {
    let mut listing = Listing::default();
    baseline.into_iter().for_each(|remark| listing.add_words(said(remark, theme::DOUBT), None));
    listing
}

pub fn of_task(context: &Context, task: &TaskPreview, baseline: Option<&str>) -> Listing {
    let (mut listing, mut previous) = (starting_with(baseline), None);
    for change in &task.changes {
        let is_another_file = previous.replace(&change.path) != Some(&change.path);
        if is_another_file {
            listing.add_gap();
        }
        let first = listing.rows().len();
        if is_another_file {
            let name = said(change.path.as_deref().unwrap_or("An unknown file"), theme::heading(2));
            listing.add_heading(name, place_of(change));
        }
        add_change(&mut listing, context, change);
        listing.set_origin(first, &change.block);
    }
    if task.changes.is_empty() {
        listing.add_words(Span::styled("This task gives no code for any file.", theme::MUTED), None);
    }
    for path in &task.without_code {
        let words = vec![said(path, theme::heading(2)), Span::styled("  no code given", theme::MUTED)];
        listing.add_heading(Paragraph::new(words), Some(at_line(path, 1)));
    }
    listing
}

pub fn by_file(context: &Context, preview: &Preview, baseline: Option<&str>) -> Listing {
    let mut listing = starting_with(baseline);
    for file in &preview.files {
        listing.add_words(file_summary(file), Some(at_line(&file.path, 1)));
    }
    for file in &preview.files {
        listing.add_gap();
        let name = Paragraph::new(vec![said(&file.path, theme::heading(2)), facts(file)]);
        listing.add_heading(name, Some(at_line(&file.path, 1)));
        add_guesses(&mut listing, preview, &file.path);
        add_hunks(&mut listing, &file.path, &file.hunks);
        add_unplaced(&mut listing, context, preview, Some(&file.path));
    }
    if preview.changes().any(|change| change.path.is_none()) {
        listing.add_gap();
        listing.add_heading(Span::styled("Unknown files", theme::heading(2)), None);
        add_unplaced(&mut listing, context, preview, None);
    }
    if listing.rows().is_empty() {
        listing.add_words(Span::styled("The plan names no file and gives no code.", theme::MUTED), None);
    }
    listing
}

/// A file's diff is made of many blocks, so it has to say which of them are only guessed.
fn add_guesses(listing: &mut Listing, preview: &Preview, path: &FilePath) {
    for change in preview.changes().filter(|change| change.is_guess() && change.path.as_ref() == Some(path)) {
        let first = listing.rows().len();
        listing.add_words(reason(change), place_of(change));
        listing.set_origin(first, &change.block);
    }
}

fn add_unplaced(listing: &mut Listing, context: &Context, preview: &Preview, path: Option<&FilePath>) {
    for change in preview.changes().filter(|change| change.placed.is_err() && change.path.as_ref() == path) {
        let first = listing.rows().len();
        add_change(listing, context, change);
        listing.set_origin(first, &change.block);
    }
}

fn place_of(change: &Change) -> Option<Place> {
    Some(Place { path: change.path.clone()?, lines: change.lines.unwrap_or(Lines::one(1)) })
}

fn reason(change: &Change) -> Paragraph {
    let (sign, style) = match () {
        () if change.placed.is_err() => ("? ", theme::DOUBT.bold()),
        () if change.is_guess() => ("~ ", theme::DOUBT),
        () => ("↳ ", theme::ACCENT),
    };
    let line = Span::styled(format!(" (plan line {})", change.block.line()), theme::MUTED);
    Paragraph::led(Span::styled(sign, style), [markdown::inline(&change.reason(), style), vec![line]].concat())
}

fn add_change(listing: &mut Listing, context: &Context, change: &Change) {
    listing.add_words(reason(change), place_of(change));
    match &change.path {
        // A file that is only deleted or renamed has no line that anyone needs to read.
        _ if change.block.lines.count() == 1 => {}
        Some(path) if change.placed.is_ok() => add_hunks(listing, path, &change.hunks),
        _ => {
            let plan = context.document(&change.block.path);
            let fence = plan.as_ref().and_then(|plan| plan.fences_in(change.block.lines).first());
            let lines = change.hunks.iter().flat_map(|hunk| &hunk.lines).map(|line| Code {
                text: parts_of(line).1.to_owned(),
                sign: Sign::Unplaced,
                number: None,
                file: place_of(change),
            });
            listing.add_code(fence.map_or("", |fence| &fence.language), lines);
        }
    }
}

fn parts_of(line: &DiffLine) -> (Sign, &str) {
    match line {
        DiffLine::Kept(text) => (Sign::Kept, text),
        DiffLine::Added(text) => (Sign::Added, text),
        DiffLine::Removed(text) => (Sign::Removed, text),
    }
}

fn add_hunks(listing: &mut Listing, path: &FilePath, hunks: &[Hunk]) {
    for (position, hunk) in hunks.iter().enumerate() {
        if position > 0 {
            listing.add_words(Span::styled("  ⋯", theme::MUTED), None);
        }
        let (mut old, mut new, mut lines) = (hunk.old_line, hunk.new_line, Vec::new());
        for (sign, text) in hunk.lines.iter().map(parts_of) {
            // An added line stands for the line that it follows.
            let file = Some(at_line(path, if sign == Sign::Added { old.max(2) - 1 } else { old }));
            lines.push(Code { text: text.to_owned(), sign, number: (sign != Sign::Removed).then_some(new), file });
            old += usize::from(sign != Sign::Added);
            new += usize::from(sign != Sign::Removed);
        }
        listing.add_code(language_of(path), lines);
    }
}

//! A file as it is shown: itself, or the readable page that its format makes of it.

use std::sync::Arc;

use crate::{
    engine::Context,
    text::{Document, Lines, Place},
};

#[derive(Clone)]
pub struct Sheet {
    pub file: Arc<Document>,
    pub shown: Arc<Document>,
    /// For a page, the file's line behind each of its own.
    origins: Option<Arc<[usize]>>,
}

impl Sheet {
    pub fn of(context: &Context, file: Arc<Document>) -> Self {
        let problem =
            file.unreadable.as_ref().map(|reason| vec![(1, format!("**This file cannot be read:** {reason}"))]);
        let Some(page) = problem.or_else(|| context.topic.format.page(context, &file)) else {
            return Self { shown: file.clone(), file, origins: None };
        };
        let (origins, lines): (Vec<usize>, Vec<&str>) =
            page.iter().flat_map(|(origin, text)| text.split('\n').map(|line| (*origin, line))).unzip();
        let shown = Arc::new(Document::new("page.md".into(), lines.join("\n") + "\n"));
        Self { file, shown, origins: Some(origins.into()) }
    }

    pub fn at(context: &Context, place: &Place) -> Option<Self> {
        Some(Self::of(context, context.document(&place.path)?))
    }

    pub fn body(&self) -> Lines {
        self.shown.body()
    }

    /// The file's number for a shown line.
    pub fn origin(&self, line: usize) -> usize {
        self.origins.as_ref().map_or(line, |origins| origins.get(line.wrapping_sub(1)).copied().unwrap_or(1))
    }

    pub fn place(&self, shown: Lines) -> Place {
        let (first, last) = (self.origin(shown.first), self.origin(shown.last));
        self.file.span(Lines::new(first.min(last), first.max(last)))
    }

    /// Where these lines of the file are shown. A page may reorder them, or leave some out.
    pub fn shown_lines(&self, lines: Lines) -> Lines {
        let Some(origins) = &self.origins else { return lines };
        let numbered = || (1..).zip(origins.iter().copied()).filter(|&(line, _)| !self.shown.line(line).is_empty());
        let mut inside = numbered().filter(|&(_, origin)| lines.contains(origin)).map(|(line, _)| line);
        let nearest = || numbered().min_by_key(|&(_, origin)| origin.abs_diff(lines.first)).map_or(1, |(line, _)| line);
        let first = inside.next().unwrap_or_else(nearest);
        Lines::new(first, inside.last().unwrap_or(first))
    }
}

//! Highlights code on a thread of its own: the first fence of a language takes longer than a frame may.

use std::sync::{
    Arc, LazyLock, OnceLock,
    atomic::{AtomicBool, AtomicUsize, Ordering},
    mpsc::{self, Sender},
};

use ratatui::{
    style::{Color, Style},
    text::Span,
};
use syntect::{easy::HighlightLines, highlighting, parsing::SyntaxSet};
use two_face::theme::EmbeddedThemeName;

use super::Spans;

const MOST_LINES: usize = 3_000;
const LONGEST_LINE: usize = 1_000;

/// Lines of code that show plain until their colours are ready.
#[derive(Debug, Clone, Default)]
pub struct Highlighted(Arc<OnceLock<Vec<Spans>>>);

struct Job {
    language: String,
    lines: Vec<String>,
    result: Highlighted,
}

static UNFINISHED: AtomicUsize = AtomicUsize::new(0);
static HAS_NEWS: AtomicBool = AtomicBool::new(false);

static WORKER: LazyLock<Sender<Job>> = LazyLock::new(|| {
    let (sender, jobs) = mpsc::channel::<Job>();
    std::thread::spawn(move || {
        let (syntaxes, themes) = (two_face::syntax::extra_no_newlines(), two_face::theme::extra());
        for job in jobs {
            // Nobody is looking at it any more if the pane has dropped its end.
            if Arc::strong_count(&job.result.0) > 1 {
                let _ = job.result.0.set(colour(&job, &syntaxes, themes.get(EmbeddedThemeName::Ansi)));
                HAS_NEWS.store(true, Ordering::Release);
            }
            UNFINISHED.fetch_sub(1, Ordering::Release);
        }
    });
    sender
});

/// Whether colours are on their way, or have come since this was last asked.
pub fn needs_frame() -> bool {
    UNFINISHED.load(Ordering::Acquire) > 0 || HAS_NEWS.swap(false, Ordering::AcqRel)
}

impl Highlighted {
    /// `language` is a fence's info word or a file's extension. The lines are already safe to show.
    pub fn start(language: &str, lines: impl Iterator<Item = String>) -> Self {
        let result = Self::default();
        if !language.is_empty() {
            let job =
                Job { language: language.to_owned(), lines: lines.take(MOST_LINES).collect(), result: result.clone() };
            UNFINISHED.fetch_add(1, Ordering::Release);
            if WORKER.send(job).is_err() {
                UNFINISHED.fetch_sub(1, Ordering::Release);
            }
        }
        result
    }

    pub fn line(&self, index: usize) -> Option<Spans> {
        self.0.get()?.get(index).cloned()
    }
}

fn colour(job: &Job, syntaxes: &SyntaxSet, theme: &highlighting::Theme) -> Vec<Spans> {
    let token = match job.language.as_str() {
        "shell" | "console" => "sh",
        "jsonc" | "jsonl" => "json",
        other => other,
    };
    let Some(syntax) = syntaxes.find_syntax_by_token(token) else { return Vec::new() };
    let mut highlighter = HighlightLines::new(syntax, theme);
    let line = |line: &String| {
        let parts = (line.len() <= LONGEST_LINE).then(|| highlighter.highlight_line(line, syntaxes).ok()).flatten();
        let span = |(style, text): (highlighting::Style, &str)| Span::styled(text.to_owned(), terminal_style(style));
        parts.map_or_else(|| vec![Span::raw(line.clone())], |parts| parts.into_iter().map(span).collect())
    };
    job.lines.iter().map(line).collect()
}

/// The theme keeps a terminal colour's number in the red channel, and says so with an alpha of zero.
fn terminal_style(style: highlighting::Style) -> Style {
    const COLOURS: [Color; 6] = [Color::Red, Color::Green, Color::Yellow, Color::Blue, Color::Magenta, Color::Cyan];
    let colour = COLOURS.get(usize::from(style.foreground.r).wrapping_sub(1)).filter(|_| style.foreground.a == 0);
    colour.map_or_else(Style::new, |&colour| Style::new().fg(colour))
}

//! The terminal itself: taking it over, and giving it back on every way out.

use std::{
    io::{self, BufWriter, Stdout},
    sync::{
        Once,
        atomic::{AtomicBool, Ordering},
    },
};

use crossterm::{clipboard::CopyToClipboard, cursor, event, execute, queue, style::Print, terminal};
use ratatui::{Frame, Terminal, backend::CrosstermBackend};

use super::shell::Request;
use crate::{
    store::{editor, tmux},
    workspace::Error,
};

/// Clicks and the wheel, in SGR form. crossterm's own switch reports every move too, which would wake an idle screen.
const MOUSE: (&str, &str) = ("\x1b[?1000h\x1b[?1006h", "\x1b[?1006l\x1b[?1000l");

static IS_TAKEN: AtomicBool = AtomicBool::new(false);
/// The process was stopped from outside and has been continued, so the screen is in an unknown state.
static WAS_CONTINUED: AtomicBool = AtomicBool::new(false);

pub struct Screen(Terminal<CrosstermBackend<BufWriter<Stdout>>>);

fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        #[cfg(windows)]
        let _ = execute!(io::stdout(), event::DisableMouseCapture);
        let _ = execute!(
            io::stdout(),
            Print(MOUSE.1),
            event::DisableBracketedPaste,
            terminal::LeaveAlternateScreen,
            cursor::Show
        );
        let _ = terminal::disable_raw_mode();
    }
}

impl Screen {
    pub fn take() -> io::Result<Self> {
        static HOOKS: Once = Once::new();
        HOOKS.call_once(install_hooks);
        Self::fresh().map(Self)
    }

    /// Asks the terminal nothing, so the first frame does not wait for an answer.
    fn fresh() -> io::Result<Terminal<CrosstermBackend<BufWriter<Stdout>>>> {
        terminal::enable_raw_mode()?;
        IS_TAKEN.store(true, Ordering::SeqCst);
        let clear = terminal::Clear(terminal::ClearType::All);
        execute!(io::stdout(), terminal::EnterAlternateScreen, clear, Print(MOUSE.0), event::EnableBracketedPaste)?;
        #[cfg(windows)]
        execute!(io::stdout(), event::EnableMouseCapture)?;
        Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())))
    }

    /// As one update, so that the cursor is not seen to wander on its way to the caret.
    pub fn show(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        queue!(self.0.backend_mut(), terminal::BeginSynchronizedUpdate)?;
        self.0.draw(draw)?;
        execute!(self.0.backend_mut(), terminal::EndSynchronizedUpdate)
    }

    pub fn was_continued(&self) -> bool {
        WAS_CONTINUED.swap(false, Ordering::SeqCst)
    }

    /// The outer error is the terminal's, and ends the program; the inner one is only shown.
    pub fn serve(&mut self, request: &Request) -> io::Result<Result<(), Error>> {
        if let Request::Copy(text) = request {
            return copy(text).map(Ok);
        }
        give_back();
        let outcome = match request {
            Request::Edit { file, line } => {
                editor::open(file, *line).or_else(|error| Error::refused(error.to_string()))
            }
            Request::Suspend => {
                suspend();
                Ok(())
            }
            Request::Copy(_) | Request::Redraw => Ok(()),
        };
        self.0 = Self::fresh()?;
        Ok(outcome)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

fn install_hooks() {
    let note = "Your unsaved edits are in the journal, and come back when you open the topic again.";
    let (panic_hook, _) = color_eyre::config::HookBuilder::blank().panic_section(note).into_hooks();
    let (report, main) = (panic_hook.into_panic_hook(), std::thread::current().id());
    std::panic::set_hook(Box::new(move |panic| {
        // A highlighter that fails only leaves code plain.
        if std::thread::current().id() == main {
            give_back();
            report(panic);
        }
    }));
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGCONT, SIGINT, SIGQUIT, SIGTERM};
        let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGTERM, SIGINT, SIGQUIT, SIGCONT]) else { return };
        std::thread::spawn(move || {
            for signal in signals.forever() {
                match signal {
                    SIGCONT => WAS_CONTINUED.store(true, Ordering::SeqCst),
                    // While the editor has the terminal, these are meant for it.
                    SIGINT | SIGQUIT if !IS_TAKEN.load(Ordering::SeqCst) => {}
                    _ => {
                        give_back();
                        let _ = signal_hook::low_level::emulate_default_handler(signal);
                    }
                }
            }
        });
    }
}

fn suspend() {
    // The whole job stops, as with ^Z in any other program; `cargo run` or a script may be part of it.
    #[cfg(unix)]
    let _ = rustix::process::kill_current_process_group(rustix::process::Signal::TSTP);
}

fn copy(text: &str) -> io::Result<()> {
    tmux::load_buffer(text);
    execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))
}

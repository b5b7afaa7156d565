//! The full-screen reviewer. It draws on events only, so an idle screen costs next to nothing.

mod action;
mod app;
mod background;
mod input;
mod keymap;
mod marks;
mod overlays;
mod panes;
mod review;
mod shell;
mod terminal;
mod theme;
mod topics;
mod widgets;

pub use action::entries as actions;

use std::{
    io::{self, IsTerminal},
    time::{Duration, Instant},
};

use app::{App, Requests};
use crossterm::event;
use shell::Request;
use terminal::Screen;

use crate::{
    agents,
    store::mailbox::Mailbox,
    workspace::{Error, Options, Selection, Workspace},
};

/// How often the files are looked at, and how often by a follower.
const WATCH: (Duration, Duration) = (Duration::from_millis(200), Duration::from_millis(100));
/// How often the screen is drawn while code is being highlighted.
const HIGHLIGHTING: Duration = Duration::from_millis(15);

/// How often it is asked whether work in the background has ended.
const AWAITING: Duration = Duration::from_millis(4);

/// Without a selection it starts at the topic list. Returns the account of the sitting.
pub fn run(workspace: Workspace, selection: Option<Selection>, is_follower: bool) -> Result<String, Error> {
    if !io::stdout().is_terminal() || !io::stdin().is_terminal() {
        return Error::refused("the reviewer needs a terminal; use `specwalk check` in a script or a pipe");
    }
    let requests = Requests::new(Mailbox::shared(), workspace.root());
    show(App::new(workspace, selection, is_follower, requests)?)
}

/// Opens one request, and ends when it is answered or the reviewer quits. One that no longer waits is passed over.
pub fn answer(id: &str, options: &Options) -> Result<(), Error> {
    let mailbox = Mailbox::shared();
    let waiting: Vec<agents::Request> = mailbox.waiting();
    let Some(request) = waiting.iter().find(|request| request.id == id) else { return Ok(()) };
    if !io::stdout().is_terminal() || !io::stdin().is_terminal() {
        return Error::refused("the launcher gave the reviewer no terminal; mend `launcher` in your config.toml");
    }
    let (workspace, selection) = request.select(options)?;
    let requests = Requests::new(mailbox, workspace.root());
    let mut app = App::new(workspace, Some(selection), false, requests)?;
    if app.run_errand(request)? { show(app).map(drop) } else { Ok(()) }
}

fn show(mut app: App) -> Result<String, Error> {
    app.tick();
    let outcome = Screen::take().and_then(|mut screen| drive(&mut app, &mut screen));
    let account = app.finish();
    outcome
        .map(|()| account)
        .or_else(|error| Error::refused(format!("the terminal failed ({error}); unsaved edits are kept for next time")))
}

fn drive(app: &mut App, screen: &mut Screen) -> io::Result<()> {
    let watch = if app.is_follower() { WATCH.1 } else { WATCH.0 };
    let (mut is_dirty, mut next_watch) = (true, Instant::now() + watch);
    while !app.is_done {
        if is_dirty {
            screen.show(|frame| {
                app.draw(frame.buffer_mut());
                app.marks.caret.into_iter().for_each(|caret| frame.set_cursor_position(caret));
            })?;
        }
        is_dirty = widgets::highlight::needs_frame();
        let mut patience = match () {
            () if is_dirty => HIGHLIGHTING,
            () if background::is_busy() => AWAITING,
            () => next_watch.saturating_duration_since(Instant::now()),
        };
        // Keys that have piled up are all taken before the next frame.
        while !app.is_done && app.request.is_none() && event::poll(patience)? {
            for event in input::read()? {
                is_dirty |= app.handle(event);
            }
            patience = Duration::ZERO;
        }
        if let Some(request) = app.request.take().or_else(|| screen.was_continued().then_some(Request::Redraw)) {
            app.step_away();
            let outcome = screen.serve(&request)?;
            app.after_request(&request, outcome);
            is_dirty = true;
        }
        is_dirty |= background::take_news();
        if Instant::now() >= next_watch {
            is_dirty |= app.tick();
            next_watch = Instant::now() + watch;
        }
    }
    Ok(())
}

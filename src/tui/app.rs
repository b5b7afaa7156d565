//! The whole interface as a state: events go in, and it can be drawn. It knows nothing of the terminal.

mod merging;
mod requests;
mod switching;

use crossterm::event::{Event, KeyEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use ratatui::{buffer::Buffer, style::Color, text::Line};

use super::marks::Marks;
use super::{
    action::{Action, Motion},
    keymap::Keymap,
    overlays::{Choice, Leave, Overlay, Reply, help},
    review::{Presence, ReviewScreen},
    shell::{Effect, Request, Shell},
    topics::TopicList,
    widgets,
};
use crate::{
    engine::{Topic, Unit},
    store::{
        FileError,
        config::{Theme, UserConfig},
        environment,
    },
    workspace::{Error, Selection, Session, Target, Workspace},
};

pub use requests::Requests;

const SMALLEST: (u16, u16) = (40, 10);

enum Screen {
    Topics(Box<TopicList>),
    Review(Box<ReviewScreen>),
}

impl Screen {
    fn hints(&self) -> Vec<(Action, &'static str)> {
        match self {
            Self::Topics(list) => list.hints(),
            Self::Review(review) => review.hints(),
        }
    }

    fn own_help(&self) -> &'static [(Action, &'static str)] {
        match self {
            Self::Topics(_) => &super::topics::OWN_HELP,
            Self::Review(_) => &[],
        }
    }
}

/// Whom `--follow` follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Follow {
    Nobody,
    /// Whoever drives the topic that was named.
    Topic,
    /// Whoever moved last, into any topic.
    Project,
}

pub struct App {
    workspace: Workspace,
    screen: Screen,
    /// The topic list while a topic is open, with its order and its filter.
    list: Option<Box<TopicList>>,
    /// The topic that could not be opened for a merge conflict, and opens once that is resolved.
    in_conflict: Option<Box<(Workspace, Topic)>>,
    shell: Shell,
    follow: Follow,
    requests: Requests,
    has_colour: bool,
    /// Of the last frame.
    pub marks: Marks,
    /// One for each topic that was worked on.
    accounts: Vec<String>,
    pub request: Option<Request>,
    pub is_done: bool,
}

impl App {
    /// Without a selection it starts at the topic list.
    pub fn new(
        workspace: Workspace,
        selection: Option<Selection>,
        is_follower: bool,
        requests: Requests,
    ) -> Result<Self, Error> {
        let in_config = |reason| FileError::new(UserConfig::file().unwrap_or_default().display(), reason);
        let mut shell = Shell::new(Keymap::new(&workspace.user.keys).map_err(in_config)?);
        let follow = match (is_follower, &selection) {
            (false, _) => Follow::Nobody,
            (true, Some(_)) => Follow::Topic,
            (true, None) => Follow::Project,
        };
        let mut in_conflict = None;
        let screen = match selection {
            Some(Selection { topic, units, is_whole_chain, .. }) => {
                match open(
                    workspace.clone(),
                    topic.clone(),
                    units.first().filter(|_| !is_whole_chain),
                    follow,
                    &mut shell,
                ) {
                    Ok(screen) => screen,
                    Err(error) => {
                        merging::offer_instead_of(error, &workspace, &mut shell)?;
                        in_conflict = Some(Box::new((workspace.clone(), topic)));
                        Screen::Topics(Box::new(TopicList::new(&workspace)))
                    }
                }
            }
            None => Screen::Topics(
                Some(Box::new(TopicList::new(&workspace)))
                    .filter(|it| !it.is_empty() || !requests.waiting.is_empty())
                    .ok_or_else(|| workspace.no_documents())?,
            ),
        };
        if follow == Follow::Project {
            shell.say("Waiting for a driver to open a topic in this project.");
        }
        let has_colour = workspace.user.theme == Theme::Terminal && environment::allows_colour();
        let mut app = Self {
            requests,
            workspace,
            screen,
            list: None,
            in_conflict,
            shell,
            follow,
            has_colour,
            marks: Marks::default(),
            accounts: Vec::new(),
            request: None,
            is_done: false,
        };
        app.select_first_request();
        Ok(app)
    }

    /// True if the screen has to be drawn again.
    pub fn handle(&mut self, event: Event) -> bool {
        let could_approve = matches!(&self.screen, Screen::Review(review) if review.may_approve());
        let outcome = match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.key(key),
            Event::Mouse(mouse)
                if matches!(
                    mouse.kind,
                    MouseEventKind::Down(_) | MouseEventKind::ScrollDown | MouseEventKind::ScrollUp
                ) =>
            {
                self.mouse(mouse)
            }
            // Pasted text is never taken for keys: a paste outside a prompt would give verdicts.
            Event::Paste(text) => {
                self.shell.overlay.iter_mut().for_each(|overlay| overlay.paste(&text));
                Ok(())
            }
            Event::Resize(..) => Ok(()),
            _ => return false,
        };
        self.shell.report(outcome);
        if let Screen::Review(review) = &mut self.screen {
            review.note_draft(if let Some(Overlay::Prompt(prompt)) = &self.shell.overlay {
                Some(prompt.draft())
            } else {
                None
            });
            let outcome = review.approve_if_just_signed(could_approve, &mut self.shell);
            self.shell.report(outcome);
        }
        let outcome = self.shell.effect.take().map_or(Ok(()), |effect| self.carry_out(effect));
        self.shell.report(outcome);
        true
    }

    fn key(&mut self, key: KeyEvent) -> Result<(), Error> {
        self.shell.clear_notice();
        self.requests.is_idle = false;
        let action = self.shell.keymap.action(key.into());
        let is_typed = crate::tui::keymap::Key::from(key).is_plain();
        if let Some(action @ (Action::Suspend | Action::Redraw)) = action.filter(|_| !is_typed) {
            return self.act(action);
        }
        let Some(mut overlay) = self.shell.overlay.take() else {
            let is_filtered =
                if let Screen::Topics(list) = &mut self.screen { list.type_into_filter(key) } else { false };
            return action.filter(|_| !is_filtered).map_or(Ok(()), |action| self.act(action));
        };
        match (overlay.key(key, &self.shell.keymap), &mut self.screen) {
            (Reply::Stay, _) => {
                self.shell.overlay = Some(overlay);
                Ok(())
            }
            (Reply::Chosen(choice), _) => self.choose(choice),
            (Reply::Submitted(draft), Screen::Review(review)) => review.submit(*draft, &mut self.shell),
            (Reply::Cancel, Screen::Review(review)) => {
                if let Overlay::Prompt(prompt) = overlay {
                    review.abandon(prompt.draft(), &mut self.shell);
                }
                Ok(())
            }
            (_, Screen::Topics(_)) => Ok(()),
        }
    }

    fn choose(&mut self, choice: Choice) -> Result<(), Error> {
        self.shell.overlay = None;
        match (choice, &mut self.screen) {
            (Choice::Act(action), _) => self.act(action),
            (Choice::Merge, _) => self.merge(),
            (choice, Screen::Review(review)) => review.choose(choice, &mut self.shell),
            (_, Screen::Topics(_)) => Ok(()),
        }
    }

    fn act(&mut self, action: Action) -> Result<(), Error> {
        if let Some(request) = self.next_request().filter(|_| action == Action::Send) {
            return self.open_request(&request);
        }
        match (action, &mut self.screen) {
            (Action::Help, screen) => {
                let apt = screen.hints().into_iter().map(|(action, _)| action);
                self.shell.dialog(help::keys(&self.shell.keymap, apt, screen.own_help()))
            }
            (Action::Palette, _) => self.shell.menu(help::palette(&self.shell.keymap)),
            (Action::Merge, _) => {
                self.in_conflict = None;
                merging::offer(&mut self.shell)
            }
            (Action::Suspend, _) => self.request = Some(Request::Suspend),
            (Action::Redraw, _) => self.request = Some(Request::Redraw),
            (_, Screen::Topics(list)) => list.act(action, &mut self.shell),
            (_, Screen::Review(review)) => review.act(action, &mut self.shell)?,
        }
        Ok(())
    }

    fn mouse(&mut self, MouseEvent { kind, column: x, row: y, .. }: MouseEvent) -> Result<(), Error> {
        let wheel = match kind {
            MouseEventKind::ScrollDown => Some(Motion::Down),
            MouseEventKind::ScrollUp => Some(Motion::Up),
            MouseEventKind::Down(MouseButton::Left) => None,
            _ => return Ok(()),
        };
        if let Some(key) = self.marks.key_at(x, y).filter(|_| wheel.is_none()) {
            return self.key(key.into());
        }
        self.shell.clear_notice();
        match (&mut self.shell.overlay, &mut self.screen, wheel) {
            (Some(Overlay::Dialog(dialog)), _, Some(motion)) => dialog.pager.scroll(motion),
            (Some(Overlay::Menu(menu)), _, Some(motion)) => menu.go(motion),
            (Some(Overlay::Menu(menu)), _, None) => return menu.choice_at(x, y).map_or(Ok(()), |it| self.choose(it)),
            (Some(_), ..) => {}
            (None, Screen::Topics(list), Some(motion)) => list.act(Action::Move(motion), &mut self.shell),
            (None, Screen::Topics(list), None) => list.click(x, y, &mut self.shell),
            (None, Screen::Review(review), Some(motion)) => review.wheel(x, y, motion)?,
            (None, Screen::Review(review), None) => review.click(x, y, &mut self.shell)?,
        }
        Ok(())
    }

    fn carry_out(&mut self, effect: Effect) -> Result<(), Error> {
        match effect {
            Effect::Terminal(request) => self.request = Some(request),
            Effect::Open(topic) => {
                if let Err(error) = self.open_topic(&topic.0, topic.1.clone()) {
                    merging::offer_instead_of(error, &topic.0, &mut self.shell)?;
                    self.in_conflict = Some(topic);
                }
            }
            Effect::OpenRequest(request) => self.open_request(&request)?,
            Effect::Answered(id) => self.after_answer(&id),
            Effect::Leave(Leave::Quit) => self.is_done = true,
            Effect::Leave(Leave::ToTopics) => self.show_topics(),
            Effect::Leave(Leave::ToNextTopic) => self.open_next_topic()?,
        }
        Ok(())
    }

    /// What was decided and what is open, to be printed once the terminal is restored.
    pub fn finish(mut self) -> String {
        self.leave_unanswered();
        self.close_topic();
        self.close_parked();
        self.accounts.join("\n")
    }

    pub fn is_follower(&self) -> bool {
        self.follow != Follow::Nobody
    }

    /// Looks at the world outside. True if the screen has to be drawn again.
    pub fn tick(&mut self) -> bool {
        let mut has_changed = self.follow == Follow::Project && self.join_driver();
        has_changed |= match &mut self.screen {
            Screen::Topics(list) => list.tick(),
            Screen::Review(review) => review.tick(&mut self.shell),
        };
        self.look_for_requests() || has_changed
    }

    /// Opens the topic that the driver is in, unless this screen has broken away or has work of its own.
    fn join_driver(&mut self) -> bool {
        let Some(driver) = Presence::read(&self.workspace.state) else { return false };
        if let Screen::Review(review) = &self.screen
            && (review.session().topic_id() == driver.topic || !review.is_free_to_follow())
        {
            return false;
        }
        let mut workspace = self.workspace.fresh();
        let found = workspace.select(&Target { stage: None, name: Some(driver.topic) });
        self.shell.clear_notice();
        found.and_then(|selection| self.open_topic(&workspace, selection.topic)).is_ok()
    }

    pub fn after_request(&mut self, request: &Request, outcome: Result<(), Error>) {
        if let (Request::Edit { .. }, Screen::Review(review)) = (request, &mut self.screen) {
            let reloaded = review.reload(&mut self.shell);
            self.shell.report(reloaded);
        }
        self.shell.report(outcome);
    }

    pub fn draw(&mut self, buffer: &mut Buffer) {
        let screen = buffer.area;
        if screen.width < SMALLEST.0 || screen.height < SMALLEST.1 {
            return widgets::put(
                buffer,
                screen,
                [Line::raw("Too small:"), Line::raw(format!("needs {}×{}", SMALLEST.0, SMALLEST.1))],
            );
        }
        let area = widgets::split_rows(screen, usize::from(screen.height) - 1).0;
        match &mut self.screen {
            Screen::Topics(list) => list.draw(buffer, area),
            Screen::Review(review) => review.draw(buffer, area, &mut self.shell),
        }
        self.shell.draw(buffer, screen, &self.screen.hints());
        self.marks = Marks::take_from(buffer);
        if !self.has_colour {
            buffer.content.iter_mut().for_each(|cell| (cell.fg, cell.bg) = (Color::Reset, Color::Reset));
        }
    }
}

fn open(
    workspace: Workspace,
    topic: Topic,
    unit: Option<&Unit>,
    follow: Follow,
    shell: &mut Shell,
) -> Result<Screen, Error> {
    let review = ReviewScreen::open(Session::open(workspace, topic), unit, follow != Follow::Nobody, shell)?;

    Ok(Screen::Review(Box::new(review)))
}

#[cfg(test)]
mod tests {
    use crossterm::event::{KeyCode, KeyModifiers};
    use proptest::{prelude::*, test_runner::RngSeed};
    use ratatui::layout::Rect;

    use super::*;
    use crate::{store, workspace::Options};

    fn event() -> impl Strategy<Value = Event> {
        let key = |code, modifiers| Event::Key(KeyEvent::new(code, modifiers));
        let letters: Vec<char> =
            "jjjkhlgG{}1234z|[]<>  xawfoKcvm*!=RpPrduSOZ/nNML+-AFsTbWyYQEDHJCBUIX:?t日".chars().collect();
        let named = [
            KeyCode::Enter,
            KeyCode::Enter,
            KeyCode::Esc,
            KeyCode::Tab,
            KeyCode::Down,
            KeyCode::Up,
            KeyCode::Backspace,
        ];
        let kinds = [MouseEventKind::Down(MouseButton::Left), MouseEventKind::ScrollDown, MouseEventKind::ScrollUp];
        let mouse = |(kind, column, row)| Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE });
        prop_oneof![
            24 => prop::sample::select(letters).prop_map(move |c| key(KeyCode::Char(c), KeyModifiers::NONE)),
            12 => prop::sample::select(named.to_vec()).prop_map(move |code| key(code, KeyModifiers::NONE)),
            2 => prop::sample::select(vec!['d', 'u', 'o', 'p', 'r', 's']).prop_map(move |c| key(KeyCode::Char(c), KeyModifiers::CONTROL)),
            3 => (prop::sample::select(kinds.to_vec()), 0..130u16, 0..45u16).prop_map(mouse),
            1 => any::<String>().prop_map(Event::Paste),
            2 => (0..170u16, 0..50u16).prop_map(|(columns, rows)| Event::Resize(columns, rows)),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(24),
            rng_seed: RngSeed::Fixed(7),
            max_shrink_iters: 300,
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_keys_at_any_size_panic_and_the_screen_stays_text(topic in 0..64usize, events in prop::collection::vec(event(), 0..120)) {
            let folder = tempfile::tempdir().unwrap();
            store::demo::lay_out(&folder.path().join("demo")).unwrap();
            let mut workspace = Workspace::at(folder.path().join("demo"), &Options::default()).unwrap();
            (workspace.state, workspace.user) = (store::StateFolder::at(folder.path().join("state")), Default::default());
            let topics = workspace.topics();
            let selection = Selection::of(topics[topic % topics.len()].clone(), None);
            let requests = Requests::new(store::mailbox::Mailbox::within(&workspace.state), workspace.root());
            let (mut app, mut area) = (App::new(workspace, Some(selection), false, requests).unwrap(), Rect::new(0, 0, 110, 32));
            for event in events {
                if let Event::Resize(columns, rows) = event {
                    area = Rect::new(0, 0, columns, rows);
                }
                app.handle(event);
                let mut buffer = Buffer::empty(area);
                app.draw(&mut buffer);
                prop_assert!(buffer.content.iter().all(|cell| !cell.symbol().contains(char::is_control)));
            }
        }
    }
}

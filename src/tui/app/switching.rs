//! Going from the topic list to a topic, back, and on to the next topic.

use super::{App, Follow, Screen, open};
use crate::{
    engine::Topic,
    tui::{review::ReviewScreen, shell::Effect, topics::TopicList},
    workspace::{Error, TopicId, Workspace},
};

impl App {
    /// `workspace` is the project or the package that has the topic.
    pub(super) fn open_topic(&mut self, workspace: &Workspace, topic: Topic) -> Result<(), Error> {
        self.take_over_reviewer();
        let mut workspace = workspace.fresh();
        workspace.reviewer.clone_from(&self.workspace.reviewer);
        let topic = workspace.find_again(&topic).unwrap_or(topic);
        let screen = open(workspace, topic, None, self.follow, &mut self.shell)?;
        self.close_topic();
        self.switch_to(screen);
        self.look_for_requests();
        Ok(())
    }

    /// Returns the topic that was on screen. A list that was on screen is kept for the way back.
    pub(super) fn switch_to(&mut self, screen: Screen) -> Option<Box<ReviewScreen>> {
        match std::mem::replace(&mut self.screen, screen) {
            Screen::Review(review) => return Some(review),
            Screen::Topics(list) => self.list = Some(list),
        }
        None
    }

    pub(super) fn show_topics(&mut self) {
        let left = self.open_topic_id();
        self.close_topic();
        self.close_parked();
        self.follow = if self.follow == Follow::Nobody { Follow::Nobody } else { Follow::Topic };
        let workspace = self.workspace.fresh();
        match (&mut self.screen, self.list.take()) {
            (Screen::Topics(list), _) => list.read_again(&workspace),
            (screen, Some(mut list)) => {
                list.read_again(&workspace);
                *screen = Screen::Topics(list);
            }
            (screen, None) => *screen = Screen::Topics(Box::new(TopicList::new(&workspace))),
        }
        if let (Screen::Topics(list), Some(left)) = (&mut self.screen, left) {
            list.select(left);
        }
        self.look_for_requests();
        self.select_first_request();
    }

    pub(super) fn open_next_topic(&mut self) -> Result<(), Error> {
        if let Some(request) = self.next_request() {
            self.show_topics();
            return self.open_request(&request);
        }
        let Some(left) = self.open_topic_id() else { return Ok(()) };
        let list = self.list.get_or_insert_with(|| Box::new(TopicList::new(&self.workspace.fresh())));
        if let Some(effect) = list.next_after(left).map(Effect::open) {
            return self.carry_out(effect);
        }
        self.show_topics();
        self.shell.cheer("No other topic needs you.");
        Ok(())
    }

    fn open_topic_id(&self) -> Option<TopicId> {
        let Screen::Review(review) = &self.screen else { return None };
        Some(TopicId::of(&review.session().workspace, &review.session().topic))
    }

    /// Whoever was handed the keyboard keeps it in the next topic.
    pub(super) fn take_over_reviewer(&mut self) {
        if let Screen::Review(review) = &self.screen {
            self.workspace.reviewer.clone_from(&review.session().workspace.reviewer);
        }
    }

    pub(super) fn close_topic(&mut self) {
        self.take_over_reviewer();
        if let Screen::Review(review) = &mut self.screen {
            self.accounts.extend(Some(review.close()).filter(|account| !account.is_empty()));
        }
    }
}

//! What is worked out about a history once, for all plans.

use std::sync::Arc;

use foldhash::HashMap;

use crate::{
    engine::{Context, Topic, Unit},
    model::Timeline,
    result::{commits::comparable, matching::PathIndex},
    review::Stage,
};

/// One of the project's plans.
pub struct Plan {
    pub topic: Arc<Topic>,
    pub unit: Unit,
    /// The step that added it.
    pub origin: usize,
}

pub struct Survey {
    pub timeline: Arc<Timeline>,
    pub paths: PathIndex,
    /// In the order in which they were added.
    pub plans: Vec<Plan>,
    by_subject: HashMap<String, Vec<usize>>,
}

impl Survey {
    pub fn of(context: &Context, timeline: Arc<Timeline>) -> Arc<Self> {
        context.project.memo().keyed(Arc::as_ptr(&timeline).addr(), || {
            let mut by_subject: HashMap<String, Vec<usize>> = HashMap::default();
            for (at, step) in timeline.steps.iter().enumerate().filter(|(_, step)| step.commit.is_some()) {
                by_subject.entry(comparable(step.subject())).or_default().push(at);
            }
            let paths = PathIndex::new(timeline.paths().cloned().collect());
            Self { plans: plans(context, &timeline), paths, by_subject, timeline }
        })
    }

    /// Tells this survey from others. It keeps its timeline alive, so no other can get the address.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.timeline).addr()
    }

    /// Oldest first.
    pub fn with_subject(&self, subject: &str) -> &[usize] {
        self.by_subject.get(&comparable(subject)).map_or(&[], Vec::as_slice)
    }
}

fn plans(context: &Context, timeline: &Timeline) -> Vec<Plan> {
    let mut plans = Vec::new();
    for topic in context.project.formats().iter().flat_map(|format| format.topics(&*context.project)).map(Arc::new) {
        let plan =
            |unit: &Unit| Some(Plan { origin: timeline.origin(&unit.path)?, topic: topic.clone(), unit: unit.clone() });
        plans.extend(topic.units_of(Stage::Plan).filter_map(plan));
    }
    plans.sort_by(|a, b| (a.origin, &a.unit.path).cmp(&(b.origin, &b.unit.path)));
    plans
}

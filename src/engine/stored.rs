//! The first stage of a unit's life: its text and its review, as they are on disk.

use std::sync::OnceLock;

use super::{Check, Context, Phase, Storage, context::Decisions};
use crate::{
    model::{ChangedFile, LinkChoice},
    review::{
        self, Closed, Edit, Finding, PhaseSpec, Placing, ProgressFilter, Review, Sections, Severity, Stage, Stamp,
        Texts,
    },
    text::yaml::Node,
};

pub struct Stored {
    pub context: Context,
    pub texts: Texts,
    pub upstream: Vec<(Stage, Texts)>,
    pub specs: Vec<PhaseSpec>,
    pub sections: Sections,
    /// The YAML that holds the review; null if there is none.
    pub block: Node,
    pub review: Review,
    pub gate: Result<(), Closed>,
    placed: OnceLock<Review>,
    pub(super) changed_work: OnceLock<Vec<ChangedFile>>,
}

impl Stored {
    pub fn read(context: Context, block: Node) -> Self {
        let (unit, format) = (&context.unit, context.topic.format);
        let (reader, body_only) = (context.clone(), format.abilities().storage == Storage::Frontmatter);
        let progress = ProgressFilter::new(move |document| reader.without_progress(document));
        let texts_of = |documents| Texts::new(documents, body_only).without(progress.clone());
        let texts = texts_of(context.documents.clone());
        let earlier_stages = Stage::ALL.into_iter().filter(|&stage| stage < unit.subject && unit.stage.is_document());
        let upstream = earlier_stages.map(|stage| (stage, texts_of(context.documents_of(stage))));
        let lookup = context.clone();
        Self {
            upstream: upstream.filter(|(_, texts)| !texts.documents.is_empty()).collect(),
            specs: format.phases(unit.stage).iter().map(Phase::spec).collect(),
            sections: Sections::new(unit.path.clone(), texts.section_hash(), move |path| lookup.document(path))
                .without(progress.clone()),
            review: Review::read(&block, unit.layout(), &unit.path.folder()),
            gate: review::gate(&block, unit.layout(), &texts),
            placed: OnceLock::new(),
            changed_work: OnceLock::new(),
            context,
            texts,
            block,
        }
    }

    /// The review, without its signatures if the text is no longer the one that was signed.
    pub fn carried_over(&self) -> Review {
        let mut review = self.review.clone();
        if !review.is_for(&self.texts) {
            review.lapse(&self.specs);
        }
        if matches!(self.gate, Ok(()) | Err(Closed::NeedsRestamp)) {
            // A review that another tool passed stands, even if it went by other phases.
            review.settle(&self.specs);
            review.phases.iter_mut().for_each(|phase| phase.signed = true);
        }
        review.settle(&self.specs);
        review
    }

    /// [`Self::carried_over`], with each finding found in today's text, and reopened if its section has changed.
    /// That takes a search, so it is done once. `earlier` gives the text that was reviewed.
    pub fn placed(&self, wanted: Placing, earlier: &dyn Fn() -> Option<Texts>) -> &Review {
        self.placed.get_or_init(|| {
            let mut review = self.carried_over();
            let earlier = || earlier().map(|texts| Sections::of_texts(self.context.unit.path.clone(), texts));
            review.locate_findings(wanted, &self.sections, self.text_changed(), &earlier);
            review
        })
    }

    /// What rules have to take into account. `inherited` are the links that were decided upstream.
    pub fn decisions(&self, edits: &[&Edit], inherited: &[LinkChoice]) -> Decisions {
        let Review { links, overrules, base, until, .. } = &self.review;
        let mut choices = Review {
            links: links.clone(),
            overrules: overrules.clone(),
            base: base.clone(),
            until: until.clone(),
            ..Review::default()
        };
        choices.apply_choices(edits.iter().copied(), &mut Vec::new());
        let links = [inherited, &choices.links].concat();
        Decisions { links, overrules: choices.overrules, base: choices.base, until: choices.until, changed: Vec::new() }
    }

    pub fn phases(&self) -> &'static [Phase] {
        self.context.topic.format.phases(self.context.unit.stage)
    }

    pub fn checks(&self) -> impl Iterator<Item = (&'static Phase, &'static Check)> + use<> {
        self.phases().iter().flat_map(|phase| phase.checks.iter().map(move |check| (phase, check)))
    }

    pub fn text_changed(&self) -> bool {
        self.review.stamp.is_some() && !self.review.is_for(&self.texts)
    }

    /// Other tools store a result's `needs_work` without the findings behind it.
    pub fn needs_work(&self) -> bool {
        self.review.is_blocked() || self.context.unit.layout().says_needs_work(&self.block)
    }

    pub fn upstream_stamps(&self) -> Vec<(Stage, Stamp)> {
        self.upstream.iter().map(|(stage, texts)| (*stage, texts.stamp())).collect()
    }

    /// The round of revision that this check is. A clean or signed one starts the count anew.
    pub fn round(&self) -> u32 {
        let matters = |finding: &Finding| finding.is_open() && finding.severity < Severity::Info;
        let had_issues = !self.review.all_passed() && self.review.findings.iter().any(matters);
        match self.review.round {
            Some(round) if !self.text_changed() => round,
            Some(round) if had_issues => round.saturating_add(1),
            _ => 1,
        }
    }
}

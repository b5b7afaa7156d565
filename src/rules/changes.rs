//! The checklist item that sums up what changed since the last signature.

use crate::engine::{Check, Context, Evidence, Occasion};

pub const SUMMARY: Check = Check::new("changed-sections", "What changed since signing still fits", &[]).asking_when(
    Occasion::SignedBefore,
    "Do the sections that changed since the last signature still agree with the rest?",
    changed_sections,
);

fn changed_sections(context: &Context) -> Vec<Evidence> {
    let describe = |place: &crate::text::Place| {
        let document = context.document(&place.path)?;
        let title = document.section_at(place.line()).map_or(place.path.name(), |heading| &heading.title);
        let whose = if context.unit.has(&place.path) { "changed" } else { "changed upstream" };
        Some(Evidence::new(place.clone(), format!("{whose}: {title}")))
    };
    context.decisions.changed.iter().filter_map(describe).collect()
}

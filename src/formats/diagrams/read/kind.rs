//! Tells which kind of diagram a block of PlantUML is.

use super::{
    behavior,
    blocks::{Block, after_keyword},
    c4::Level,
    classes,
};

pub enum Kind {
    C4(Level),
    Dependencies,
    Classes,
    Sequence,
    Other,
}

impl Kind {
    pub fn of(block: &Block) -> Self {
        let levels =
            [("C4_Component", Level::Component), ("C4_Container", Level::Container), ("C4_Context", Level::Context)];
        let starts = |keywords: &[&str]| block.texts().any(|text| after_keyword(text, keywords).is_some());
        let is_numbered = || block.title.is_some_and(|(_, title)| !behavior::numbers(title).is_empty());
        if block.is_dependency_graph {
            Self::Dependencies
        } else if let Some(&(_, level)) = levels.iter().find(|(name, _)| block.includes().any(|it| it.contains(name))) {
            Self::C4(level)
        } else if block.texts().any(classes::is_declaration) {
            Self::Classes
        } else if starts(&["participant", "actor"]) || is_numbered() {
            Self::Sequence
        } else if block.texts().any(|text| text.contains("[*]") || text.starts_with('[')) {
            Self::Other
        } else if block.texts().any(|text| text.contains("->") && text.contains(':')) {
            Self::Sequence
        } else {
            Self::Other
        }
    }
}

//! Where a unit's review is kept: in its document's frontmatter, or in a sidecar under `.specwalk/`.

use std::sync::Arc;

use crate::{
    engine::{Current, Project, Storage, Topic, Unit},
    review::Stage,
    store::{FileError, Files},
    text::{
        Document, FilePath, hash,
        yaml::{self, Node},
    },
};

const SIDECAR_VERSION: &str = "1";

/// The topic's name as one harmless file name.
pub fn file_stem(topic: &Topic) -> String {
    let name = topic.name.replace('/', "--");
    let is_unfit = |c: char| c.is_control() || "\\:*?\"<>|".contains(c);
    match name.contains(is_unfit) || name.len() > 160 {
        true => format!("{}-{}", name[..name.floor_char_boundary(160)].replace(is_unfit, "-"), hash::of(&name)),
        false => name,
    }
}

pub fn sidecar(topic: &Topic) -> FilePath {
    format!(".specwalk/{}/{}.yaml", topic.format.name(), file_stem(topic)).into()
}

/// The file that holds a unit's review. YAML above a document's TOML would break it, so that review is kept apart.
pub fn home(files: &Files, topic: &Topic, document: &FilePath) -> FilePath {
    match topic.format.abilities().storage {
        Storage::Frontmatter if files.document(document).is_ok_and(|it| it.has_toml_frontmatter()) => {
            format!(".specwalk/{}/{document}.yaml", topic.format.name()).into()
        }
        Storage::Frontmatter => document.clone(),
        Storage::Sidecar => sidecar(topic),
    }
}

/// Every file that holds one of a topic's reviews.
pub fn homes(files: &Files, topic: &Topic) -> Vec<FilePath> {
    topic.units.iter().map(|unit| home(files, topic, &unit.path)).collect()
}

fn block_key(storage: Storage, stage: Stage) -> &'static str {
    match (storage, stage) {
        (Storage::Frontmatter, Stage::Result) => "result_check",
        (Storage::Frontmatter, _) => "review",
        (Storage::Sidecar, stage) => stage.name(),
    }
}

/// The YAML of one file that holds reviews.
pub struct Holder {
    pub document: Arc<Document>,
    /// Which keys the reviews have, wherever they are.
    storage: Storage,
    is_sidecar: bool,
    /// Frontmatter is read only once, and stays with its document.
    sidecar: Node,
}

impl Holder {
    pub fn read(files: &Files, topic: &Topic, unit: &Unit) -> Result<Self, FileError> {
        let (path, storage) = (home(files, topic, &unit.path), topic.format.abilities().storage);
        let document = files.document_or_new(&path)?;
        let is_sidecar = path != unit.path;
        let sidecar = match is_sidecar {
            true => yaml::read_map(document.text(), 1),
            false => document.frontmatter().map(|_| Node::Null).map_err(Clone::clone),
        };
        let sidecar = sidecar.map_err(|error| FileError::new(&path, error))?;
        if sidecar.get("version").text().is_some_and(|version| version != SIDECAR_VERSION) {
            return Err(FileError::new(path, "a newer specwalk wrote it; upgrade to read it"));
        }
        Ok(Self { document, storage, is_sidecar, sidecar })
    }

    fn map(&self) -> &Node {
        if self.is_sidecar { &self.sidecar } else { self.document.frontmatter().unwrap_or(&Node::Null) }
    }

    pub fn into_block(self, stage: Stage) -> Node {
        self.map().find_own(block_key(self.storage, stage)).cloned().unwrap_or_default()
    }

    /// The file's whole text with these units' reviews in it.
    pub fn text_with(&self, units: &[&Current], today: &str) -> Result<String, FileError> {
        let mut map = self.map().clone();
        if self.is_sidecar {
            *map.entry("version") = Node::Bare(SIDECAR_VERSION.into());
        }
        for unit in units {
            let key = block_key(self.storage, unit.stage());
            if map.get(key).text().is_some_and(|text| !text.is_empty()) || !map.get(key).items().is_empty() {
                let reason = format!("its `{key}` key holds something other than a review; rename that key");
                return Err(FileError::new(&self.document.path, reason));
            }
            let findings = map.get(key).get("findings");
            if !findings.entries().is_empty() {
                let reason = format!("its `{key}.findings` is a map; write it as a list, each with its `id`");
                return Err(FileError::new(&self.document.path, reason));
            }
            *map.entry(key) = unit.block_to_store(today);
            if !self.is_sidecar && unit.stage() != Stage::Result {
                link_upstream(&mut map, unit);
            }
        }
        // Two topics may have one name, and their folders tell whose this is. That alone is no reason to write.
        if let Some(unit) = units.first().filter(|_| self.storage == Storage::Sidecar && !map.says_the_same(self.map()))
            && let Some(folder) = unit.context.topic.format.folder_of(&*unit.context.project, &unit.context.topic)
        {
            *map.entry("folder") = (*folder).into();
        }
        let unwritable = || {
            let reason =
                "its YAML would pass 4 MB, or cannot be changed safely; split the topic, or write it in block style";
            FileError::new(&self.document.path, reason)
        };
        let patch = |text| yaml::patch(text, self.map(), &map).ok_or_else(unwritable);
        match self.is_sidecar {
            true => patch(self.document.text()),
            false => {
                // The gate hook ends the frontmatter there, but to other readers it is part of a value.
                let closing = self.document.body().first - 1;
                if self.document.line(closing).starts_with([' ', '\t']) {
                    let reason =
                        format!("an indented `---` on line {closing} ends its frontmatter; unindent or remove it");
                    return Err(FileError::new(&self.document.path, reason));
                }
                let yaml = patch(self.document.frontmatter_text().unwrap_or_default())?;
                Ok(format!("---\n{yaml}---\n{}", self.document.body_text()))
            }
        }
    }
}

/// Fills in the `chain:` block. A link that someone has written stays, even a broken one.
fn link_upstream(map: &mut Node, current: &Current) {
    if map.get("chain").text().is_some() || !map.get("chain").items().is_empty() {
        return;
    }
    for stage in Stage::ALL.into_iter().filter(|&stage| stage < current.stage()) {
        let link = map.entry("chain").entry(stage.name());
        let is_blank = *link == Node::Null || link.text().is_some_and(|text| text.eq_ignore_ascii_case("n/a"));
        if let Some(document) = current.context.documents_of(stage).first().filter(|_| is_blank) {
            *link = (*document.path).into();
        }
    }
}

//! Names for topics whose folders have one name: `NAME`, `NAME.2`, `NAME.3`.
//!
//! A review is filed under its topic's name, so a topic that has one keeps that name, whichever namesakes come and go.

use std::{cmp::Reverse, collections::BTreeMap};

use foldhash::{HashMap, HashSet};

use crate::{
    engine::{Project, Topic},
    read::folders,
    review::{Stage, Texts},
    text::{
        FilePath,
        yaml::{self, Node},
    },
};

/// `found` has each topic under its bare name, with its folder. Those without a review are numbered in this order.
pub fn tell_apart(project: &dyn Project, format: &str, found: &mut [(FilePath, Topic)]) {
    let mut groups: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    found.iter().enumerate().for_each(|(at, (_, topic))| groups.entry(topic.name.clone()).or_default().push(at));
    let sidecars = project.list(&format!(".specwalk/{format}"));
    let mut reviews: HashMap<&str, Vec<(usize, &FilePath)>> = HashMap::default();
    for path in sidecars.iter().map(|entry| &entry.path).filter(|path| path.has_extension("yaml")) {
        let numbered = path.stem().rsplit_once('.').and_then(|(name, number)| Some((name, number.parse().ok()?)));
        let (name, number) = numbered.filter(|_| !groups.contains_key(path.stem())).unwrap_or((path.stem(), 1));
        reviews.entry(name).or_default().push((number, path));
    }
    for (name, members) in &groups {
        let reviews = reviews.get(&**name).map_or(&[][..], Vec::as_slice);
        if members.len() == 1 && reviews.iter().all(|(number, _)| *number == 1) {
            continue;
        }
        let numbers = numbers(project, &members.iter().map(|&at| &found[at]).collect::<Vec<_>>(), reviews);
        for (&at, number) in members.iter().zip(numbers).filter(|(_, number)| *number > 1) {
            found[at].1.name = format!("{name}.{number}");
        }
    }
}

/// Each review goes to the topic with the best claim to it. The other topics take the numbers that are left.
fn numbers(project: &dyn Project, topics: &[&(FilePath, Topic)], reviews: &[(usize, &FilePath)]) -> Vec<usize> {
    let mut claims = Vec::new();
    for &(number, path) in reviews {
        let review = project.document(path).ok().and_then(|it| yaml::read_map(it.text(), 1).ok()).unwrap_or_default();
        for (at, (folder, topic)) in topics.iter().enumerate() {
            let claim = (is_its_place(folder, &review), stages_reviewed(project, topic, &review));
            claims.extend((claim != (false, 0)).then_some((Reverse(claim), number != at + 1, at, number)));
        }
    }
    claims.sort();
    let (mut numbers, mut taken) = (vec![None; topics.len()], HashSet::default());
    for (.., at, number) in claims {
        if numbers[at].is_none() && taken.insert(number) {
            numbers[at] = Some(number);
        }
    }
    let mut free = (1..).filter(|number| !taken.contains(number));
    numbers.into_iter().filter_map(|number| number.or_else(|| free.next())).collect()
}

/// The review names this folder, or this folder was archived after the review was last saved.
fn is_its_place(folder: &FilePath, review: &Node) -> bool {
    let Some(recorded) = review.get("folder").text() else { return false };
    let last_saved = Stage::ALL.into_iter().filter_map(|stage| review.get(stage.name()).get("last_run").text()).max();
    recorded == &**folder || folders::date(folder.name()).is_some_and(|archived| Some(archived) >= last_saved)
}

/// How many of the topic's stages have the very text that was reviewed.
fn stages_reviewed(project: &dyn Project, topic: &Topic, review: &Node) -> usize {
    let reviewed = topic.units.iter().filter(|unit| {
        let documents = unit.files().filter_map(|path| project.document(path).ok()).collect();
        review.get(unit.stage.name()).get("content_hash").text() == Some(Texts::new(documents, false).content_hash())
    });
    reviewed.count()
}

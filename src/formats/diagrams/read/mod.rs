//! Reads a spec's diagrams, migration and acceptance criteria.

pub mod behavior;
mod blocks;
pub mod c4;
pub mod classes;
pub mod ddl;
pub mod dependencies;
mod kind;
mod sql;

use std::sync::Arc;

use self::kind::Kind;
use crate::{
    engine::Context,
    text::{Document, Heading, Lines, words},
};

pub use blocks::has_plantuml;

#[derive(Debug, Default)]
pub struct Spec {
    pub has_plantuml: bool,
    /// `@ref element:ID` lines stand in for the C4 diagrams.
    pub refers_to_elements: bool,
    pub c4: Vec<c4::Diagram>,
    pub graph: dependencies::Dependencies,
    pub classes: Vec<classes::Class>,
    pub migrations: Vec<ddl::Migration>,
    pub sequences: Vec<behavior::Sequence>,
    pub criteria: Vec<behavior::Criterion>,
}

impl Spec {
    pub fn c4_of(&self, level: c4::Level) -> impl Iterator<Item = &c4::Diagram> + Clone {
        self.c4.iter().filter(move |diagram| diagram.level == level)
    }

    pub fn has_c4(&self, level: c4::Level) -> bool {
        self.c4_of(level).next().is_some()
    }

    pub fn elements_of(&self, level: c4::Level) -> impl Iterator<Item = &c4::Element> + Clone {
        self.c4_of(level).flat_map(|diagram| &diagram.elements)
    }
}

pub fn spec(context: &Context) -> Arc<Spec> {
    context.cached(|context| read(context.main()))
}

fn read(document: &Document) -> Spec {
    let mut spec = Spec { has_plantuml: has_plantuml(document), ..Spec::default() };
    if !spec.has_plantuml {
        return spec;
    }
    for block in blocks::read(document) {
        match Kind::of(&block) {
            Kind::C4(level) => spec.c4.push(c4::read(&block, level)),
            Kind::Dependencies => spec.graph.add(&block),
            Kind::Classes => spec.classes.extend(classes::read(&block)),
            Kind::Sequence => spec.sequences.push(behavior::sequence(document, &block)),
            Kind::Other => {}
        }
    }
    spec.refers_to_elements = document.body_text().contains("@ref element:");
    spec.migrations = ddl::read(document);
    spec.criteria = behavior::criteria(document);
    spec
}

/// The outermost sections whose title has one of these lower-case phrases. The document's own title is no section.
pub fn sections<'a>(document: &'a Document, phrases: &'a [&str]) -> impl Iterator<Item = &'a Heading> {
    let mut last = Lines::new(1, 0);
    let is_title = |heading: &Heading| heading.level == 1 && heading.line() == document.start().line();
    document.headings().iter().filter(move |heading| {
        let title = words::fold(&heading.title);
        let is_wanted = phrases.iter().any(|phrase| title.contains(phrase));
        let is_new = is_wanted && !last.contains(heading.line()) && !is_title(heading);
        if is_new {
            last = heading.lines;
        }
        is_new
    })
}

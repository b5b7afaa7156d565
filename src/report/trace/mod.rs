//! A unit's graphs and matrices, for `specwalk trace`.

pub mod json;

use crate::{
    formats::Assessment,
    trace::{Coverage, Graph},
};

pub struct Trace<'a> {
    pub unit: &'a Assessment,
    pub graphs: Vec<Graph>,
    /// With suggestions.
    pub coverages: Vec<Coverage>,
}

impl<'a> Trace<'a> {
    pub fn of(unit: &'a Assessment) -> Self {
        let (context, format) = (&unit.context, unit.context.topic.format);
        let coverages = format.matrices(context).into_iter().map(|matrix| context.suggested_coverage(matrix)).collect();
        Self { unit, graphs: format.graphs(context), coverages }
    }
}

//! A relation to an element that its diagram does not declare.

use foldhash::HashSet;

use super::{need_c4, run};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::diagrams::read::c4::Level,
    review::Severity,
};

pub static RULE: Rule = Rule { id: "diagram-relation-undeclared", severity: Severity::Warning, check };

fn check(context: &Context) -> Outcome {
    run(context, |document, spec| {
        need_c4(spec, Level::Component).or_else(|_| need_c4(spec, Level::Container))?;
        let mut known: HashSet<&str> = spec.c4.iter().flat_map(|it| &it.elements).map(|it| &*it.id).collect();
        let relations = spec.c4.iter().filter(|diagram| !diagram.includes_more).flat_map(|it| &it.relations);
        let ends = relations.flat_map(|relation| relation.ends.iter().map(|id| (id, relation.line)));
        let hits = ends.filter(|(id, _)| !id.is_empty() && known.insert(id)).map(|(id, line)| {
            Hit::new(id, document.place(line), message!("diagram.relation-undeclared", id = id)).quoting(id)
        });
        Ok(hits.collect())
    })
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    #[test]
    fn an_end_must_be_declared_whatever_the_macro() {
        let expected = "35 WARNING a relation names `renewal`, which no C4 diagram declares";
        assert_eq!(hits(&RULE, &[("Rel(routes, renewals", "BiRel_D(routes, renewal")]), [expected]);
        assert!(hits(&RULE, &[("Rel(routes, renewals", "Rel_D($from=routes, $to=renewals")]).is_empty());
    }
}

//! What to look at for each question of a phase's checklist.

use super::{model, plan::Plan, roadmap::Brief};
use crate::{
    engine::{Context, Evidence},
    model::ItemKind,
    rules::pairing,
    text::Line,
};

pub fn goals(context: &Context) -> Vec<Evidence> {
    pairing::gaps_first(context, model::goals_by_tasks(context))
}

pub fn decisions(context: &Context) -> Vec<Evidence> {
    pairing::gaps_first(context, model::decisions_by_tasks(context))
}

pub fn truths(context: &Context) -> Vec<Evidence> {
    pairing::gaps_first(context, model::truths_by_tasks(context))
}

pub fn deferred(context: &Context) -> Vec<Evidence> {
    let brief = Brief::of(&*context.project, &context.unit.path.folder());
    pairing::closest(context, brief.discussion.deferred.clone(), context.model().of_kinds(&[ItemKind::Task]))
}

/// Each link beside the task that writes the file it starts from. Those that no task writes come first.
pub fn key_links(context: &Context) -> Vec<Evidence> {
    let (model, mut found) = (context.model(), Vec::new());
    for plan in Plan::all(context).iter() {
        let lines: Vec<Line> = plan.block("key_links").into_iter().flat_map(|it| plan.document().lines(it)).collect();
        for link in lines.chunk_by(|_, next| !next.text.trim_start().starts_with("- ")) {
            let Some((from, to)) = field(link, "from:").zip(field(link, "to:")) else { continue };
            let own = model.tasks.iter().filter(|task| task.item.place.path == plan.document().path);
            let writer = own.chain(&model.tasks).find(|task| task.files.iter().any(|file| from.contains(&file.path)));
            let by =
                writer.map_or("no task lists that file".to_owned(), |task| format!("{} writes it", task.item.label));
            let evidence = Evidence::new(plan.document().place(link[0].number), format!("{from} → {to}: {by}"));
            found.push(Evidence { beside: writer.map(|task| task.item.place.clone()), ..evidence });
        }
    }
    found.sort_by_key(|evidence| evidence.beside.is_some());
    found
}

fn field<'a>(link: &[Line<'a>], key: &str) -> Option<&'a str> {
    let value = link.iter().find_map(|line| line.text.trim_start_matches([' ', '-']).strip_prefix(key))?;
    Some(value.trim().trim_matches(['"', '\'']))
}

//! The evidence of architecture templates. A plan that has none passes; no template is ever loaded.

use foldhash::{HashMap, HashSet};

use super::Plan;
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    review::Severity,
    text::{
        Message,
        json::{Json, Value},
    },
};

const STATUSES: [&str; 4] = ["not_applicable", "no_match", "loaded", "load_failed"];
const DISPOSITIONS: [&str; 4] = ["candidate", "adopted", "adapted", "rejected"];

pub static RECORD: Rule = Rule { id: "taskplan-template-record", severity: Severity::Critical, check: records };
pub static USE: Rule = Rule { id: "taskplan-template-use", severity: Severity::Critical, check: uses };
pub static KNOWLEDGE: Rule =
    Rule { id: "taskplan-template-as-knowledge", severity: Severity::Critical, check: knowledge };

fn search(plan: &Plan) -> &Json {
    plan.json.get("shared_context").get("architecture_template_search")
}

fn templates(plan: &Plan) -> &Json {
    plan.json.get("shared_context").get("architecture_templates")
}

fn by_id(plan: &Plan) -> HashMap<&str, &Json> {
    templates(plan).items().iter().filter_map(|record| Some((record.get("template_id").text()?, record))).collect()
}

fn is_chosen(record: &Json) -> bool {
    matches!(record.get("disposition").text(), Some("adopted" | "adapted"))
}

fn records(context: &Context) -> Outcome {
    let plan = Plan::of(context);
    let (search, templates) = (search(&plan), templates(&plan));
    let mut hits = Vec::new();
    let mut report =
        |subject: &str, at: &Json, message| hits.push(Hit::new(subject, plan.document.place(at.line()), message));
    let status = search.get("status").text();
    if search.value != Value::Null && !status.is_some_and(|status| STATUSES.contains(&status)) {
        report("status", search, message!("taskplan.search-status", known = STATUSES.join(", ")));
    }
    for (key, value) in search.entries().iter().filter(|(key, _)| key != "status" && key != "query") {
        report(&format!("search.{key}"), value, message!("taskplan.search-field", key = key));
    }
    if !matches!(templates.value, Value::Null | Value::List(_)) {
        report("array", templates, Message::new("taskplan.templates-array"));
    } else if status == Some("loaded") && templates.items().is_empty() {
        report("loaded", search, Message::new("taskplan.loaded-nothing"));
    }
    let mut seen = HashSet::default();
    for (index, record) in templates.items().iter().enumerate() {
        let id = record.get("template_id").text();
        let name = id.map_or_else(|| format!("architecture_templates[{index}]"), str::to_owned);
        let needs = [
            ("a template_id of its own", id.is_some_and(|id| seen.insert(id))),
            ("source \"arch-kb\"", record.get("source").text() == Some("arch-kb")),
            ("kind \"template\"", record.get("kind").text() == Some("template")),
            ("reference_only true", record.get("reference_only").value == Value::Truth(true)),
            ("a known disposition", record.get("disposition").text().is_some_and(|own| DISPOSITIONS.contains(&own))),
            ("a rationale", !is_chosen(record) || !record.get("rationale").is_empty()),
            ("applies_to", !is_chosen(record) || !record.get("applies_to").is_empty()),
        ];
        let lacks: Vec<&str> = needs.into_iter().filter(|(_, has)| !has).map(|(need, _)| need).collect();
        if !lacks.is_empty() {
            report(&name, record, message!("taskplan.template-record", id = &name, lacks = lacks.join(", ")));
        }
    }
    Outcome::Ran(hits)
}

fn uses(context: &Context) -> Outcome {
    let plan = Plan::of(context);
    if plan.damage.is_some() {
        return Outcome::NotRun(Message::new("taskplan.not-run.no-plan"));
    }
    let (records, status) = (by_id(&plan), search(&plan).get("status").text().unwrap_or("loaded"));
    let mut hits = Vec::new();
    for task in &plan.tasks {
        let lists = [&task.json, task.json.get("reference")].map(|json| json.get("architecture_template_refs"));
        for entry in lists.into_iter().flat_map(Json::each) {
            let Some(id) = entry.text().or_else(|| entry.get("template_id").text()) else { continue };
            let message = match records.get(id).map(|record| record.get("disposition").text()) {
                None => Message::new("taskplan.template-unknown"),
                Some(_) if status != "loaded" => message!("taskplan.template-not-loaded", status = status),
                Some(Some(own @ ("candidate" | "rejected"))) => {
                    message!("taskplan.template-not-chosen", disposition = own)
                }
                Some(_) => continue,
            };
            let message = message.with("task", &task.id).with("id", id);
            hits.push(Hit::new(format!("{} {id}", task.id), task.document.place(entry.line()), message).quoting(id));
        }
    }
    Outcome::Ran(hits)
}

fn knowledge(context: &Context) -> Outcome {
    let plan = Plan::of(context);
    let records = by_id(&plan);
    let own_files = plan.tasks.iter().filter(|task| task.document.path != plan.document.path);
    let mut hits = Vec::new();
    for (document, json) in
        [(&plan.document, &plan.json)].into_iter().chain(own_files.map(|task| (&task.document, &task.json)))
    {
        for holder in json.walk().filter(|json| json.is_map()) {
            let priors = holder.get("priors");
            let fields = [
                ("knowledge_ids", holder.get("knowledge_ids")),
                ("priors.specs", priors.get("specs")),
                ("priors.wiki", priors.get("wiki")),
            ];
            for (field, list) in fields.into_iter().filter(|(_, list)| !list.is_empty()) {
                for (line, id) in list.texts().filter(|(_, id)| records.contains_key(id) || id.starts_with("arch-tpl-"))
                {
                    let message = message!("taskplan.template-as-knowledge", id = id, field = field);
                    hits.push(
                        Hit::new(format!("{} {field} {id}", document.path.name()), document.place(line), message)
                            .quoting(id),
                    );
                }
            }
        }
    }
    Outcome::Ran(hits)
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn the_envelope_and_each_record_keep_to_their_schema() {
        for (old, new, expected) in [
            ("\"query\"", "\"results\"", "holds \"results\""),
            ("\"loaded\"", "\"done\"", "no known status"),
            ("\"architecture_templates\"", "\"other\"", "is loaded, but"),
            ("\"architecture_templates\"", "\"architecture_templates\": {}, \"other\"", "not an array"),
            ("\"arch-kb\"", "\"wiki\"", "lacks source \"arch-kb\""),
            ("true", "\"true\"", "lacks reference_only true"),
            ("\"rationale\"", "\"why\"", "lacks a rationale"),
        ] {
            clean().edit(PLAN, old, new).raises(&RECORD, &[expected]);
        }
        clean().edit(PLAN, "\"rationale\"", "\"why\"").edit(PLAN, "adapted", "rejected").raises(&RECORD, &[]);
    }

    #[test]
    fn a_task_may_use_only_what_was_loaded_and_chosen() {
        clean()
            .edit(FIRST, "arch-tpl-store", "arch-tpl-queue")
            .raises(&USE, &["arch-tpl-queue, which the plan does not record"]);
        clean().edit(PLAN, "adapted", "candidate").raises(&USE, &["candidate"]);
        clean().edit(PLAN, "\"loaded\"", "\"load_failed\"").raises(&USE, &["load_failed"]);
        clean().edit(PLAN, "adapted", "adopted").raises(&USE, &[]);
    }

    #[test]
    fn a_template_is_no_prior_knowledge() {
        let knowing =
            |id: &str| clean().edit(SECOND, "\"wave\"", &format!("\"priors\": {{\"wiki\": [\"{id}\"]}}, \"wave\""));
        knowing("arch-tpl-store").raises(&KNOWLEDGE, &["priors.wiki"]);
        knowing("wiki-store").raises(&KNOWLEDGE, &[]);
    }
}

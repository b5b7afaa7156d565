//! Tasks that do more than one thing, or have no end.

use super::{Placed, each_task, phrases_in};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    review::Severity,
    text::{Message, Words, safe},
};

const MOST_FILES: usize = 5;
static OPEN_ENDED: Words = Words::named("open-ended");

pub static NON_ATOMIC: Rule = Rule { id: "milestone-non-atomic", severity: Severity::Warning, check: non_atomic };
pub static UNBOUNDED: Rule = Rule { id: "milestone-unbounded-scope", severity: Severity::Info, check: unbounded };

fn non_atomic(context: &Context) -> Outcome {
    each_task(context, |placed| {
        let Placed { plan, task, .. } = placed;
        let joined = plan.source.first("name", &task.tag.body).iter().chain(&task.action).find_map(|tag| {
            let (span, _) = phrases_in(&plan.source.prose[tag.body.clone()], &["and also"]).into_iter().next()?;
            Some(tag.body.start + span.start..tag.body.start + span.end)
        });
        match joined {
            Some(span) => {
                Some(placed.hit_at(span.start, Message::new("milestone.and-also")).quoting(&plan.source.text[span]))
            }
            None => (task.files.len() > MOST_FILES).then(|| {
                placed.hit(message!("milestone.many-files", count = task.files.len())).severity(Severity::Info)
            }),
        }
    })
}

fn unbounded(context: &Context) -> Outcome {
    each_task(context, |placed| {
        let Placed { plan, task, .. } = placed;
        let open_end = task.action.as_ref().and_then(|action| {
            let (prose, text) = (&plan.source.prose[action.body.clone()], &plan.source.text[action.body.clone()]);
            let (span, _) = phrases_in(prose, &OPEN_ENDED)
                .into_iter()
                .find(|(span, _)| !prose[..span.start].ends_with('/') && !is_spelled_out(&text[span.end..]))?;
            let (at, words) = (span.start, &text[span]);
            Some(
                placed
                    .hit_at(action.body.start + at, message!("milestone.open-ended", phrase = safe::one_line(words)))
                    .quoting(words),
            )
        });
        let only_globs =
            task.files.first().filter(|_| task.files.iter().all(|(path, _)| is_open_glob(path))).map(|(glob, line)| {
                let hit = placed.hit(message!("milestone.only-globs", glob = glob));
                Hit { subject: format!("{} files", task.id), place: plan.source.document.place(*line), ..hit }
                    .quoting(glob)
            });
        open_end.into_iter().chain(only_globs)
    })
}

/// `src/*.py` may be any number of files. `migrations/*_add_tags.php` is one, whose name a framework will choose.
fn is_open_glob(path: &str) -> bool {
    let stem = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
    path.contains("**") || stem == "*"
}

/// Whether a list or a name follows within a few words.
fn is_spelled_out(rest: &str) -> bool {
    let clause = rest[..rest.floor_char_boundary(30)].split(['.', ';', ',', '\n']).next().unwrap_or_default();
    clause.contains(':') || clause.starts_with(" to ") && clause.contains(['`', '/']) || clause.contains("(`")
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn a_second_job_is_a_warning_and_many_files_a_hint() {
        acting("Store tags And also send mail.").raises(&NON_ATOMIC, &["WARNING"]);
        acting("Store tags and\n  also send mail.").raises(&NON_ATOMIC, &["WARNING"]);
        acting("Tags and `notes` also sort.").raises(&NON_ATOMIC, &[]);
        acting("Print `and also`.").raises(&NON_ATOMIC, &[]);
        with_sibling("", "<files>a, b, c, d, e, f</files>")
            .raises(&NON_ATOMIC, &["INFO M001-S001-T0002 modifies 6 files"]);
        with_sibling("", "<files>a, b, c, d, e</files>").raises(&NON_ATOMIC, &[]);
    }

    #[test]
    fn an_open_end_is_fine_once_it_is_spelled_out() {
        acting("Fix titles, bodies, etc. Then: stop.").raises(&UNBOUNDED, &["\"etc\""]);
        acting("Fix notes and related fields: title, body. Be similar to `add_note`. Read /etc/hosts.")
            .raises(&UNBOUNDED, &[]);
        with_sibling("", "<files>src/**/*</files>").raises(&UNBOUNDED, &["src/**/*"]);
        with_sibling("", "<files>src/*.py</files>").raises(&UNBOUNDED, &["src/*.py"]);
        with_sibling("", "<files>migrations/*_add_tags.php</files>").raises(&UNBOUNDED, &[]);
        with_sibling("", "<files>src/a.py, gen/**</files>").raises(&UNBOUNDED, &[]);
    }
}

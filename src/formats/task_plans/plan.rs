//! A whole plan: `plan.json`, its tasks, and the wave that each runs in.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    discover::WAVES_FILE,
    task::{self, Damage, Said, Task},
};
use crate::{
    engine::Context,
    text::{Document, Place, json::Json},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wave {
    /// Waves run in the order of their ranks.
    pub rank: usize,
    pub name: String,
}

/// A wave as the plan lists it.
pub struct ListedWave {
    pub wave: Wave,
    /// Its number, id, name and label: a task may go by any of them.
    pub names: Vec<String>,
    pub tasks: Vec<Said>,
    pub document: Arc<Document>,
}

pub struct Plan {
    pub document: Arc<Document>,
    /// Null if `plan.json` is damaged or missing.
    pub json: Json,
    pub damage: Option<Damage>,
    pub tasks: Vec<Task>,
    pub listed_waves: Vec<ListedWave>,
    /// For each task, the index of the first listed wave that names it.
    pub listed_in: Vec<Option<usize>>,
    /// For each task.
    pub waves: Vec<Option<Wave>>,
    by_id: HashMap<String, usize>,
    /// The first listed wave to go by each name.
    by_wave_name: HashMap<String, usize>,
}

impl Plan {
    pub fn of(context: &Context) -> Arc<Self> {
        context.cached(Self::read)
    }

    fn read(context: &Context) -> Self {
        let document = context.main().clone();
        let (json, damage) =
            task::load(&document).map_or_else(|damage| (Json::null(), Some(damage)), |json| (json, None));
        let (wave_files, task_files): (Vec<_>, Vec<_>) =
            context.documents[1..].iter().partition(|it| it.path.name() == WAVES_FILE);
        let mut tasks: Vec<Task> =
            task_files.iter().map(|file| Task::new(file, file.path.stem(), task::load(file))).collect();
        let mut by_id: HashMap<String, usize> = HashMap::default();
        if tasks.is_empty() {
            tasks = inline_tasks(&document, &json);
        } else {
            take_criteria_from_plan(&mut tasks, &inline_tasks(&document, &json));
            // `TASK-IMPL-001.json` may hold `IMPL-001`, and be referred to by either.
            let stems = task_files.iter().map(|file| file.path.stem()).zip(0..);
            by_id.extend(
                stems.flat_map(|(stem, at)| [(stem.to_owned(), at), (stem.trim_start_matches("TASK-").to_owned(), at)]),
            );
        }
        by_id.extend(tasks.iter().enumerate().rev().map(|(at, task)| (task.id.clone(), at)));

        let mut listed_waves = read_waves(&document, json.get("waves"));
        if let Some(file) = wave_files.first().filter(|_| listed_waves.is_empty()) {
            let own = Json::of(file).unwrap_or_else(|_| Json::null());
            listed_waves = read_waves(file, own.find("waves").unwrap_or(&own));
        }
        let listed_in = vec![None; tasks.len()];
        let names = listed_waves.iter().enumerate().rev();
        let by_wave_name = names.flat_map(|(at, it)| it.names.iter().map(move |name| (name.clone(), at))).collect();
        let mut plan =
            Self { document, json, damage, tasks, listed_waves, listed_in, waves: Vec::new(), by_id, by_wave_name };
        plan.schedule();
        plan
    }

    fn schedule(&mut self) {
        for (index, listed) in self.listed_waves.iter().enumerate().rev() {
            for id in &listed.tasks {
                if let Some(at) = self.position(&id.text) {
                    self.listed_in[at] = Some(index);
                }
            }
        }
        let wave = |(task, listed): (&Task, &Option<usize>)| match listed {
            Some(index) => Some(self.listed_waves[*index].wave.clone()),
            None => self.wave_named(&task.own_wave()?.text),
        };
        self.waves = self.tasks.iter().zip(&self.listed_in).map(wave).collect();
    }

    pub fn wave_named(&self, name: &str) -> Option<Wave> {
        if !self.listed_waves.is_empty() {
            return self.by_wave_name.get(name).map(|&at| self.listed_waves[at].wave.clone());
        }
        let by_id = self.json.get("wave_ids").items().iter().position(|id| id.text() == Some(name));
        let by_number = || name.split(|c: char| !c.is_ascii_digit()).rfind(|digits| !digits.is_empty())?.parse().ok();
        Some(Wave { rank: by_id.or_else(by_number)?, name: name.to_owned() })
    }

    /// The index of the task that a reference means. A note may follow the id.
    pub fn position(&self, reference: &str) -> Option<usize> {
        let first_word = || self.by_id.get(reference.split([' ', ':', '(']).next()?);
        self.by_id.get(reference).or_else(first_word).copied()
    }

    /// The tasks that could be read.
    pub fn sound_tasks(&self) -> impl Iterator<Item = &Task> {
        self.tasks.iter().filter(|task| task.damage.is_none())
    }

    /// The whole plan is one Markdown string, and has no tasks to check.
    pub fn is_markdown(&self) -> bool {
        self.tasks.is_empty() && self.json.get("source_format").text() == Some("pi-markdown")
    }

    /// The older dialect, whose planner wrote no `read_first`.
    pub fn is_lite(&self) -> bool {
        self.document.path.contains(".lite-plan/")
            || self.tasks.iter().any(|task| task.json.find("cli_execution").is_some())
    }

    /// Where a finding on the plan as a whole stands: its list of tasks, or a task if `plan.json` cannot be read.
    pub fn place(&self) -> Place {
        match self.tasks.first().filter(|_| self.document.unreadable.is_some()) {
            Some(task) => task.document.place(1),
            None => self.document.place(self.json.first_of(&["task_ids", "tasks"]).line()),
        }
    }
}

fn inline_tasks(document: &Arc<Document>, plan: &Json) -> Vec<Task> {
    let own = plan.get("tasks");
    let in_waves = plan.get("waves").items().iter().flat_map(|wave| wave.get("tasks").items());
    let listed = own.items().iter().chain(in_waves.filter(|_| own.is_empty())).filter(|task| task.is_map());
    let numbered = listed.zip(1..).map(|(task, number)| (format!("TASK-{number:03}"), task));
    let keyed = own.entries().iter().filter(|(_, task)| task.is_map()).map(|(id, task)| (id.clone(), task));
    numbered.chain(keyed).map(|(name, task)| Task::new(document, &name, Ok(task.clone()))).collect()
}

/// A task's own file may only record its progress, while `plan.json` describes it.
fn take_criteria_from_plan(tasks: &mut [Task], described: &[Task]) {
    let by_id: HashMap<&str, &Task> = described.iter().map(|task| (&*task.id, task)).collect();
    for task in tasks.iter_mut().filter(|task| task.criteria.is_empty()) {
        // A line of `plan.json` means nothing in the task's own file.
        let line = task.field(task::ID[0]).line();
        let criteria = by_id.get(&*task.id).into_iter().flat_map(|it| &it.criteria);
        task.criteria = criteria.map(|it| Said { text: it.text.clone(), line }).collect();
    }
}

fn read_waves(document: &Arc<Document>, waves: &Json) -> Vec<ListedWave> {
    let keyed = waves.entries().iter().map(|(name, wave)| (Some(name.as_str()), wave));
    let read = |(rank, (key, wave)): (usize, (Option<&str>, &Json))| {
        let stated =
            ["wave", "wave_id", "id", "number", "name", "label"].into_iter().filter_map(|key| wave.get(key).text());
        let mut names: Vec<String> = key.into_iter().chain(stated).map(str::to_owned).collect();
        if !names.iter().any(|name| name.parse::<usize>().is_ok()) {
            names.push((rank + 1).to_string());
        }
        let members = if wave.is_map() { wave.first_of(&["tasks", "task_ids"]) } else { wave };
        let tasks = members.items().iter().filter_map(task::reference).collect();
        ListedWave { wave: Wave { rank, name: names[0].clone() }, names, tasks, document: document.clone() }
    };
    let all: Vec<_> = waves.items().iter().map(|wave| (None, wave)).chain(keyed).enumerate().map(read).collect();
    if all.iter().all(|listed| listed.tasks.is_empty()) { Vec::new() } else { all }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::context, review::Stage};

    fn ranks(files: &[(&str, &str)]) -> Vec<Option<usize>> {
        Plan::of(&context(Stage::Plan, files)).waves.iter().map(|wave| Some(wave.as_ref()?.rank)).collect()
    }

    #[test]
    fn waves_run_in_the_order_of_their_list() {
        let plan = r#"{"waves": [{"name": "late", "task_ids": ["B"]}, ["A"]],
                       "tasks": [{"id": "A"}, {"id": "B"}, {"id": "C", "wave": "late"}, {"id": "D"}]}"#;
        assert_eq!(ranks(&[("plan.json", plan)]), [Some(1), Some(0), Some(0), None]);
    }

    #[test]
    fn criteria_may_stand_in_the_plan_or_be_the_convergence_itself() {
        let plan = ("plan.json", r#"{"tasks": [{"id": "A", "criteria": ["it boils"]}]}"#);
        let files = [plan, (".task/A.json", r#"{"id": "A"}"#), (".task/B.json", r#"{"convergence": ["it stops"]}"#)];
        let plan = Plan::of(&context(Stage::Plan, &files));
        assert_eq!(Vec::from_iter(plan.tasks.iter().map(|task| &*task.criteria[0].text)), ["it boils", "it stops"]);
    }

    #[test]
    fn a_run_keeps_its_waves_in_a_file_or_in_its_tasks() {
        let tasks = [("outputs/tasks/A.json", r#"{"wave": "W7"}"#), ("outputs/tasks/B.json", r#"{"wave": 2}"#)];
        assert_eq!(ranks(&tasks), [Some(7), Some(2)]);
        let waves = ("outputs/waves.json", r#"{"waves": [{"id": "W1", "task_ids": ["A"]}, {"task_ids": ["B"]}]}"#);
        assert_eq!(ranks(&[tasks[0], tasks[1], waves]), [Some(0), Some(1)]);
    }
}

//! One task, read from the many shapes that planners give it.

use std::sync::Arc;

use crate::{
    model::FileAction,
    read::{identifiers, labels},
    text::{Document, Place, json::Json, words},
};

pub const ID: [&str; 2] = ["id", "task_id"];
const CRITERIA: [&str; 6] =
    ["criteria", "convergence_criteria", "acceptance_criteria", "acceptance", "success_criteria", "done_when"];
const STEPS: [&str; 5] = ["implementation", "implementation_outline", "implementation_steps", "steps", "changes"];
/// With what a list does to the files that do not say so themselves.
const FILE_LISTS: [(&str, Option<FileAction>); 8] = [
    ("files", None),
    ("files_to_create", Some(FileAction::Create)),
    ("files_to_modify", Some(FileAction::Modify)),
    ("files_to_delete", Some(FileAction::Delete)),
    ("files_modified", None),
    ("target_files", None),
    ("affected_files", None),
    ("modification_points", Some(FileAction::Modify)),
];

/// A piece of text and the line that it stands on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Said {
    pub text: String,
    pub line: usize,
}

impl Said {
    /// All the strings inside a value, as one.
    pub fn of(json: &Json) -> Option<Self> {
        let text = json.texts().map(|(_, text)| text).collect::<Vec<_>>().join(" ");
        (!text.is_empty()).then(|| Self { text, line: json.line() })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PlannedFile {
    pub path: String,
    /// `None` if the task does not say.
    pub action: Option<FileAction>,
    pub line: usize,
}

/// Why a file could not be used, and where.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Damage {
    pub reason: String,
    pub line: usize,
}

pub fn load(document: &Document) -> Result<Json, Damage> {
    if let Some(reason) = &document.unreadable {
        return Err(Damage { reason: reason.clone(), line: 1 });
    }
    match Json::of(document) {
        Ok(json) if json.is_map() => Ok(json),
        Ok(json) => Err(Damage { reason: "it is not a JSON object".into(), line: json.line() }),
        Err(error) => Err(Damage { reason: error.reason, line: error.line }),
    }
}

pub struct Task {
    pub id: String,
    pub document: Arc<Document>,
    /// Null for a damaged task, which then has nothing but its id.
    pub json: Json,
    pub damage: Option<Damage>,
    pub needs: Vec<Said>,
    pub criteria: Vec<Said>,
    pub files: Vec<PlannedFile>,
    pub read_first: Vec<Said>,
}

impl Task {
    /// `name` stands in for an id that the task lacks.
    pub fn new(document: &Arc<Document>, name: &str, loaded: Result<Json, Damage>) -> Self {
        let (json, damage) = loaded.map_or_else(|damage| (Json::null(), Some(damage)), |json| (json, None));

        let read = |entry: &Json| Some(Said { text: path_of(entry)?, line: entry.line() });
        Self {
            id: json.first_of(&ID).text().unwrap_or(name).to_owned(),
            document: document.clone(),
            damage,
            needs: needs(&json),
            criteria: criteria(&json),
            files: FILE_LISTS.iter().flat_map(|&(key, action)| files(json.get(key), action)).collect(),
            read_first: json.get("read_first").each().iter().filter_map(read).collect(),
            json,
        }
    }

    pub fn title(&self) -> &str {
        self.json.first_of(&["title", "name", "summary"]).text().unwrap_or_default()
    }

    pub fn description(&self) -> Option<Said> {
        Said::of(self.json.first_of(&["description", "problem"]))
    }

    /// A task of a run has no `action`; its description does that job.
    pub fn action(&self) -> Option<Said> {
        let is_of_run = self.json.find("_meta").is_some() || self.json.find("convergence_criteria").is_some();
        Said::of(self.json.get("action")).or_else(|| self.description().filter(|_| is_of_run))
    }

    pub fn steps(&self) -> impl Iterator<Item = &str> {
        self.json.first_of(&STEPS).texts().map(|(_, text)| text)
    }

    pub fn written(&self) -> impl Iterator<Item = &PlannedFile> {
        self.files.iter().filter(|file| file.action != Some(FileAction::Read))
    }

    /// The commands that test it.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        let json = &self.json;
        let lists = [json.get("test").get("commands"), json.first_of(&["verify", "verification"])];
        lists.into_iter().flat_map(Json::texts).map(|(_, text)| text)
    }

    /// The wave that the task itself names.
    pub fn own_wave(&self) -> Option<Said> {
        let stated = [self.json.first_of(&["wave", "wave_id"]), self.json.get("meta").get("wave")];
        stated.into_iter().find_map(Said::of)
    }

    pub fn place(&self) -> Place {
        match self.damage {
            Some(_) => self.document.span(crate::text::Lines::new(1, self.document.line_count().max(1))),
            None => self.document.span(self.json.lines),
        }
    }

    /// The line of a field, or of the task's id if it has no such field.
    pub fn field(&self, key: &str) -> Place {
        let found = [key, ID[0], ID[1]].into_iter().find_map(|key| self.json.find(key));
        self.document.place(found.unwrap_or(&self.json).line())
    }
}

/// `convergence` holds the list of criteria, or is that list.
fn criteria(task: &Json) -> Vec<Said> {
    let convergence = task.get("convergence");
    let lists =
        [if convergence.is_map() { convergence.get("criteria") } else { convergence }, task.first_of(&CRITERIA)];
    lists.into_iter().find(|list| !list.is_empty()).into_iter().flat_map(Json::each).filter_map(Said::of).collect()
}

/// A task's id, given bare or in an object.
pub fn reference(entry: &Json) -> Option<Said> {
    let id = entry.text().or_else(|| entry.first_of(&["id", "task_id", "task"]).text())?;
    Some(Said { text: id.to_owned(), line: entry.line() })
}

/// `dependencies` may as well list packages, so only what looks like an id counts there.
fn needs(task: &Json) -> Vec<Said> {
    let stated = task.first_of(&["depends_on", "deps"]);
    let loose = task.get("dependencies").each().iter().filter(|_| stated.is_empty()).filter_map(reference);
    let loose = loose.filter(|need| identifiers::leading(&need.text).is_some());
    let split = |need: Said| -> Vec<Said> {
        let parts: Vec<&str> = need.text.split(',').map(str::trim).collect();
        match parts.iter().all(|part| !part.is_empty() && !part.contains(' ')) {
            true => parts.into_iter().map(|id| Said { text: id.to_owned(), line: need.line }).collect(),
            false => vec![need],
        }
    };
    let all = stated.each().iter().filter_map(reference).chain(loose).flat_map(split);
    all.filter(|need| !labels::is_any(&need.text, &["none", "n/a", "-", "无"])).collect()
}

fn files(list: &Json, usual: Option<FileAction>) -> Vec<PlannedFile> {
    let file = |entry: &Json, usual: Option<FileAction>| {
        let action = entry.first_of(&["action", "operation"]).text().map(file_action).or(usual);
        Some(PlannedFile { path: path_of(entry)?, action, line: entry.line() })
    };
    // `{"create": [...], "modify": [...]}`
    if list.is_map() && path_of(list).is_none() {
        let groups = list.entries().iter().map(|(verb, group)| (Some(file_action(verb)), group.each()));
        return groups.flat_map(|(action, group)| group.iter().filter_map(move |entry| file(entry, action))).collect();
    }
    list.each().iter().filter_map(|entry| file(entry, usual)).collect()
}

fn file_action(verb: &str) -> FileAction {
    let verb = verb.to_lowercase();
    let starts = |stems: &[&str]| stems.iter().any(|stem| verb.starts_with(stem));
    if starts(&["creat", "new", "add", "generat", "writ", "restor", "新", "创建"]) {
        FileAction::Create
    } else if starts(&["delet", "remov", "删除"]) {
        FileAction::Delete
    } else if starts(&["read", "verif", "audit", "review", "check", "inspect", "refer", "analy", "run", "no", "keep"]) {
        FileAction::Read
    } else {
        FileAction::Modify
    }
}

/// Without a note, a line number or an anchor after it.
fn path_of(entry: &Json) -> Option<String> {
    let text = entry.text().or_else(|| entry.first_of(&["path", "file"]).text())?;
    let text = words::before_remark(text).split(['#', '（']).next().unwrap_or_default();
    let end = text.match_indices(':').map(|(at, _)| at).find(|&at| at > 1).unwrap_or(text.len());
    let path = text[..end].trim().trim_matches('`').replace('\\', "/");
    Some(path.trim_start_matches("./").to_owned()).filter(|path| !path.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn task(text: &str) -> Task {
        let document = Arc::new(Document::new("TASK-9.json".into(), text.into()));
        Task::new(&document, "TASK-9", load(&document))
    }

    #[test]
    fn drifted_names_and_shapes_are_read() {
        let task = task(
            r#"{"task_id": "IMPL-1", "deps": [{"id": "IMPL-0"}], "acceptance": "exit 0", "meta": {"wave": 2},
                "files": ["./a.py:12", {"file": "b.py", "operation": "AUDIT"}], "files_to_create": ["c.py"],
                "read_first": ["a.py (the handler)", {"path": "d.py", "reason": "types"}]}"#,
        );
        assert_eq!((&*task.id, &*task.needs[0].text, &*task.criteria[0].text), ("IMPL-1", "IMPL-0", "exit 0"));
        let written: Vec<_> = task.written().map(|file| (&*file.path, file.action)).collect();
        assert_eq!(written, [("a.py", None), ("c.py", Some(FileAction::Create))]);
        assert_eq!(task.read_first.iter().map(|entry| &*entry.text).collect::<Vec<_>>(), ["a.py", "d.py"]);
        assert_eq!(task.own_wave().unwrap().text, "2");
    }

    #[test]
    fn a_damaged_task_goes_by_its_file_name() {
        let task = task("{\n\"id\": \"X\",\n}");
        assert_eq!((&*task.id, task.damage.unwrap().line), ("TASK-9", 3));
    }
}

//! A plan's preview, as a unified diff and as JSON.

use serde_json::json;

use crate::{
    model::DiffLine,
    source::{Baseline, Change, FileDiff, Hunk, Preview},
    text::safe,
};

pub fn json(preview: &Preview) -> String {
    let change = |change: &Change| {
        json!({
            "line": change.block.line(),
            "path": change.path,
            "kind": change.kind().name(),
            "start": change.lines.map(|lines| lines.first),
            "end": change.lines.map(|lines| lines.last),
            "reason": change.reason(),
        })
    };
    let mut tasks = Vec::new();
    for task in &preview.tasks {
        // Only blocks are listed: a file that is moved or deleted has no fence.
        let changes: Vec<_> = task.changes.iter().filter(|it| it.block.lines.count() > 1).map(change).collect();
        tasks.push(json!({"id": task.task.id(), "line": task.task.place.line(), "changes": changes}));
    }
    safe::json(&json!({"version": 1, "tasks": tasks}))
}

/// Whatever is not part of a patch is a comment, so `patch -p1` reads the whole of it.
pub fn by_task(preview: &Preview, baseline: &Baseline) -> String {
    let mut lines = heading(preview, baseline);
    for task in &preview.tasks {
        lines.extend([String::new(), comment(&task.task.name())]);
        for change in &task.changes {
            match (&change.path, change.placed.is_ok()) {
                (Some(path), true) => {
                    lines.push(comment(&format!("line {}: {}", change.block.line(), change.reason())));
                    let is_new = change.kind() == crate::source::ChangeKind::Create;
                    lines.extend(patch(path, is_new, change.is_deletion(), &change.hunks));
                }
                _ => lines.extend(unplaced(change)),
            }
        }
        lines.extend(task.without_code.iter().map(|path| comment(&format!("{path}: the task gives no code for it"))));
    }
    finished(lines)
}

pub fn by_file(preview: &Preview, baseline: &Baseline) -> String {
    let mut lines = heading(preview, baseline);
    let size = |file: &FileDiff| {
        comment(&format!("{} +{} -{} ({})", file.path, file.added(), file.removed(), file.tasks.join(", ")))
    };
    lines.extend(preview.files.iter().map(size));
    for file in preview.files.iter().filter(|file| !file.hunks.is_empty()) {
        lines.extend(patch(&file.path, file.is_new, file.is_deleted, &file.hunks));
    }
    lines.extend(preview.changes().filter(|change| change.placed.is_err()).flat_map(unplaced));
    finished(lines)
}

fn heading(preview: &Preview, baseline: &Baseline) -> Vec<String> {
    [Some(preview.size()), baseline.remark()].iter().flatten().map(|text| comment(text)).collect()
}

fn comment(text: &str) -> String {
    format!("# {}", safe::one_line(text))
}

fn finished(lines: Vec<String>) -> String {
    safe::visible(&(lines.join("\n") + "\n")).into_owned()
}

fn signed(line: &DiffLine) -> String {
    match line {
        DiffLine::Kept(text) => format!(" {text}"),
        DiffLine::Added(text) => format!("+{text}"),
        DiffLine::Removed(text) => format!("-{text}"),
    }
}

fn unplaced(change: &Change) -> Vec<String> {
    let file = change.path.as_ref().map(|path| format!(", {path}")).unwrap_or_default();
    let code = change.hunks.iter().flat_map(|hunk| &hunk.lines).map(|line| format!("#? {}", &signed(line)[1..]));
    [comment(&format!("line {}{file}: {}", change.block.line(), change.reason()))].into_iter().chain(code).collect()
}

fn patch(path: &str, is_new: bool, is_deleted: bool, hunks: &[Hunk]) -> Vec<String> {
    let name = |side: &str, is_absent| {
        if is_absent { "/dev/null".to_owned() } else { format!("{side}/{}", safe::one_line(path)) }
    };
    let range = |first: usize, count: usize| format!("{},{count}", first - usize::from(count == 0));
    let mut lines = vec![format!("--- {}", name("a", is_new)), format!("+++ {}", name("b", is_deleted))];
    for hunk in hunks {
        lines.push(format!(
            "@@ -{} +{} @@",
            range(hunk.old_line, hunk.old_count()),
            range(hunk.new_line, hunk.new_count())
        ));
        lines.extend(hunk.lines.iter().map(signed));
    }
    lines
}

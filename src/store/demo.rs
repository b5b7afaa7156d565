//! Lays out the built-in demo project as a git repository. Each folder of `assets/demo` is one commit.

use std::{
    fs,
    path::Path,
    time::{Duration, SystemTime},
};

use git2::{IndexAddOption, Repository, RepositoryInitOptions, Signature, Time};
use include_dir::{Dir, File, include_dir};

use super::FileError;

static DEMO: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/demo");

/// Holds a commit's subject. A folder without it stays uncommitted.
const SUBJECT_FILE: &str = "COMMIT";
const CHAIN_FOLDER: &str = "docs/superpowers";
/// 2026-03-01, so that every copy has the same commits.
const FIRST_COMMIT: i64 = 1_772_355_600;

/// It is removed when it is dropped.
pub fn scratch_folder() -> Result<tempfile::TempDir, FileError> {
    let scratch = tempfile::Builder::new().prefix("specwalk-demo-").tempdir();
    scratch.map_err(|error| FileError::writing(std::env::temp_dir().display(), &error))
}

pub fn lay_out(root: &Path) -> Result<(), FileError> {
    if fs::read_dir(root).is_ok_and(|mut entries| entries.next().is_some()) || root.is_file() {
        return Err(FileError::new(root.display(), "it is not empty; name a new folder for the demo"));
    }
    write_history(root).map_err(|error| FileError::new(root.display(), format!("the demo cannot be written ({error})")))
}

fn write_history(root: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let repository = Repository::init_opts(root, RepositoryInitOptions::new().initial_head("main"))?;
    let mut steps: Vec<&Dir> = DEMO.dirs().collect();
    steps.sort_by_key(|step| step.path());
    for (number, step) in steps.iter().enumerate() {
        // Topics are listed by modification time: the chain's first, and of those the later steps first.
        let is_chains = step.contains(step.path().join(CHAIN_FOLDER));
        let hours_old = steps.len() * (1 + usize::from(!is_chains)) - number;
        let modified = SystemTime::now() - Duration::from_secs(3_600 * hours_old as u64);
        let mut subject = None;
        for file in files(step) {
            let relative = file.path().strip_prefix(step.path())?;
            if relative == Path::new(SUBJECT_FILE) {
                subject = file.contents_utf8();
                continue;
            }
            let path = root.join(relative);
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            fs::write(&path, file.contents())?;
            fs::File::options().write(true).open(&path)?.set_modified(modified)?;
        }
        if let Some(subject) = subject {
            commit(&repository, subject, FIRST_COMMIT + 3_600 * number as i64)?;
        }
    }
    Ok(())
}

fn files<'a>(folder: &'a Dir) -> Vec<&'a File<'a>> {
    folder.files().chain(folder.dirs().flat_map(files)).collect()
}

fn commit(repository: &Repository, subject: &str, seconds: i64) -> Result<(), git2::Error> {
    let mut index = repository.index()?;
    index.add_all(["*"], IndexAddOption::FORCE, None)?;
    index.write()?;
    let tree = repository.find_tree(index.write_tree()?)?;
    let author = Signature::new("demo", "demo@example.com", &Time::new(seconds, 0))?;
    let parent = repository.head().and_then(|head| head.peel_to_commit()).ok();
    repository.commit(Some("HEAD"), &author, &author, subject, &tree, &parent.iter().collect::<Vec<_>>())?;
    Ok(())
}

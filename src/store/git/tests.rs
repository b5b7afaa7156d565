//! Real repositories, read through both backends.

use std::{fs, process};

use super::*;
use crate::model::{Changes, DiffLine};

const PLAN: &str = "docs/superpowers/plans/loans.md";
const WORK: [&str; 5] =
    ["Deleted src/gone.py", "Modified src/kept.py", "Added src/moved.py", "Added src/new.py", "Added src/ø x.py"];

struct Scratch {
    root: PathBuf,
    folder: Arc<tempfile::TempDir>,
}

impl Scratch {
    fn new(options: &str) -> Self {
        let folder = Arc::new(tempfile::tempdir().unwrap());
        let top = Self { root: folder.path().to_owned(), folder };
        top.git(&format!("init -q -b main {options} repo"));
        top.beside("repo")
    }

    fn beside(&self, path: &str) -> Self {
        let root = self.folder.path().join(path);
        fs::create_dir_all(&root).unwrap();
        Self { root, folder: self.folder.clone() }
    }

    fn git(&self, words: &str) -> &Self {
        let mut git = process::Command::new("git");
        git.current_dir(&self.root).envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")]);
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        let output = git.args(["-c", "user.name=t", "-c", "user.email=t@example.com"]);
        let output = output.args(shlex::split(words).unwrap()).output().unwrap();
        assert!(output.status.success(), "git {words}: {}", String::from_utf8_lossy(&output.stderr));
        self
    }

    fn write(&self, path: &str, text: &str) -> &Self {
        fs::create_dir_all(self.root.join(path).parent().unwrap()).unwrap();
        fs::write(self.root.join(path), text).unwrap();
        self
    }

    fn commit(&self, subject: &str) -> &Self {
        self.git("add -A .").git(&format!("commit -q -m '{subject}'"))
    }

    fn with_plan(self) -> Self {
        self.write("src/kept.py", "a\nb\n").write("src/gone.py", "gone\n").write("lib/far.py", "far\n").commit("start");
        self.write(PLAN, "first\n").commit("plan");
        self
    }

    /// Leaves the changes of [`WORK`], the last of them untracked.
    fn with_work(self) -> Self {
        self.write("src/kept.py", "a\nc\n").write("src/new.py", "new\n").commit("one");
        self.git("mv src/gone.py src/moved.py").commit("two").write("src/ø x.py", "x\n");
        self
    }

    fn clone_with(&self, options: &str) -> Self {
        self.git("config uploadpack.allowFilter true");
        self.git(&format!("clone -q {options} 'file://{}' ../clone", self.root.display()));
        let clone = self.beside("clone");
        clone.write("src/ø x.py", "x\n");
        clone
    }

    /// The repository as `open` reads it, and through the command whatever its kind.
    fn histories(&self) -> [Box<dyn History>; 2] {
        let top = self.root.ancestors().find(|folder| folder.join(".git").exists()).unwrap().to_owned();
        let forced = Repository { root: self.root.clone(), top, ..Repository::default() };
        forced.backend.get_or_init(|| Ok(Arc::new(Command::open(&self.root, forced.prefix())?)));
        [open(&self.root).unwrap(), Box::new(forced)]
    }

    /// Asks both, which must agree.
    fn ask<T: PartialEq + std::fmt::Debug>(&self, question: impl Fn(&dyn History) -> T) -> T {
        let [chosen, forced] = self.histories().map(|history| question(&*history));
        assert_eq!(chosen, forced);
        chosen
    }

    fn changes_for(&self, plan: &str) -> Changes {
        self.ask(|history| {
            let base = history.added_in(&plan.into()).or_else(|| history.resolve("HEAD").ok());
            let id = base.as_ref().map(|base| &*base.id);
            let timeline = history.timeline(&plan.into(), None, None).unwrap();
            let later = timeline.steps.iter().zip(timeline.reached_from(id)).filter(|(_, is_before)| !is_before);
            let steps = later.map(|(step, _)| step.clone()).collect();
            Changes { files: history.files_between(id, None).unwrap(), steps, base, ..Changes::default() }
        })
    }

    fn hunks(&self, path: &str) -> Answer<Vec<Hunk>> {
        let changes = self.changes_for(PLAN);
        self.ask(|history| history.hunks(changes.file(path).unwrap()))
    }

    #[track_caller]
    fn shows_the_work(&self) {
        let changes = self.changes_for(PLAN);
        assert_eq!(files(&changes.files), WORK);
        assert_eq!(subjects(&changes), ["one", "two"]);
        assert_eq!(changes.steps.iter().map(|step| step.files.len()).collect::<Vec<_>>(), [2, 2, 1]);
        assert_eq!(changes.base.unwrap().subject, "plan");
    }
}

fn files(files: &[ChangedFile]) -> Vec<String> {
    files.iter().map(|file| format!("{:?} {}", file.change(), file.path)).collect()
}

fn subjects(changes: &Changes) -> Vec<&str> {
    changes.commits().map(|commit| commit.subject.as_str()).collect()
}

#[test]
fn the_base_is_the_commit_that_added_the_plan() {
    let repo = Scratch::new("").with_plan().with_work();
    repo.shows_the_work();
    assert!(Library::open(&repo.root, FilePath::default()).is_some());
    let lines = vec![DiffLine::Kept("a".into()), DiffLine::Removed("b".into()), DiffLine::Added("c".into())];
    assert_eq!(repo.hunks("src/kept.py").unwrap(), [Hunk { line: 1, lines }]);
    assert_eq!(repo.hunks("src/ø x.py").unwrap()[0].lines, [DiffLine::Added("x".into())]);
    assert_eq!(repo.hunks("src/gone.py").unwrap()[0].lines, [DiffLine::Removed("gone".into())]);
    assert_eq!(repo.write("src/kept.py", "\0\0").hunks("src/kept.py").unwrap(), []);
    assert_eq!(repo.changes_for("docs/superpowers/plans/uncommitted.md").base.unwrap().subject, "two");
}

#[test]
fn a_range_has_two_ends_and_a_bad_one_is_named() {
    let repo = Scratch::new("").with_plan().with_work();
    repo.git("tag -a -m tag v1 HEAD~2");
    let [since, until] = ["v1", "HEAD~1"].map(|revision| repo.ask(|history| history.resolve(revision).unwrap()).id);
    let changed = repo.ask(|history| history.files_between(Some(&since), Some(&until)).unwrap());
    assert_eq!(files(&changed), ["Modified src/kept.py", "Added src/new.py"]);
    assert_eq!(repo.ask(|history| history.hunks(&changed[1]).unwrap().len()), 1);
    for bad in ["nowhere", "--output=x", "-", "", "HEAD:src", "HEAD~1..HEAD", "^HEAD"] {
        let answer = repo.ask(|history| history.resolve(bad));
        assert_eq!(answer, Err(HistoryError::UnknownRevision(bad.into())));
    }
}

#[test]
fn a_change_that_was_taken_back_is_none() {
    let repo = Scratch::new("").with_plan();
    repo.write("lib/far.py", "committed\n").commit("try").write("lib/far.py", "far\n");
    repo.write("src/kept.py", "staged\n").write("src/brief.py", "x\n").git("add src").write("src/kept.py", "a\nb\n");
    fs::remove_file(repo.root.join("src/brief.py")).unwrap();
    repo.git("rm -q --cached src/gone.py");
    assert_eq!(repo.changes_for(PLAN).files, []);
}

#[test]
fn without_a_commit_every_file_is_new_and_without_git_there_is_no_history() {
    let repo = Scratch::new("");
    repo.write("a.py", "a\n").git("add a.py").write("b.py", "b\n");
    let changes = repo.changes_for(PLAN);
    assert_eq!((files(&changes.files), changes.base), (vec!["Added a.py".to_owned(), "Added b.py".to_owned()], None));
    assert_eq!(repo.hunks("a.py").unwrap().len(), 1);
    assert_eq!(
        repo.ask(|history| (history.last_changed(&"a.py".into()), history.existed_when_added(&PLAN.into(), "a.py"))),
        (None, None)
    );
    assert_eq!(open(&repo.beside("plain").root).err(), Some(HistoryError::NoRepository));
}

#[test]
fn a_project_below_the_top_sees_only_its_own_files() {
    let top = Scratch::new("");
    let project = top.beside("repo/apps/shelf").with_plan().with_work();
    top.write("apps/shelf-two/a.py", "a\n").write(".gitignore", "*.log\n");
    project.shows_the_work();
    assert_eq!(project.hunks("src/kept.py").unwrap().len(), 1);
    let known = |history: &dyn History| history.existed_when_added(&PLAN.into(), "src/gone.py");
    assert_eq!(project.ask(|history| (history.is_ignored("run.log"), known(history))), (true, Some(true)));
}

#[test]
fn a_linked_worktree_has_its_own_head() {
    let repo = Scratch::new("").with_plan();
    repo.git("worktree add -q ../linked");
    repo.beside("linked").with_work().shows_the_work();
    assert_eq!(repo.changes_for(PLAN).files, []);
}

#[test]
fn a_shallow_clone_starts_where_its_history_does() {
    let clone = Scratch::new("").with_plan().with_work().clone_with("--depth 3");
    clone.shows_the_work();
    let base = clone.changes_for(PLAN).base.unwrap();
    assert!(clone.ask(|history| history.is_cut_off(&base)));
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_not_deleted() {
    for index in ["--no-sparse-index", "--sparse-index"] {
        let repo = Scratch::new("").with_plan().with_work();
        repo.git(&format!("sparse-checkout set {index} docs src"));
        assert!(!repo.root.join("lib").exists());
        repo.shows_the_work();
    }
}

#[test]
fn a_blobless_clone_is_compared_without_fetching() {
    let clone = Scratch::new("").with_plan().with_work().clone_with("--filter=blob:none");
    let packs = || fs::read_dir(clone.root.join(".git/objects/pack")).unwrap().count();
    let before = packs();
    clone.shows_the_work();
    assert!(clone.hunks("src/kept.py").is_err());
    assert_eq!(packs(), before);
}

#[test]
fn other_kinds_of_storage_are_read_too() {
    for options in ["--object-format=sha256", "--ref-format=reftable"] {
        // An older git makes neither.
        let probe = tempfile::tempdir().unwrap();
        let made = process::Command::new("git").args(["init", "-q", options]).arg(probe.path()).output().unwrap();
        if made.status.success() {
            let repo = Scratch::new(options).with_plan().with_work();
            repo.git("config user.name tester").shows_the_work();
            assert_eq!(repo.ask(|history| history.user_name()).unwrap(), "tester");
        }
    }
    Scratch::new("").with_plan().with_work().git("update-index --split-index").shows_the_work();
}

#[cfg(unix)]
#[test]
fn a_clean_filter_counts_and_no_other_program_runs() {
    let repo = Scratch::new("");
    repo.git("config filter.lower.clean 'tr A-Z a-z'").write(".gitattributes", "*.py filter=lower diff=own\n");
    let repo = repo.with_plan().with_work();
    for setting in ["core.fsmonitor", "diff.external", "diff.own.textconv", "diff.own.command"] {
        repo.git(&format!("config {setting} 'touch ran;:'"));
    }
    repo.write("lib/far.py", "FAR\n").shows_the_work();
    assert_eq!(repo.hunks("src/kept.py").unwrap().len(), 1);
    assert!(!repo.root.join("ran").exists());
}

#[test]
fn a_renamed_or_archived_plan_keeps_its_base() {
    let (renamed, archived) =
        ("docs/superpowers/plans/lending.md", "openspec/changes/archive/2026-01-05-holds/tasks.md");
    let repo = Scratch::new("").with_plan();
    repo.write("openspec/changes/holds/tasks.md", "- [ ] 1.1\n").commit("propose");
    repo.git(&format!("mv {PLAN} {renamed}")).commit("rename");
    repo.git("rm -q openspec/changes/holds/tasks.md").write(archived, "- [x] 1.1\n");
    assert_eq!(repo.changes_for(archived).base.unwrap().subject, "propose");
    assert_eq!(repo.commit("archive").changes_for(archived).base.unwrap().subject, "propose");
    assert_eq!(repo.changes_for(renamed).base.unwrap().subject, "plan");
}

#[test]
fn a_plan_from_a_merged_branch_is_found_and_a_branch_knows_its_fork() {
    let repo = Scratch::new("");
    repo.write("a", "a").commit("start").git("checkout -q -b side").write(PLAN, "plan").commit("plan");
    repo.write("b", "b").commit("side").git("checkout -q main").write("c", "c").commit("main");
    assert_eq!(repo.ask(|history| history.changed_since("side").unwrap()), ["c".into()]);
    let changes = repo.git("merge -q -m merge side").changes_for(PLAN);
    assert_eq!(subjects(&changes), ["main", "side", "merge"]);
    let timeline = repo.histories()[0].timeline(&PLAN.into(), None, None).unwrap();
    let merged_in = (0..timeline.steps.len()).filter(|&at| timeline.is_merged_in(at));
    assert_eq!(merged_in.map(|at| timeline.steps[at].subject()).collect::<Vec<_>>(), ["plan", "side"]);
}

#[test]
fn earlier_versions_and_ignored_paths_are_found() {
    let repo = Scratch::new("").with_plan();
    repo.write(PLAN, "second\n").write(".gitignore", "dist/\nfar.py\n").commit("edit");
    repo.write(PLAN, "staged\n").git("add docs").write(PLAN, "on disk\n");
    for (text, is_known) in [("first\n", true), ("staged\n", true), ("on disk\n", false)] {
        let find = |history: &dyn History| history.find_version(&PLAN.into(), &|it| it.text() == text).is_some();
        assert_eq!(repo.ask(find), is_known, "{text}");
    }
    let paths = ["dist/a.js", "dist/", "lib/far.py", "src/kept.py", "../dist/a", ":(top)x", "a\0b"];
    let ignored = repo.ask(|history| paths.map(|path| history.is_ignored(path)));
    assert_eq!(ignored, [true, true, false, false, false, false, false]);
}

#[test]
fn the_commit_that_added_a_plan_gives_its_files() {
    use crate::engine::{PathKind, Unshown};
    let scratch = Scratch::new("").with_plan().with_work();
    for history in scratch.histories() {
        let (commit, tree) = history.tree_at(&history.added_in(&PLAN.into()).unwrap().id).unwrap();
        assert_eq!(commit.subject, "plan");
        assert_eq!(tree.files(), [PLAN, "lib/far.py", "src/gone.py", "src/kept.py"].map(FilePath::from));
        assert_eq!(tree.bytes(&"src/kept.py".into()), Ok(b"a\nb\n".to_vec()));
        assert_eq!(tree.bytes(&"src/new.py".into()), Err(Unshown::Missing));
        assert_eq!((tree.kind(&"src".into()), tree.kind(&"sr".into())), (Some(PathKind::Folder), None));
    }
}

#[test]
fn a_long_history_is_read_only_as_far_as_a_plan_needs() {
    let repo = Scratch::new("");
    let commit = |number: usize| {
        let path = match number {
            1 => "docs/old.md".to_owned(),
            2_990 => PLAN.to_owned(),
            _ => format!("src/{}.py", number % 7),
        };
        let text = format!("data <<END\n{number}\nEND\n");
        format!("commit refs/heads/main\ncommitter t <t@example.com> {number} +0000\n{text}M 644 inline {path}\n{text}")
    };
    let stream = repo.folder.path().join("stream");
    fs::write(&stream, (0..3_000).map(commit).collect::<String>()).unwrap();
    let mut import = process::Command::new("git");
    import.current_dir(&repo.root).env_remove("GIT_DIR").args(["fast-import", "--quiet"]);
    assert!(import.stdin(fs::File::open(stream).unwrap()).status().unwrap().success());
    repo.git("reset -q --hard");
    for history in repo.histories() {
        assert!(history.timeline(&PLAN.into(), None, None).unwrap().steps.len() < 1_000);
        assert_eq!([PLAN, "docs/old.md"].map(|path| history.last_changed(&path.into())), [Some(2_990), Some(1)]);
        let whole = history.timeline(&PLAN.into(), None, None).unwrap();
        assert!(
            whole.steps[..3_000].iter().zip(0..).all(|(step, number)| step.time == number && step.files.len() == 1)
        );
    }
}

#[test]
fn a_nested_ignore_file_lets_a_file_back_in() {
    let repo = Scratch::new("").with_plan();
    repo.write(".gitignore", "*.json\n").write("cfg/.gitignore", "!app.json\n").write("cfg/app.json", "1\n");
    repo.write("cfg/other.json", "1\n");
    assert!(repo.changes_for(PLAN).file("cfg/app.json").is_some());
    repo.git("add .gitignore cfg/.gitignore").git("commit -q -m rules");
    let changes = repo.changes_for(PLAN);
    assert!(changes.file("cfg/app.json").is_some() && changes.file("cfg/other.json").is_none());
    assert_eq!(repo.ask(|history| ["cfg/app.json", "cfg/other.json"].map(|it| history.is_ignored(it))), [false, true]);
}

#[test]
fn the_files_of_a_submodule_count_as_the_projects_own() {
    let repo = Scratch::new("");
    repo.beside("library").git("init -q").write("x.c", "int x;\n").write("y.c", "int y;\n").commit("start");
    repo.git("-c protocol.file.allow=always submodule add -q ../library vendor");
    let (repo, inner) = (repo.beside("repo").with_plan(), repo.beside("repo/vendor"));
    inner.write("x.c", "int x = 2;\n").commit("count");
    assert_eq!(files(&repo.changes_for(PLAN).files), ["Modified vendor/x.c"]);
    repo.commit("take it");
    inner.write("y.c", "int y = 3;\n");
    assert_eq!(files(&repo.changes_for(PLAN).files), ["Modified vendor/x.c", "Modified vendor/y.c"]);
    assert_eq!(repo.hunks("vendor/x.c").unwrap()[0].lines[1], DiffLine::Added("int x = 2;".into()));
    assert_eq!(repo.hunks("vendor/y.c").unwrap()[0].lines[1], DiffLine::Added("int y = 3;".into()));
}

//! Compares each command with what the project has: tools, scripts, files, and what its plan adds.

use foldhash::{HashMap, HashSet};

use super::{
    lexer::{self, Step, Word},
    wrappers::{self, Inner},
};
use crate::{
    engine::Context,
    text::{FilePath, Message, Words, json::Json, limits::NESTING_DEPTH, words},
};

const NPM_COMMANDS: &str = "install ci test audit update outdated i t ls list pack view why add dlx dedupe \
    explain version publish config root bin";
const COMPOSER_COMMANDS: &str = "install update require remove dump-autoload dumpautoload show why depends why-not \
    audit check-platform-reqs create-project init self-update about archive browse clear-cache clearcache config \
    diagnose exec fund global home licenses list outdated prohibits reinstall search status suggests validate";
const FOLDER_OPTIONS: [&str; 6] = ["--prefix", "-C", "--dir", "--cwd", "-d", "--working-dir"];
const WORKSPACE_OPTIONS: [&str; 9] =
    ["--filter", "-F", "-w", "--workspace", "--workspaces", "-r", "--recursive", "workspace", "workspaces"];
static GENERATED: Words = Words::named("generated-folders");
static PROGRAM_FOLDERS: Words = Words::named("program-folders");

static KNOWN: Words = Words::named("common-commands");

/// The files that will have been written when a task is verified, each with the text of the tasks that write it.
pub type Planned<'a> = HashMap<FilePath, Vec<&'a str>>;

pub struct Toolbox<'a> {
    context: &'a Context,
    root: FilePath,
    allowed: HashSet<String>,
    manifests: HashMap<FilePath, Option<Json>>,
    pub planned: Planned<'a>,
}

/// A command that cannot run, and its line in the script, counted from 0.
#[derive(Debug)]
pub struct Unknown {
    pub command: String,
    pub line: usize,
    pub why: Message,
}

/// Where a command runs. `None` where that cannot be told.
type Folder = Option<FilePath>;

#[derive(Default)]
struct Run {
    /// The functions that it defines, and the programs that it compiles with `-o`.
    own_commands: HashSet<String>,
    unknown: Vec<Unknown>,
    line: usize,
    depth: usize,
}

impl Run {
    fn report(&mut self, id: &'static str, command: &str) {
        self.unknown.push(Unknown {
            command: command.to_owned(),
            line: self.line,
            why: message!(id, command = command),
        });
    }
}

impl<'a> Toolbox<'a> {
    /// `home` is the `.nubos-pilot` folder.
    pub fn new(context: &'a Context, home: &FilePath) -> Self {
        let config =
            context.document(&home.join("config.json")).and_then(|it| Json::of(&it).ok()).unwrap_or_else(Json::null);
        let allowed =
            config.get("plan_lint").get("verify_allow_commands").texts().map(|(_, name)| name.to_owned()).collect();
        Self { context, root: home.folder(), allowed, manifests: HashMap::default(), planned: Planned::default() }
    }

    pub fn unknown_in(&mut self, script: &str) -> Vec<Unknown> {
        let mut run = Run::default();
        self.script(script, Some(self.root.clone()), &mut run);
        run.unknown
    }

    fn script(&mut self, script: &str, mut folder: Folder, run: &mut Run) {
        let (mut outer, mut pushed, first_line) = (Vec::new(), Vec::new(), run.line);
        for step in lexer::steps(script) {
            match step {
                Step::Enter => outer.push(folder.clone()),
                Step::Leave => folder = outer.pop().flatten(),
                Step::Define(name) => _ = run.own_commands.insert(name),
                Step::Unclosed(mark, line) => {
                    run.line = first_line + line;
                    run.report("milestone.verify.unclosed", &mark.to_string());
                }
                Step::Run(words, _) if words[0].text == "cd" => folder = self.entered(&folder, words.get(1)),
                Step::Run(words, _) if words[0].text == "pushd" => {
                    let inner = self.entered(&folder, words.get(1));
                    pushed.push(std::mem::replace(&mut folder, inner));
                }
                Step::Run(words, _) if words[0].text == "popd" => folder = pushed.pop().flatten(),
                Step::Run(words, line) => {
                    run.line = first_line + line;
                    self.command(&words, &folder, run);
                    let outputs = words.windows(2).filter(|pair| pair[0].text == "-o");
                    run.own_commands.extend(outputs.map(|pair| pair[1].text.trim_start_matches("./").to_owned()));
                }
            }
        }
    }

    fn entered(&self, folder: &Folder, target: Option<&Word>) -> Folder {
        let inner = folder.as_ref()?.resolve(&target.filter(|word| !word.expands)?.text)?;
        (inner.is_empty() || self.context.project.exists(&inner)).then_some(inner)
    }

    fn command(&mut self, words: &[Word], folder: &Folder, run: &mut Run) {
        let Some((program, arguments)) = words.split_first() else { return };
        let is_declared =
            self.allowed.contains(&program.text) || run.own_commands.contains(program.text.trim_start_matches("./"));
        if program.expands || program.text == "{}" || is_declared || run.depth >= NESTING_DEPTH {
            return;
        }
        let name = if program.text.starts_with('/') {
            program.text.rsplit('/').next().unwrap_or_default()
        } else {
            &program.text
        };
        run.depth += 1;
        match (wrappers::inner(name, arguments), name) {
            (Some(Inner::Commands(commands)), _) => commands.iter().for_each(|inner| self.command(inner, folder, run)),
            (Some(Inner::InContainer(inner)), _) => self.command(inner, &None, run),
            (Some(Inner::Script(script)), _) => self.script(&script.text, folder.clone(), run),
            (None, "node") => self.node(arguments, folder, run),
            (None, "npm" | "pnpm" | "yarn" | "composer") => self.package_script(name, arguments, folder, run),
            (None, _) if KNOWN.contains(&name) || self.allowed.contains(name) => {}
            (None, _) if !program.text.contains('/') => run.report("milestone.verify.unknown", name),
            (None, _) => {
                if !is_under(name, &PROGRAM_FOLDERS) && self.lacks(folder, &program.text) {
                    run.report("milestone.verify.no-file", &program.text);
                }
            }
        }
        run.depth -= 1;
    }

    /// Whether the file is known to be neither there nor planned.
    fn lacks(&self, folder: &Folder, path: &str) -> bool {
        let is_there = |path: FilePath| self.planned.contains_key(&path) || self.context.project.exists(&path);
        let can_tell = !path.contains('*') && !path.starts_with('~') && !is_under(path, &GENERATED);
        folder.as_ref().is_some_and(|folder| can_tell && !folder.resolve(path).is_some_and(is_there))
    }

    fn node(&self, arguments: &[Word], folder: &Folder, run: &mut Run) {
        let takes_value =
            |option: &str| ["-e", "-p", "--eval", "--print", "-r", "--require", "--import"].contains(&option);
        let Some((file, rest)) = wrappers::after_options(arguments, takes_value).split_first() else { return };
        if file.text.ends_with("np-tools.cjs") {
            let verb = rest.first().filter(|verb| !verb.expands && !verb.text.starts_with('-'));
            if let Some(verb) = verb.filter(|verb| self.lacks_verb(&file.text, &verb.text)) {
                run.report("milestone.verify.no-verb", &verb.text);
            }
        } else if [".js", ".cjs", ".mjs"].iter().any(|end| file.text.ends_with(end))
            && !file.expands
            && self.lacks(folder, &file.text)
        {
            run.report("milestone.verify.no-file", &file.text);
        }
    }

    /// Only a project that has the register of verbs can tell.
    fn lacks_verb(&self, tool: &str, verb: &str) -> bool {
        let beside = self.root.resolve(tool).map(|tool| tool.folder());
        let places = [Some(self.root.join("bin")), beside.as_ref().map(|it| it.join("bin")), beside];
        let register =
            places.into_iter().flatten().find_map(|it| self.context.document(&it.join("np-tools/_commands.cjs")));
        register.is_some_and(|register| {
            let mut names =
                register.text().split("name:").skip(1).filter_map(|rest| rest.split(['\'', '"', '`']).nth(1));
            !names.any(|name| name == verb) && !self.is_planned_in(&register.path, verb)
        })
    }

    fn is_planned_in(&self, path: &FilePath, name: &str) -> bool {
        self.planned.get(path).is_some_and(|tasks| tasks.iter().any(|text| words::find_word(text, name).is_some()))
    }

    fn package_script(&mut self, tool: &str, arguments: &[Word], folder: &Folder, run: &mut Run) {
        let own = arguments.split(|word| word.text == "--").next().unwrap_or_default();
        let mut folder = folder.clone();
        let mut operands = Vec::new();
        let mut words = own.iter();
        while let Some(word) = words.next() {
            // Past the script's name, only npm still reads options for itself.
            let (option, value) =
                word.text.split_once('=').map_or((&*word.text, None), |(option, value)| (option, Some(value)));
            if WORKSPACE_OPTIONS.contains(&option) || option == "--if-present" || word.expands {
                return;
            } else if FOLDER_OPTIONS.contains(&option) {
                let given = value.map(|text| Word { text: text.to_owned(), expands: false });
                folder = self.entered(&folder, given.as_ref().or_else(|| words.next()));
            } else if !option.starts_with('-') {
                operands.push(&*word.text);
                if tool != "npm" && !["run", "run-script", "exec"].contains(&option) {
                    break;
                }
            }
        }
        let (file, built_in) =
            if tool == "composer" { ("composer.json", COMPOSER_COMMANDS) } else { ("package.json", NPM_COMMANDS) };
        let (name, may_be_program) = match operands[..] {
            [first, ..] if built_in.split_whitespace().any(|command| command == first) => return,
            [] | ["run" | "run-script" | "exec"] => return,
            ["exec", name, ..] => (name, true),
            ["run" | "run-script", name, ..] => (name, tool == "yarn"),
            [name, ..] => (name, matches!(tool, "pnpm" | "yarn")),
        };
        let Some(folder) = folder else { return };
        let is_program = may_be_program && (KNOWN.contains(&name) || self.allowed.contains(name));
        if !is_program && !self.declares(&folder, file, name, may_be_program) {
            run.report(
                "milestone.verify.no-script",
                &format!("{tool} {}", operands[..operands.len().min(2)].join(" ")),
            );
        }
    }

    /// Whether the nearest manifest at or above the folder has the script, or will have it.
    fn declares(&mut self, folder: &FilePath, file: &str, name: &str, may_be_program: bool) -> bool {
        let upwards =
            std::iter::successors(Some(folder.clone()), |it| (*it != self.root && !it.is_empty()).then(|| it.folder()));
        let mut paths = upwards.map(|folder| folder.join(file));
        let Some(path) = paths.find(|path| self.planned.contains_key(path) || self.context.project.exists(path)) else {
            return false;
        };
        if self.is_planned_in(&path, name)
            || may_be_program && self.context.project.exists(&folder.join("node_modules/.bin").join(name))
        {
            return true;
        }
        let read = || Json::of(&*self.context.document(&path)?).ok();
        // Nothing can be said against a manifest that is yet to be written.
        let Some(manifest) = self.manifests.entry(path.clone()).or_insert_with(read) else { return true };
        let packages = ["dependencies", "devDependencies"].into_iter().flat_map(|key| manifest.get(key).entries());
        manifest.get("scripts").find(name).is_some()
            || may_be_program && packages.into_iter().any(|(package, _)| package.rsplit('/').next() == Some(name))
    }
}

fn is_under(path: &str, folders: &[&str]) -> bool {
    folders.iter().any(|folder| path.trim_start_matches("./").starts_with(folder))
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::clean, *};

    fn unknown(script: &str) -> String {
        let context = clean()
            .with("package.json", r#"{"scripts": {"lint": ""}, "devDependencies": {"knip": "1"}}"#)
            .with("web/package.json", r#"{"scripts": {"e2e": ""}}"#)
            .with("composer.json", r#"{"scripts": {"stan": ""}}"#)
            .with("bin/np-tools/_commands.cjs", "[{ name: 'plan-lint' }]")
            .with("tools/run.js", "")
            .with(".nubos-pilot/config.json", r#"{"plan_lint": {"verify_allow_commands": ["hurl"]}}"#)
            .context();
        let found = Toolbox::new(&context, &".nubos-pilot".into()).unknown_in(script);
        found.into_iter().map(|unknown| unknown.command).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn what_the_project_can_run_passes() {
        for script in [
            "pnpm vitest run && pnpm exec tsc -d && yarn knip && npm run lint -- --fix && npm test && npm --version",
            "cd web && npm run e2e",
            "(cd web && npm run e2e) && npm run lint && npm --prefix web run e2e && pnpm --filter x anything",
            "pushd web && npm run e2e && popd && npm run lint",
            "source .venv/bin/activate; trap 'echo done' EXIT; .venv/bin/pytest",
            "tsc && node dist/cli.js && cargo build && ./target/debug/notes && go build -o notes . && ./notes",
            "cd not-yet && ./run.sh && npm run anything",
            "composer stan && composer validate && vendor/bin/pest && ./tools/run.js && node --test tools/run.js",
            "node .nubos-pilot/bin/np-tools.cjs plan-lint && hurl a.hurl && $RUNNER x && command -v nope",
            "docker compose -f a.yml exec -T -e A=1 app ./artisan test && docker run --rm -v a:b image --help",
            "timeout -k 1 60 env A=1 nice -n 5 /usr/bin/make; check() { true; }; check",
        ] {
            assert_eq!(unknown(script), "", "{script}");
        }
    }

    #[test]
    fn an_unknown_command_is_found_wherever_it_hides() {
        for (script, expected) in [
            ("true && nope | grep x", "nope"),
            ("test -n \"$(nope)\"", "nope"),
            ("timeout 5 env A=1 nope", "nope"),
            ("ls | xargs -n 1 nope", "nope"),
            ("find . -exec nope {} \\; -exec cat {} +", "nope"),
            ("bash -ec 'true; nope'", "nope"),
            ("docker exec -it -u root app nope", "nope"),
            ("npm run e2e; cd web; npm run lint", "npm run e2e, npm run lint"),
            ("pushd web; popd; npm run e2e", "npm run e2e"),
            ("npm vitest; pnpm nope; composer run nope", "npm vitest, pnpm nope, composer run nope"),
            ("node tools/gone.js; ./gone.sh; node np-tools.cjs nope", "tools/gone.js, ./gone.sh, nope"),
        ] {
            assert_eq!(unknown(script), expected, "{script}");
        }
    }
}

//! Makes a project of chain documents that is the size and shape of a real one.

use std::{fmt::Write, fs, path::Path};

const WORDS: &str = "account archive batch budget cache channel client column cursor digest entry event export field filter \
    index invoice label ledger limit loader member message notice order page parser policy queue record region report request \
    router schema search session shard signal socket source stream ticket token upload vendor window worker";
const VERBS: [&str; 8] = ["keeps", "reads", "rejects", "returns", "stores", "sorts", "retries", "reports"];

struct Writer {
    random: fastrand::Rng,
    words: Vec<&'static str>,
    text: String,
}

impl Writer {
    fn word(&mut self) -> &'static str {
        self.words[self.random.usize(..self.words.len())]
    }

    fn sentence(&mut self) -> String {
        let (verb, count) = (VERBS[self.random.usize(..VERBS.len())], self.random.u32(2..500));
        let [a, b, c, d, e] = [(); 5].map(|()| self.word());
        format!("The {a} {verb} each `{b}_{c}` of the {d} within {count} ms, and the {e} stays as it was.")
    }

    fn paragraph(&mut self, sentences: usize) -> String {
        (0..sentences).map(|_| self.sentence()).collect::<Vec<_>>().join("\n")
    }

    fn bullets(&mut self, count: usize) -> String {
        (0..count).map(|_| format!("- {}\n", self.sentence())).collect()
    }

    fn code(&mut self, name: &str, lines: usize) -> String {
        let mut code = format!("```ts\nexport function {name}(input: Input): Output {{\n");
        for _ in 0..lines {
            let [a, b, c] = [(); 3].map(|()| self.word());
            let _ = writeln!(code, "  const {a} = await input.{b}.find(({c}) => {c}.id > 0);");
        }
        code + "}\n```\n"
    }

    fn add(&mut self, text: String) {
        self.text.push_str(&text);
    }

    fn intent(&mut self) {
        let [objective, context] = [(); 2].map(|()| self.paragraph(6));
        let [outcomes, metrics, steering, hard] = [(); 4].map(|()| self.bullets(6));
        self.add(format!(
            "# Intent\n\n## Objective\n\n{objective}\n\n## Desired Outcomes\n\n{outcomes}\n## Health Metrics\n\n{metrics}\n\
             ## Strategic Context\n\n{context}\n\n- Interacts with: the ledger\n- Priority trade-off: safety first\n\n\
             ## Constraints\n\n### Steering\n\n{steering}\n### Hard\n\n{hard}\n## Autonomy Zones\n\n- Full autonomy: tests\n\
             - Guarded: schema\n- Proposal-first: API\n- No autonomy: releases\n\n## Stop Rules\n\n- Done when: 20 exports match\n"
        ));
    }

    fn spec(&mut self) {
        self.add("# Design\n\n## Requirements\n\n".into());
        for number in 1..=12 {
            let (title, text, criterion) = (self.word(), self.paragraph(8), self.sentence());
            self.add(format!("### R{number}. The {title}\n\n{text}\n\n**Acceptance:** {criterion}\n\n"));
        }
    }

    fn plan(&mut self, bytes: usize) {
        let introduction = self.paragraph(5);
        self.add(format!("# Plan\n\n{introduction}\n\n"));
        for number in 1.. {
            let (noun, why) = (self.word(), self.paragraph(9));
            let (test, code) = (self.code(&format!("test{number}"), 14), self.code(&format!("{noun}Part{number}"), 24));
            let earlier = if number > 1 {
                format!("- Modify: `src/part{}.ts`\n", self.random.usize(1..number))
            } else {
                String::new()
            };
            self.add(format!(
                "### Task {number}: Build the {noun}\n\n**Closes:** R{}, R{}\n\n**Files:**\n\n- Create: `src/part{number}.ts`\n{earlier}\n{why}\n\n\
                 - [ ] **Step 1: Write the test**\n\n{test}\n- [ ] **Step 2: Make it pass**\n\n{code}\nRun: `npm test part{number}`\n\
                 Expected: 3 tests pass\n\n- [ ] **Step 3: Commit**\n\n```bash\ngit commit -m \"Build part {number}\"\n```\n\n",
                (2 * number - 2) % 12 + 1,
                (2 * number - 1) % 12 + 1,
            ));
            if self.text.len() >= bytes {
                break;
            }
        }
    }
}

/// At `scale` 1: 50 intents, 30 specs and 170 plans. Returns the path of the largest plan.
pub fn generate(root: &Path, scale: usize) -> std::io::Result<String> {
    let mut writer =
        Writer { random: fastrand::Rng::with_seed(1), words: WORDS.split_whitespace().collect(), text: String::new() };
    let path = |folder, topic: usize, suffix| format!("docs/superpowers/{folder}/2026-01-01-topic-{topic}{suffix}.md");
    for folder in ["intents", "specs", "plans"] {
        fs::create_dir_all(root.join("docs/superpowers").join(folder))?;
    }
    for topic in 0..170 * scale {
        if topic % 17 < 5 {
            writer.intent();
            fs::write(root.join(path("intents", topic, "-intent")), std::mem::take(&mut writer.text))?;
        }
        if topic % 17 < 3 {
            writer.spec();
            fs::write(root.join(path("specs", topic, "-design")), std::mem::take(&mut writer.text))?;
        }
        let bytes = if topic % 170 == 0 { 158_000 } else { writer.random.usize(10_000..45_000) };
        writer.plan(bytes);
        fs::write(root.join(path("plans", topic, "")), std::mem::take(&mut writer.text))?;
    }
    Ok(path("plans", 0, ""))
}

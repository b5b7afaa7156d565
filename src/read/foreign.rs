//! Ids that a line gives to another spec, such as `specs/007-towels/spec.md FR-005`. They cite nothing here.

use std::{borrow::Cow, sync::LazyLock};

use regex::Regex;

/// `specs/NAME`, `007-name`, a dated document, or `spec 007`. Its one group that matches is the name or the number.
const SPEC: &str = r"(?:[[:word:]./-]*specs/([[:word:].-]+)[[:word:]./-]*|(?-u:\b)([0-9]{3}-[a-z][[:word:]-]*|[0-9]{4}-[0-9]{2}-[0-9]{2}-[[:word:]-]+)[[:word:]./-]*|(?-u:\b)(?i-u:spec|feature) #?([0-9]{3})(?-u:\b)|(?-u:\b)(0[0-9]{2})(?-u:\b))";
const IDS: &str = r"(?:(?:[A-Z]{1,4}-?|(?i-u:requirements? ))[0-9][0-9.]*[a-z]?(?:(?:, ?|/|-|–| and | & )(?:[A-Z]{1,4}-?)?[0-9][0-9.]*[a-z]?)*)";

/// The line with those ids blanked out; byte offsets stay. `own` are the paths of the spec that the plan is for.
pub fn without_ids<'a>(line: &'a str, own: &str) -> Cow<'a, str> {
    static AFTER: LazyLock<Regex> = pattern!(&format!(r"{SPEC}(?:'s|’s)?[`*: (]{{1,3}}(?<ids>{IDS})"));
    static BEFORE: LazyLock<Regex> = pattern!(&format!(r"(?<ids>{IDS})[`* ]+\(?(?:of|from|in) (?:the )?[`*]*{SPEC}"));
    let mut line = Cow::Borrowed(line);
    if !may_name_a_spec(&line) {
        return line;
    }
    for pattern in [&AFTER, &BEFORE] {
        let mut ranges = Vec::new();
        for found in pattern.captures_iter(&line) {
            let Some(ids) = found.name("ids") else { continue };
            let name = found.iter().skip(1).flatten().find(|group| *group != ids);
            ranges
                .extend(name.filter(|name| !own.contains(name.as_str().trim_end_matches(".md"))).map(|_| ids.range()));
        }
        for range in ranges {
            line.to_mut().replace_range(range.clone(), &" ".repeat(range.len()));
        }
    }
    line
}

/// Most lines end here. The three digits of `FR-005` or `T014` name no spec.
fn may_name_a_spec(line: &str) -> bool {
    let starts_number = |part: &[u8]| b" `(/#".contains(&part[0]) && part[1..].iter().all(u8::is_ascii_digit);
    line.as_bytes().windows(4).any(starts_number) || line.contains("specs/")
}

#[cfg(test)]
mod tests {
    use crate::read::ids;

    #[test]
    fn only_the_ids_beside_another_specs_name_go() {
        for (line, expected) in [
            ("(FR-004; keep specs/007-towels/spec.md FR-005, FR-006 as it is)", "FR-004"),
            ("FR-001, unlike FR-002 of spec 007 and 012's FR-003", "FR-001"),
            ("R1, not `2026-01-05-fines-design.md` R2", "R1"),
            ("specs/001-lockers/spec.md FR-005 in 200 ms", "FR-005"),
        ] {
            let own = super::without_ids(line, "specs/001-lockers/spec.md");
            let left: Vec<&str> = ids::scan(&own).iter().map(|(id, _)| id.text).collect();
            assert_eq!(left.join(" "), expected, "{line}");
        }
    }
}

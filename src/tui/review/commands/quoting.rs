//! A finding on lines of the source or of the preview. It stands in the document, and its text quotes those lines.

use super::{commenting, writing};
use crate::{
    review::Severity,
    text::{Lines, safe},
    tui::{
        overlays::Purpose,
        review::desk::{Desk, Done},
        shell::Shell,
        widgets::listing::{Listing, Sign},
    },
    workspace::{Error, NewFinding},
};

const MOST_LINES: usize = 40;
const LONGEST_LINE: usize = 300;

pub fn start_finding(desk: &mut Desk, is_question: bool, shell: &mut Shell) -> Done {
    let (context, panes) = (&desk.current()?.context, &desk.panes);
    let version = panes.sources.last().map_or(Some("as the plan changes it"), |source| source.version());
    let text = panes.listing().map_or(Ok(String::new()), |listing| excerpt(listing, version))?;
    let mut finding = NewFinding { text, is_question, ..writing::on_selection(desk)? };
    if let Some(place) = panes.preview().filter(|_| panes.sources.is_empty()).and_then(|it| it.line_in_plan(context)) {
        (finding.quote, finding.place) = (Some(context.text(&place).trim().to_owned()), place);
    }
    if is_question {
        finding.severity = Severity::Info;
    }
    let title = format!("{} on line {}", if is_question { "Question" } else { "New finding" }, finding.place.line());
    let texts = commenting::abandoned_texts(desk, &finding).unwrap_or_default();
    shell.prompt(desk.draft(Purpose::Finding(Box::new(finding)), title, texts));
    Ok(())
}

/// The selected lines under their file's name, indented as Markdown code. Empty if no code is selected.
fn excerpt(listing: &Listing, version: Option<&str>) -> Result<String, Error> {
    let rows: Vec<_> = listing.selected().iter().filter(|row| row.sign().is_some()).collect();
    let places: Vec<_> = rows.iter().filter_map(|row| row.file.as_ref()).collect();
    let Some((first, last)) = places.first().zip(places.last()) else { return Ok(String::new()) };
    if rows.len() > MOST_LINES || first.path != last.path {
        return Error::refused(format!("A finding quotes at most {MOST_LINES} lines of one file; select fewer."));
    }
    let is_numbered = rows.iter().any(|row| matches!(row.sign(), Some(Sign::None | Sign::Kept | Sign::Removed)));
    let lines = match Lines::new(first.line(), last.line()) {
        _ if !is_numbered => String::new(),
        Lines { first, last } if first < last => format!(":{first}-{last}"),
        Lines { first, .. } => format!(":{first}"),
    };
    let version = version.map(|version| format!(", {version}")).unwrap_or_default();
    let code: Vec<&str> = rows.iter().filter_map(|row| listing.code_of(row)).collect();
    let margins = code.iter().filter(|line| !line.trim().is_empty()).map(|line| line.len() - line.trim_start().len());
    let margin = margins.min().unwrap_or(0);
    let mut excerpt = format!("\n\n`{}{lines}`{version}:\n", first.path);
    for (row, line) in rows.iter().zip(code) {
        let (mark, line) = (row.sign().map_or("", Sign::mark), line.get(margin..).unwrap_or(line));
        excerpt += format!("\n    {mark}{}", safe::shorten(line, LONGEST_LINE)).trim_end_matches([' ', '\t']);
    }
    Ok(excerpt.trim_end().to_owned())
}

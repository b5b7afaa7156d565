//! Opening the source beside the document, and the keys that work in it.

use std::{sync::Arc, time::Duration};

use super::{quoting, stages};
use crate::{
    review::Stage,
    source::{
        Codebase, Lookup,
        references::{self, Reference},
    },
    text::{FilePath, Lines, Place},
    tui::{
        action::{Action, Motion, PaneId},
        overlays::{Choice, Menu, MenuItem, Purpose},
        panes::{preview::PreviewPane, source::SourcePane},
        review::desk::{Beside, CodeView, Desk, Done},
        shell::{Effect, Request, Shell},
        widgets::listing::Sign,
    },
    workspace::Error,
};

/// How long a key waits for its answer before the pane says that it is still looking. A file is nearly always in time.
const PATIENCE: Duration = Duration::from_millis(4);

/// The keys that mean something else while the source or the preview has them. `None` for any other.
pub fn act(desk: &mut Desk, action: Action, shell: &mut Shell) -> Option<Done> {
    let listing = desk.panes.listing_mut().filter(|_| desk.focus == PaneId::Beside)?;
    Some(match action {
        Action::Select => {
            listing.toggle_selection();
            Ok(())
        }
        Action::Search => {
            shell.prompt(desk.draft(Purpose::SearchCode { whole_project: false }, "Search", Vec::new()));
            Ok(())
        }
        Action::SearchNext | Action::SearchPrevious => find(desk, action == Action::SearchNext, shell),
        Action::Open => open_row(desk, shell),
        Action::Editor => edit(desk, shell),
        Action::NewFinding | Action::Question => quoting::start_finding(desk, action == Action::Question, shell),
        Action::ListView if desk.panes.sources.is_empty() => {
            toggle_preview(desk, !desk.panes.preview().is_some_and(PreviewPane::is_by_file), shell)
        }
        Action::Move(motion) if motion.is_sideways() && desk.panes.sources.is_empty() && desk.panes.walk.is_none() => {
            let task = desk.panes.preview()?.neighbour(motion == Motion::Right)?.clone();
            desk.jump(&task)
        }
        _ => return None,
    })
}

pub fn look_up(desk: &mut Desk, lookup: Lookup) -> Done {
    desk.close_sources(usize::from(desk.panes.sources.last().is_some_and(SourcePane::is_awaited)));
    let mut pane = SourcePane::looking_for(lookup, &desk.current()?.context, desk.focus);
    pane.hear(PATIENCE).or_else(Error::refused)?;
    desk.panes.sources.push(pane);
    desk.focus_on(PaneId::Beside)
}

/// Fills the pane that waits for an answer, or closes it if nothing was found.
pub fn hear(desk: &mut Desk, shell: &mut Shell) {
    if let Some(Err(why)) = desk.panes.sources.last_mut().map(|pane| pane.hear(Duration::ZERO)) {
        desk.close_sources(1);
        shell.warn(why);
    }
}

/// One is opened at once, and several are offered.
fn choose_among(desk: &mut Desk, title: &str, mut lookups: Vec<Lookup>, shell: &mut Shell) -> Done {
    if lookups.len() == 1 {
        return look_up(desk, lookups.remove(0));
    }
    shell.menu(Menu::new(title, lookups.into_iter().map(menu_item).collect(), 0));
    Ok(())
}

fn menu_item(lookup: Lookup) -> MenuItem {
    MenuItem { label: lookup.label(), aside: String::new(), choice: Choice::LookUp(lookup) }
}

fn following(references: Vec<Reference>, from: &FilePath) -> Vec<Lookup> {
    references.into_iter().map(|reference| Lookup::Reference(reference, from.clone())).collect()
}

/// Enter in a document, or on a finding that names lines of a file. False if there is nothing to open.
pub fn open_reference(desk: &mut Desk, shell: &mut Shell) -> Result<bool, Error> {
    let viewer = desk.focused_document();
    let references = match desk.focus {
        PaneId::Findings => {
            let text = desk.panes.findings.finding(desk.current()?).map_or("", |finding| &finding.text);
            let named = text.lines().flat_map(|line| references::in_line(line, false));
            named.filter(|it| matches!(it, Reference::Path { lines: Some(_), .. })).collect()
        }
        _ => viewer.references(),
    };
    let lookups = following(references, viewer.path());
    if lookups.is_empty() { Ok(false) } else { choose_among(desk, "Open", lookups, shell).map(|()| true) }
}

fn open_row(desk: &mut Desk, shell: &mut Shell) -> Done {
    let is_preview = desk.panes.sources.is_empty();
    if is_preview && desk.panes.preview_mut().is_some_and(PreviewPane::go_to_listed_file) {
        return Ok(());
    }
    let Some((listing, row)) = desk.panes.listing().and_then(|it| Some((it, it.row()?))) else { return Ok(()) };
    if let Some(place) = row.file.clone().filter(|_| desk.panes.sources.last().is_some_and(SourcePane::is_list)) {
        return look_up(desk, Lookup::File(place));
    }
    let own_file = row.file.clone().filter(|_| is_preview).map(Lookup::File);
    let from = row.file.as_ref().map(|file| file.path.clone()).unwrap_or_default();
    let named = following(references::in_line(listing.code_of(row).unwrap_or_default(), true), &from);
    let lookups: Vec<Lookup> = own_file.into_iter().chain(named).collect();
    if lookups.is_empty() {
        return Error::refused("This line has no path and no name to look up.");
    }
    // A block that is not placed is unfolded in the plan, so that it stands beside its file.
    let is_unplaced = |block: &Place| {
        listing.rows().iter().any(|it| it.origin.as_ref() == Some(block) && it.sign() == Some(Sign::Unplaced))
    };
    if let Some(block) = row.origin.clone().filter(is_unplaced).filter(|block| desk.panes.artifact.shows(block)) {
        desk.panes.artifact.go_to(Lines::new(block.line() + 1, block.lines.last));
    }
    choose_among(desk, "Open", lookups, shell)
}

pub fn uses(desk: &mut Desk, shell: &mut Shell) -> Done {
    let references = match desk.panes.listing().filter(|_| desk.focus == PaneId::Beside) {
        Some(listing) => references::in_line(listing.row().and_then(|row| listing.code_of(row)).unwrap_or(""), true),
        None => desk.focused_document().references(),
    };
    let names: Vec<Lookup> = references.into_iter().filter_map(Reference::into_name).map(Lookup::Uses).collect();
    if names.is_empty() {
        shell.prompt(desk.draft(Purpose::SearchCode { whole_project: true }, "Uses of which name?", Vec::new()));
        return Ok(());
    }
    choose_among(desk, "Show", names, shell)
}

pub fn find_file(desk: &mut Desk, shell: &mut Shell) -> Done {
    let context = desk.current()?.context.clone();
    let find = move |query: &str| Lookup::files_like(&context, query).into_iter().map(menu_item).collect();
    shell.menu(Menu::of_paths("Open a file", Arc::new(find)));
    Ok(())
}

pub fn search_for(desk: &mut Desk, text: &str, whole_project: bool, shell: &mut Shell) -> Done {
    desk.search.query = text.to_lowercase();
    match () {
        () if text.is_empty() => Ok(()),
        () if whole_project => look_up(desk, Lookup::Uses(text.to_owned())),
        () => find(desk, true, shell),
    }
}

fn find(desk: &mut Desk, forward: bool, shell: &mut Shell) -> Done {
    let query = &desk.search.query;
    if query.is_empty() {
        return Error::refused(format!(
            "Nothing has been searched for; {} starts a search.",
            shell.key(Action::Search)
        ));
    }
    let Some((rank, count)) = desk.panes.listing_mut().and_then(|listing| listing.find(query, forward)) else {
        return Error::refused(format!("“{query}” is not here; Tab in the search takes the whole project."));
    };
    shell.say(format!("Match {rank} of {count}"));
    Ok(())
}

fn edit(desk: &mut Desk, shell: &mut Shell) -> Done {
    let Some(place) = desk.panes.listing().and_then(|listing| listing.row()?.file.clone()) else {
        return Error::refused("This line belongs to no file.");
    };
    let context = &desk.current()?.context;
    if let Some(why) = Codebase::fresh(context).read(&place.path).err().filter(|_| !context.unit.has(&place.path)) {
        return Error::refused(format!("Cannot edit {}: {why}.", place.path));
    }
    let file = desk.session.workspace.files.absolute(&place.path);
    shell.effect = Some(Effect::Terminal(Request::Edit { file, line: place.line() }));
    Ok(())
}

/// Shows the task under the cursor, or the whole plan. The same key again closes it.
pub fn toggle_preview(desk: &mut Desk, is_by_file: bool, shell: &mut Shell) -> Done {
    let is_shown =
        desk.panes.sources.is_empty() && desk.panes.preview().is_some_and(|it| it.is_by_file() == is_by_file);
    if is_shown && desk.focus == PaneId::Beside {
        return desk.close_preview();
    }
    if !is_shown {
        stages::switch_to_plan(desk, shell)?;
        let (current, panes) = desk.parts()?;
        if current.stage() < Stage::Plan || current.context.model().tasks.is_empty() {
            return Error::refused("There is no plan with tasks here, so there is nothing to preview.");
        }
        panes.come_home(current);
        panes.sources.clear();
        let preview = PreviewPane::at(&current.context, &panes.artifact.place(), is_by_file);
        panes.beside = Some(Beside::Preview(Box::new(preview)));
        panes.keeps_preview = true;
    }
    desk.focus_on(PaneId::Beside)
}

/// Shows the code that a driver sees.
pub fn show_as(desk: &mut Desk, wanted: &CodeView, shell: &mut Shell) -> Done {
    let own = desk.panes.code_view();
    match (wanted.preview, own.preview) {
        (None, Some(_)) => desk.close_preview()?,
        (Some((is_by_file, _)), own) if own.is_none_or(|own| own.0 != is_by_file) => {
            toggle_preview(desk, is_by_file, shell)?
        }
        _ => {}
    }
    if let Some((preview, (_, row))) = desk.panes.preview_mut().zip(wanted.preview) {
        preview.listing.move_to(row);
    }
    match (&wanted.source, desk.panes.sources.last_mut()) {
        (Some(place), Some(source)) if source.place().is_some_and(|own| own.path == place.path) => {
            source.listing.move_to(place.line() - 1);
            Ok(())
        }
        (place, _) => {
            desk.close_sources(usize::MAX);
            place.clone().map_or(Ok(()), |place| look_up(desk, Lookup::File(place)))
        }
    }
}

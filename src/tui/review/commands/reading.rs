//! Aids to reading: search, the outline, the split, the changes since signing, and the editor.

use crate::{
    review::Stage,
    text::{Document, Lines, Place, words},
    tui::{
        action::{Action, PaneId},
        overlays::{Choice, Menu, MenuItem},
        panes::{
            artifact::{Sheet, Viewer},
            split::SplitPane,
        },
        review::desk::{Beside, Desk, Done, Search},
        shell::{Effect, Request, Shell},
    },
    workspace::Error,
};

pub fn search_for(desk: &mut Desk, query: &str, whole_chain: bool, shell: &mut Shell) -> Done {
    desk.search = Search { query: query.to_lowercase(), whole_chain };
    if query.is_empty() { Ok(()) } else { find(desk, true, shell) }
}

pub fn find(desk: &mut Desk, forward: bool, shell: &mut Shell) -> Done {
    let (Search { query, whole_chain }, context) = (&desk.search, &desk.current()?.context);
    if query.is_empty() {
        return Error::refused(format!(
            "Nothing has been searched for; {} starts a search.",
            shell.key(Action::Search)
        ));
    }
    let here = desk.panes.artifact.place();
    let mut files: Vec<_> = if *whole_chain { context.topic.files().collect() } else { context.unit.files().collect() };
    files.extend(Some(&here.path).filter(|path| !files.contains(path)));
    let in_file = |file: &Document| -> Vec<Place> {
        let found = file.lines(file.body()).filter(|line| line.text.to_lowercase().contains(query));
        found.map(|line| file.place(line.number)).collect()
    };
    let matches: Vec<Place> =
        files.iter().filter_map(|path| context.document(path)).flat_map(|file| in_file(&file)).collect();
    let rank = |place: &Place| (files.iter().position(|path| **path == place.path), place.line());
    let found = match forward {
        true => matches.iter().position(|place| rank(place) > rank(&here)).unwrap_or(0),
        false => matches.iter().rposition(|place| rank(place) < rank(&here)).unwrap_or(matches.len().saturating_sub(1)),
    };
    let Some(place) = matches.get(found) else {
        let scope = if *whole_chain { "the chain" } else { "this stage; Tab in the search takes the whole chain" };
        return Error::refused(format!("“{query}” is not in {scope}."));
    };
    shell.say(format!("Match {} of {}, in {}", found + 1, matches.len(), place.path.name()));
    desk.jump(place)?;
    desk.focus_on(PaneId::Artifact)
}

pub fn outline(desk: &mut Desk, shell: &mut Shell) -> Done {
    let (context, here) = (&desk.current()?.context, desk.panes.artifact.place());
    let (mut items, mut cursor) = (Vec::new(), 0);
    for sheet in context.documents.iter().map(|file| Sheet::of(context, file.clone())) {
        let file = (context.documents.len() > 1).then(|| (sheet.file.path.name().to_owned(), sheet.file.start()));
        let headings = sheet.shown.headings().iter().map(|heading| {
            ("  ".repeat(heading.level) + &words::plain(&heading.title), sheet.place(Lines::one(heading.line())))
        });
        for (label, place) in file.into_iter().chain(headings) {
            if place.path == here.path && place.line() <= here.line() {
                cursor = items.len();
            }
            items.push(MenuItem { label, aside: place.line().to_string(), choice: Choice::Jump(place) });
        }
    }
    shell.menu(Menu::new("Outline", items, cursor));
    Ok(())
}

pub fn toggle_selection(desk: &mut Desk) -> Done {
    match desk.focus {
        PaneId::Artifact => desk.panes.artifact.toggle_selection(),
        PaneId::Findings => desk.panes.findings.toggle_selection(),
        _ => return Error::refused("Lines are selected in the artifact, and rows in the findings."),
    }
    Ok(())
}

pub fn change_listing(desk: &mut Desk, action: Action) -> Done {
    let (current, panes) = desk.parts()?;
    match action {
        Action::FilterSeverity => panes.findings.cycle_severity(),
        Action::FilterVerdict => panes.findings.cycle_verdict(),
        _ => panes.findings.all_phases ^= true,
    }
    panes.findings.refresh(current);
    desk.focus_on(PaneId::Findings)?;
    desk.lead_from_findings()
}

pub fn toggle_split(desk: &mut Desk) -> Done {
    let (current, panes) = desk.parts()?;
    if panes.has_pinned_split() {
        return desk.close_split();
    }
    let upstream = current.context.upstream();
    let nearest =
        upstream.last().and_then(|(last, _)| upstream.iter().find(|(stage, _)| stage == last)).map(|(_, file)| file);
    let Some(file) = nearest.or(current.context.inputs.request.as_ref()) else {
        let way_out = if current.stage() == Stage::Intent { "; --request FILE gives it one" } else { "" };
        return Error::refused(format!("This {} has no upstream document{way_out}.", current.stage()));
    };
    let viewer = Viewer::new(Sheet::of(&current.context, file.clone()));
    panes.beside = Some(Beside::Document(Box::new(SplitPane { viewer, is_pinned: true })));
    panes.sources.clear();
    panes.load_views(current);
    let here = panes.artifact.place();
    if !panes.is_own(&here) {
        panes.come_home(current);
        panes.show(current, &here);
    }
    panes.follow(current, &here, PaneId::Artifact);
    Ok(())
}

pub fn toggle_changes(desk: &mut Desk, shell: &mut Shell) -> Done {
    if matches!(desk.panes.beside, Some(Beside::Changes(_))) && desk.focus == PaneId::Beside {
        return desk.close_split();
    }
    if desk.open_changes() {
        desk.panes.sources.clear();
        return desk.focus_on(PaneId::Beside);
    }
    let review = &desk.current()?.review;
    let since = match review.stamp {
        _ if review.baseline.is_some() || review.all_passed() => "signed",
        Some(_) => "saved",
        None => "opened",
    };
    shell.say(format!("Nothing has changed since it was {since}."));
    Ok(())
}

pub fn edit(desk: &mut Desk, shell: &mut Shell) {
    let of_place = |place: Place| (place.path.clone(), place.line());
    let beside = match &desk.panes.beside {
        Some(Beside::Document(split)) => Some(of_place(split.viewer.place())),
        Some(Beside::Code(code)) => code.hunk().map(|(path, _, line)| (path, line)),
        _ => None,
    };
    let (path, line) =
        beside.filter(|_| desk.focus == PaneId::Beside).unwrap_or_else(|| of_place(desk.panes.artifact.place()));
    shell.effect = Some(Effect::Terminal(Request::Edit { file: desk.session.workspace.files.absolute(&path), line }));
}

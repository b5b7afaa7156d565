//! Blocks that are made of definitions and imports, each of which has a place of its own.

use std::ops::Range;

use super::{
    Basis, Job, Placing,
    merge::{self, Gaps},
};
use crate::{
    source::{
        blocks::Block,
        definitions::{self, Definition, Kind},
        draft::{Draft, Splice},
        instruction as said, syntax,
    },
    text::blocks::indent,
};

/// One of a block's outermost statements, with the comments above it.
pub struct Piece {
    pub lines: Range<usize>,
    /// Its first line of code.
    pub head: usize,
    pub defines: Option<Definition>,
    pub is_import: bool,
}

pub fn split(code: &[String], is_markdown: bool) -> Vec<Piece> {
    let (defined, mut pieces, mut from) = (definitions::in_lines(code, is_markdown), Vec::new(), 0);
    let is_code = |at: &usize| {
        !syntax::is_blank(&code[*at])
            && (is_markdown || !syntax::is_preamble(&code[*at]))
            && !syntax::is_elision(&code[*at])
    };
    while let Some(head) = (from..code.len()).find(is_code) {
        let start = (from..head)
            .rev()
            .take_while(|&at| !syntax::is_elision(&code[at]))
            .filter(|&at| !syntax::is_blank(&code[at]))
            .last();
        from = definitions::extent(code, &defined, head).end;
        let is_import = !is_markdown && syntax::is_import(&code[head]);
        pieces.push(Piece { lines: start.unwrap_or(head)..from, head, defines: defined[head].clone(), is_import });
    }
    pieces
}

/// `None` if there are none, or two of them overlap.
pub fn in_order(mut splices: Vec<Splice>) -> Option<Vec<Splice>> {
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    (!splices.is_empty() && splices.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start)).then_some(splices)
}

/// The line of the file that defines what a piece defines. Of namesakes, the one with the same first line.
fn counterpart(job: &Job, piece: &Piece) -> Option<usize> {
    let (Job { block, draft, .. }, definition) = (job, piece.defines.as_ref()?);
    let head = &block.code[piece.head];
    if definition.kind == Kind::Extension {
        return same_extension(job, piece);
    }
    let mut found = draft.definitions_of(&definition.name);
    found.retain(|&at| definitions::receiver(&draft.lines[at]) == definitions::receiver(head));
    found.retain(|at| job.container.is_none_or(|outer| draft.extent(outer).contains(at)));
    if definition.kind == Kind::Value {
        // A local value in a fragment is not the file's constant of that name.
        found.retain(|&at| syntax::are_alike(&draft.lines[at], &block.code[piece.head]) || !block.near.only_adds());
    }
    if found.len() > 1 {
        found.retain(|&at| draft.keys[at] == syntax::squeezed(head));
    }
    found.first().copied().filter(|_| found.len() == 1)
}

/// A type may have many `impl` blocks. The block's is the file's if it has the same head, and a method in common.
fn same_extension(Job { block, draft, .. }: &Job, piece: &Piece) -> Option<usize> {
    let own: Vec<Definition> = body(&block.code, piece).iter().filter_map(|line| definitions::in_line(line)).collect();
    let head = syntax::squeezed(&block.code[piece.head]);
    let mut alike = (0..draft.len()).filter(|&at| draft.keys[at] == head);
    alike.find(|&at| draft.defined[draft.extent(at)].iter().flatten().any(|member| own.contains(member)))
}

/// A piece without its first line and its closing one.
fn body<'a>(code: &'a [String], piece: &Piece) -> &'a [String] {
    let inner = &code[piece.head + 1..piece.lines.end];
    let is_brace = |line: &String| indent(line) == indent(&code[piece.head]) && syntax::is_closer(line);
    let inner = &inner[usize::from(inner.first().is_some_and(is_brace))..];
    &inner[..inner.len() - usize::from(inner.last().is_some_and(is_brace))]
}

/// A block that wraps a few methods in the head of their type stands for those methods, and leaves the others alone.
/// It gives them as a block, with the line of the file that defines the type.
pub fn members_of_known_type(job: &Job) -> Option<(Block, usize)> {
    let Job { block, draft, .. } = job;
    let [piece] = &split(&block.code, draft.is_markdown)[..] else { return None };
    let has_members = matches!(piece.defines.as_ref()?.kind, Kind::Type | Kind::Extension);
    let head = syntax::squeezed(&block.code[piece.head]);
    let with_same_head = || (0..draft.len()).rfind(|&at| draft.keys[at] == head);
    let at = counterpart(job, piece).or_else(with_same_head).filter(|_| has_members && job.container.is_none())?;
    let inner = body(&block.code, piece);
    let members = split(inner, false);
    let is_method = |member: &Piece| member.defines.as_ref().is_some_and(|it| it.kind == Kind::Function);
    let old_methods = draft.extent(at).filter(|&line| draft.is_of_kind(line, Kind::Function));
    let kept =
        |line: usize| members.iter().filter_map(|it| it.defines.as_ref()).any(|it| it.name == draft.name_at(line));
    let is_excerpt = old_methods.into_iter().any(|line| !kept(line)) && !block.wide.says(&said::REPLACES);
    let code = inner[members.first()?.lines.start..members.last()?.lines.end].to_vec();
    (is_excerpt && members.iter().all(|it| is_method(it) || it.is_import))
        .then(|| (Block { code, ..(*block).clone() }, at))
}

fn rewrite(job: &Job, piece: &Piece, at: usize) -> Option<Splice> {
    let Job { block, draft, .. } = job;
    let new = syntax::shifted(
        &block.code[piece.lines.clone()],
        syntax::margin(&block.code[piece.head]),
        syntax::margin(&draft.lines[at]),
    );
    let has_preamble = piece.lines.start < piece.head;
    let mut range = if has_preamble { syntax::with_preamble(&draft.lines, at) } else { at }..draft.extent(at).end;
    let is_only_a_start = !syntax::is_balanced(&new) || piece.head + 1 == piece.lines.end && new.last()?.ends_with(':');
    if is_only_a_start {
        range.end =
            super::shared::matching_end(draft, at + 1, &new[piece.head - piece.lines.start + 1..]).min(range.end);
    }
    let old = &draft.lines[range.clone()];
    let has_members = piece
        .defines
        .as_ref()
        .is_some_and(|it| matches!(it.kind, Kind::Type | Kind::Extension | Kind::Test | Kind::Section));
    let replaces = block.wide.says(&said::REPLACES);
    let shared = old
        .iter()
        .filter(|line| syntax::is_telling(line) && new.iter().any(|own| merge::loose(own) == merge::loose(line)))
        .count();
    let is_excerpt = !replaces
        && shared * 2 < old.iter().filter(|line| syntax::is_telling(line)).count()
        && (block.wide.says(&said::ADDS) || new.len() * 2 < old.len());
    if is_excerpt && !has_members && !new.iter().any(|line| syntax::is_elision(line)) && shared < 2 {
        return None;
    }
    Some(Splice { lines: merge::over(old, &new, if is_excerpt { Gaps::Kept } else { Gaps::Dropped })?, range })
}

/// The block defines something that the file defines too. Its other definitions go beside that.
pub fn known_definitions(job: &Job) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let pieces = split(&block.code, draft.is_markdown);
    let known: Vec<Option<usize>> = pieces.iter().map(|piece| counterpart(job, piece)).collect();
    let first = known.iter().position(Option::is_some)?;
    let mut at = syntax::with_preamble(&draft.lines, known[first]?);
    let mut splices = imports(job, &pieces);
    for (index, piece) in pieces.iter().enumerate().filter(|(_, piece)| !piece.is_import) {
        let own = &block.code[piece.lines.clone()];
        if let Some(line) = known[index] {
            splices.push(rewrite(job, piece, line)?);
            at = draft.extent(line).end;
        } else if super::snippet::find(draft, own).is_empty() {
            let lines = syntax::shifted(
                own,
                syntax::margin(&block.code[pieces[first].head]),
                syntax::margin(&draft.lines[known[first]?]),
            );
            let blank = vec![String::new()];
            splices.push(Splice {
                range: at..at,
                lines: if index < first { [lines, blank] } else { [blank, lines] }.concat(),
            });
        }
    }
    Some(Placing { splices: in_order(splices)?, basis: Basis::Definition(pieces[first].defines.clone()?.name) })
}

/// Where the file's imports end.
pub fn end_of_imports(draft: &Draft) -> Option<usize> {
    let first_definition = draft.defined.iter().position(|it| it.as_ref().is_some_and(|it| it.kind == Kind::Function));
    (0..first_definition.unwrap_or(draft.len()))
        .rfind(|&at| syntax::is_import(&draft.lines[at]))
        .map(|at| draft.extent(at).end)
}

/// The module that an import names, which tells its old form in the file.
fn module(statement: &[String]) -> Option<String> {
    let text = statement.join(" ").trim().to_owned();
    let named = text.strip_prefix("from ").and_then(|rest| rest.split(' ').next());
    named
        .or_else(|| text.rsplit_once(" from ").map(|(_, rest)| rest.trim_matches(['"', '\'', ';'])))
        .or(text.starts_with("import (").then_some("("))
        .map(str::to_owned)
}

/// The block's imports that the file does not have yet.
pub fn imports(Job { block, draft, .. }: &Job, pieces: &[Piece]) -> Vec<Splice> {
    let (end, mut splices) = (end_of_imports(draft).unwrap_or(0), Vec::new());
    for piece in pieces.iter().filter(|piece| piece.is_import) {
        let own = &block.code[piece.head..piece.lines.end];
        let first = draft.lines[..end].iter().find(|line| syntax::is_import(line));
        let new = &syntax::shifted(own, syntax::margin(&own[0]), first.map_or("", |line| syntax::margin(line)))[..];
        let statements = (0..end).filter(|&at| syntax::is_import(&draft.lines[at])).map(|at| draft.extent(at));
        let words = |lines: &[String]| -> Vec<String> {
            lines.join(" ").split(|c| !definitions::is_name_part(c)).map(str::to_owned).collect()
        };
        let has_all = |one: &[String], other: &[String]| {
            let own = words(one);
            words(other).iter().all(|word| own.contains(word))
        };
        let same_module = statements
            .into_iter()
            .find(|old| module(new).is_some() && module(&draft.lines[old.clone()]) == module(new));
        match same_module {
            _ if !super::snippet::find(draft, new).is_empty() => {}
            Some(old) if has_all(&draft.lines[old.clone()], new) && block.near.only_adds() => {}
            Some(old) if has_all(new, &draft.lines[old.clone()]) || !block.near.only_adds() && new.len() == 1 => {
                splices.push(Splice { range: old, lines: new.to_vec() })
            }
            Some(old) if new.len() > 1 => splices.extend(
                merge::over(&draft.lines[old.clone()], new, Gaps::Kept).map(|lines| Splice { range: old, lines }),
            ),
            _ => splices.push(Splice { range: end..end, lines: new.to_vec() }),
        }
    }
    splices
}

/// Puts the block in at a line, set off by blank lines if it is made of definitions. Its imports go to the file's.
pub fn inserted(job: &Job, at: usize, margin: &str, basis: Basis) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let pieces = split(&block.code, draft.is_markdown);
    let head = pieces.iter().take_while(|piece| piece.is_import).count();
    let is_local = !syntax::margin(&block.code[0]).is_empty();
    let moves_imports =
        (1..pieces.len()).contains(&head) && !is_local && end_of_imports(draft).is_some_and(|end| end <= at);
    let mut splices = if moves_imports { imports(job, &pieces[..head]) } else { Vec::new() };
    let code = &block.code[if moves_imports { pieces[head].lines.start } else { 0 }..];
    let code: Vec<String> =
        code.iter().filter(|line| !syntax::is_elision(line) || indent(line) > indent(&code[0])).cloned().collect();
    let mut lines = if syntax::margin(code.first()?).is_empty() { syntax::shifted(&code, "", margin) } else { code };
    if pieces.iter().any(|piece| piece.defines.is_some() && piece.lines.len() > 1)
        || draft.is_markdown && !lines[0].starts_with(['-', '|', '*'])
    {
        if at > 0 && !syntax::is_blank(&draft.lines[at - 1]) {
            lines.insert(0, String::new());
        }
        lines.extend(
            draft
                .lines
                .get(at)
                .filter(|next| !syntax::is_blank(next) && !syntax::is_closer(next))
                .map(|_| String::new()),
        );
    }
    splices.push(Splice { range: at..at, lines });
    Some(Placing { splices: in_order(splices)?, basis })
}

/// Whether the block is whole functions, types, tests or sections, and no statements that belong inside one.
pub fn is_definitions(Job { block, draft, .. }: &Job) -> bool {
    let pieces = split(&block.code, draft.is_markdown);
    let is_large = |piece: &Piece| piece.defines.as_ref().is_some_and(|it| it.kind != Kind::Value);
    // A field or a constant may come with them.
    let others = pieces.iter().filter(|piece| !piece.is_import && piece.defines.is_none());
    pieces.iter().any(is_large)
        && others.map(|piece| piece.lines.end - piece.head).sum::<usize>() * 4 <= block.code.len()
        && (draft.is_markdown || syntax::is_balanced(&block.code))
}

/// The end of the file, but inside the class or the suite that it ends with if the block is indented.
pub fn at_end(job: &Job, basis: Basis) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let depth = indent(&block.code[0]);
    let is_outer = |line: &&String| syntax::is_blank(line) || syntax::is_closer(line) && indent(line) < depth;
    inserted(job, draft.len() - draft.lines.iter().rev().take_while(is_outer).count(), "", basis)
}

pub fn only_imports(job: &Job) -> Option<Placing> {
    let pieces = split(&job.block.code, job.draft.is_markdown);
    let is_local = !syntax::margin(&job.block.code[0]).is_empty() && super::landmarks::scope(job).is_some();
    let splices = (pieces.iter().all(|piece| piece.is_import) && !is_local).then(|| imports(job, &pieces))?;
    Some(Placing { splices: in_order(splices)?, basis: Basis::Imports })
}

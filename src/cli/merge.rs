//! `specwalk merge`

use super::{
    Exit,
    arguments::{Where, Who},
    output,
};
use crate::{
    text::Language,
    workspace::{Error, Merger},
};

pub fn run(language: Option<Language>) -> Result<Exit, Error> {
    let merged = Merger::of(&Where::default().workspace(language, &Who::default())?).merge()?;
    output::print_lines(merged.lines())?;
    Ok(Exit::blocked_if(!merged.left.is_empty()))
}

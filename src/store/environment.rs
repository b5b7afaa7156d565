//! What the process's environment says about the user.

use crate::text::Language;

/// `None` if it is not set, or blank.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

pub fn language() -> Language {
    match ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(variable) {
        Some(locale) if locale.starts_with("ru") => Language::Ru,
        _ => Language::En,
    }
}

pub fn login() -> Option<String> {
    ["USER", "USERNAME"].into_iter().find_map(variable)
}

pub fn allows_colour() -> bool {
    variable("NO_COLOR").is_none()
}

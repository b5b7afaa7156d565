//! From a key to an action: the default table, the user's own bindings, and the Russian layout.

use std::collections::BTreeMap;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::action::{self, Action};

const NAMED: [(&str, &str, KeyCode); 15] = [
    ("space", "space", KeyCode::Char(' ')),
    ("enter", "Enter", KeyCode::Enter),
    ("esc", "Esc", KeyCode::Esc),
    ("tab", "Tab", KeyCode::Tab),
    ("backtab", "Shift-Tab", KeyCode::BackTab),
    ("backspace", "Bksp", KeyCode::Backspace),
    ("delete", "Del", KeyCode::Delete),
    ("up", "↑", KeyCode::Up),
    ("down", "↓", KeyCode::Down),
    ("left", "←", KeyCode::Left),
    ("right", "→", KeyCode::Right),
    ("home", "Home", KeyCode::Home),
    ("end", "End", KeyCode::End),
    ("pageup", "PgUp", KeyCode::PageUp),
    ("pagedown", "PgDn", KeyCode::PageDown),
];

const RUSSIAN: &str = "йцукенгшщзхъфывапролджэячсмитьбю.ЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮ,";
const LATIN: &str = "qwertyuiop[]asdfghjkl;'zxcvbnm,./QWERTYUIOP{}ASDFGHJKL:\"ZXCVBNM<>?";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Key {
    pub code: KeyCode,
    modifiers: KeyModifiers,
}

impl From<KeyEvent> for Key {
    /// Shift is already in the character.
    fn from(event: KeyEvent) -> Self {
        Self { code: event.code, modifiers: event.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT) }
    }
}

impl From<Key> for KeyEvent {
    fn from(key: Key) -> Self {
        Self::new(key.code, key.modifiers)
    }
}

impl Key {
    /// The key that a hint names, such as `^S` or `Enter`.
    pub fn labelled(label: &str) -> Option<Self> {
        if let Some(rest) = label.strip_prefix("Alt-") {
            return Self::labelled(rest).map(|key| Self { modifiers: key.modifiers | KeyModifiers::ALT, ..key });
        }
        match (label.strip_prefix('^').filter(|rest| !rest.is_empty()), NAMED.iter().find(|(_, own, _)| *own == label))
        {
            (Some(rest), _) => Self::parse(&format!("ctrl-{}", rest.to_lowercase())),
            (None, Some((name, ..))) => Self::parse(name),
            (None, None) => Self::parse(label),
        }
    }

    fn parse(word: &str) -> Option<Self> {
        for (prefix, modifier) in [("ctrl-", KeyModifiers::CONTROL), ("alt-", KeyModifiers::ALT)] {
            if let Some(rest) = word.strip_prefix(prefix) {
                return Self::parse(rest).map(|key| Self { modifiers: key.modifiers | modifier, ..key });
            }
        }
        let named = NAMED.iter().find(|(name, ..)| name.eq_ignore_ascii_case(word)).map(|(.., code)| *code);
        let function = || Some(KeyCode::F(word.strip_prefix(['f', 'F'])?.parse().ok()?));
        let code = named.or_else(|| word.parse().ok().map(KeyCode::Char)).or_else(function)?;
        Some(Self { code, modifiers: KeyModifiers::NONE })
    }

    /// The key in the same place on a Latin layout.
    pub fn latin(self) -> Self {
        let twin = RUSSIAN.chars().zip(LATIN.chars()).find(|&(russian, _)| self.code == KeyCode::Char(russian));
        Self { code: twin.map_or(self.code, |(_, latin)| KeyCode::Char(latin)), ..self }
    }

    pub fn is_control(self, letter: char) -> bool {
        self.modifiers == KeyModifiers::CONTROL && self.latin().code == KeyCode::Char(letter)
    }

    pub fn is_plain(self) -> bool {
        self.modifiers.is_empty()
    }

    fn label(self) -> String {
        let named = NAMED.iter().find(|(.., code)| *code == self.code);
        let name = named.map_or_else(|| self.code.to_string(), |(_, label, _)| (*label).to_owned());
        let alt = if self.modifiers.contains(KeyModifiers::ALT) { "Alt-" } else { "" };
        match self.modifiers.contains(KeyModifiers::CONTROL) {
            true => format!("{alt}^{}", name.to_uppercase()),
            false => format!("{alt}{name}"),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Keymap(Vec<(Key, Action)>);

impl Keymap {
    /// `own` gives some actions other keys. Such a key is taken from the action that had it.
    pub fn new(own: &BTreeMap<String, String>) -> Result<Self, String> {
        let mut bindings = Vec::new();
        for (name, keys) in own {
            let entry = action::entries().find(|entry| entry.name == name);
            let entry =
                entry.ok_or_else(|| format!("[keys] names no action `{name}`; `:` in specwalk lists their names"))?;
            for word in keys.split_whitespace() {
                let key = Key::parse(word)
                    .ok_or_else(|| format!("`{word}` is no key; write it like x, ctrl-x, enter or f5"))?;
                if bindings.iter().any(|(known, _)| *known == key) {
                    return Err(format!("[keys] gives `{word}` to two actions; take it from one"));
                }
                bindings.push((key, entry.action));
            }
        }
        for entry in action::entries().filter(|entry| !own.contains_key(entry.name)) {
            for key in entry.keys.split(' ').filter_map(Key::parse) {
                if bindings.iter().all(|(known, _)| *known != key) {
                    bindings.push((key, entry.action));
                }
            }
        }
        Ok(Self(bindings))
    }

    pub fn action(&self, key: Key) -> Option<Action> {
        let bound = |key| self.0.iter().find(|(own, _)| *own == key).map(|(_, action)| *action);
        bound(key).or_else(|| bound(key.latin()))
    }

    pub fn labels(&self, action: Action) -> impl Iterator<Item = String> {
        self.0.iter().filter(move |(_, own)| *own == action).map(|(key, _)| key.label())
    }

    /// Its first key; or, if it has none, the way to it through the palette.
    pub fn label(&self, action: Action) -> String {
        let name = || action::entries().find(|entry| entry.action == action).map_or("", |entry| entry.name);
        self.labels(action).next().unwrap_or_else(|| format!(":{}", name()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keymap(own: &[(&str, &str)]) -> Result<Keymap, String> {
        Keymap::new(&own.iter().map(|&(name, keys)| (name.into(), keys.into())).collect())
    }

    #[test]
    fn every_default_key_reaches_its_own_action() {
        let keymap = keymap(&[]).unwrap();
        for entry in action::entries() {
            for word in entry.keys.split(' ') {
                assert_eq!(keymap.action(Key::parse(word).unwrap()), Some(entry.action), "{word}");
            }
        }
    }

    #[test]
    fn keys_work_on_a_russian_layout() {
        let action = |word| keymap(&[]).unwrap().action(Key::parse(word).unwrap());
        let wanted = [Action::Accept, Action::SignStage, Action::NextPhase, Action::Save];
        assert_eq!(["ф", "З", "ъ", "ctrl-ы"].map(action), wanted.map(Some));
    }

    #[test]
    fn a_rebound_key_leaves_its_old_action() {
        let rebound = keymap(&[("save", "s f2")]).unwrap();
        assert_eq!(rebound.action(Key::parse("s").unwrap()), Some(Action::Save));
        assert_eq!(rebound.action(Key::parse("ctrl-s").unwrap()), None);
        assert_eq!(rebound.label(Action::Overrule), ":overrule");
        assert!(keymap(&[("safe", "s")]).unwrap_err().contains("`safe`"));
    }

    #[test]
    fn the_keys_page_lists_every_action_as_it_is() {
        let page = include_str!("../../docs/keys.md");
        for entry in action::entries() {
            let keys: Vec<String> = entry.keys.split(' ').map(|key| format!("`{}`", key.replace('|', "\\|"))).collect();
            let row = format!("| {} | `{}` | {} |", keys.join(" "), entry.name, entry.help);
            assert!(page.contains(&row), "docs/keys.md lacks {row}");
        }
    }
}

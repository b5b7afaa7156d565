//! Reads the terminal's events as they were meant. Windows reports a paste as keys, and AltGr as Control and Alt.

use std::{io, time::Duration};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use unicode_segmentation::UnicodeSegmentation;

/// Nobody types this fast, and a console delivers a paste faster.
const BURST: Duration = Duration::from_millis(4);

/// The next event or, on Windows, the next few. It waits for the first.
pub fn read() -> io::Result<Vec<Event>> {
    let mut events = vec![event::read()?];
    if !cfg!(windows) {
        return Ok(events);
    }
    while event::poll(BURST)? {
        events.push(event::read()?);
    }
    Ok(from_windows_console(events))
}

/// Two or more characters in one burst are a paste, which must never run as verdict keys.
fn from_windows_console(burst: Vec<Event>) -> Vec<Event> {
    let is_release = |event: &Event| matches!(event, Event::Key(key) if key.kind == KeyEventKind::Release);
    let events: Vec<Event> = burst.into_iter().filter(|event| !is_release(event)).map(without_alt_gr).collect();
    let text: String = events.iter().filter_map(typed).collect();
    if text.chars().count() < 2 {
        return events;
    }
    events.into_iter().filter(|event| typed(event).is_none()).chain([Event::Paste(text)]).collect()
}

/// The character is already the one that AltGr makes, such as `@` or `[`.
fn without_alt_gr(event: Event) -> Event {
    let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
    match event {
        Event::Key(key @ KeyEvent { code: KeyCode::Char(c), .. })
            if key.modifiers.contains(alt_gr) && !c.is_ascii_alphanumeric() =>
        {
            Event::Key(KeyEvent { modifiers: key.modifiers - alt_gr, ..key })
        }
        other => other,
    }
}

fn typed(event: &Event) -> Option<char> {
    let Event::Key(key) = event else { return None };
    match key.code {
        // A pasted line feed arrives as Control and Enter.
        KeyCode::Enter => Some('\n'),
        _ if key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT) => None,
        KeyCode::Char(c) => Some(c),
        KeyCode::Tab => Some('\t'),
        _ => None,
    }
}

/// What Backspace does: an emoji or an accented letter may be several characters. False if the text was empty.
pub fn erase_last(text: &mut String) -> bool {
    let start = text.grapheme_indices(true).next_back().map(|(at, _)| at);
    start.map(|start| text.truncate(start)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(c: char, modifiers: KeyModifiers) -> Event {
        Event::Key(KeyEvent::new(KeyCode::Char(c), modifiers))
    }

    #[test]
    fn a_burst_of_characters_is_a_paste_and_one_key_is_a_key() {
        let none = KeyModifiers::NONE;
        let release = Event::Key(KeyEvent::new_with_kind(KeyCode::Char('a'), none, KeyEventKind::Release));
        assert_eq!(from_windows_console(vec![key('a', none), release.clone()]), [key('a', none)]);
        let burst = vec![key('a', none), release, key('P', KeyModifiers::SHIFT), Event::Key(KeyCode::Enter.into())];
        assert_eq!(from_windows_console(burst), [Event::Paste("aP\n".into())]);
    }

    #[test]
    fn alt_gr_types_its_character() {
        let both = KeyModifiers::CONTROL | KeyModifiers::ALT;
        assert_eq!(from_windows_console(vec![key('@', both)]), [key('@', KeyModifiers::NONE)]);
        assert_eq!(from_windows_console(vec![key('a', both)]), [key('a', both)]);
    }

    #[test]
    fn a_whole_emoji_is_erased() {
        let mut text = String::from("e\u{301}👩\u{200d}💻");
        assert!(erase_last(&mut text) && text == "e\u{301}");
        assert!(erase_last(&mut text) && !erase_last(&mut text));
    }
}

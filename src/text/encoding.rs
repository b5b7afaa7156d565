//! Reads a file as plain UTF-8 with LF, and writes a changed text back the way the file came.

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("it is a binary file, not text; name a text document")]
    Binary,
    #[error("line {0} is not UTF-8 or UTF-16, and its encoding cannot be told; save the file as UTF-8")]
    Unknown(usize),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Charset {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Charset {
    fn encoding(self) -> &'static encoding_rs::Encoding {
        match self {
            Self::Utf8 => encoding_rs::UTF_8,
            Self::Utf16Le => encoding_rs::UTF_16LE,
            Self::Utf16Be => encoding_rs::UTF_16BE,
        }
    }
}

/// How a file differs from its plain twin.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Encoding {
    charset: Charset,
    bom: bool,
    /// One a line; empty when all are LF.
    endings: Vec<&'static str>,
}

pub fn decode(bytes: Vec<u8>) -> Result<(String, Encoding), DecodeError> {
    // UTF-32, by its byte order marks.
    if matches!(bytes[..], [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..]) {
        return Err(DecodeError::Unknown(1));
    }
    let charset = charset_of(&bytes);
    let mut text = match charset {
        Charset::Utf8 => String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = memchr::memchr_iter(b'\n', valid).count() + 1;
            if error.as_bytes().contains(&0) { DecodeError::Binary } else { DecodeError::Unknown(line) }
        })?,
        _ => charset
            .encoding()
            .decode_without_bom_handling_and_without_replacement(&bytes)
            .ok_or(DecodeError::Binary)?
            .into_owned(),
    };
    if memchr::memchr(0, text.as_bytes()).is_some() {
        return Err(DecodeError::Binary);
    }
    let bom = text.starts_with('\u{feff}');
    if bom {
        text.remove(0);
    }
    let mut endings = Vec::new();
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        (text, endings) = with_plain_endings(&text);
    }
    Ok((text, Encoding { charset, bom, endings }))
}

fn charset_of(bytes: &[u8]) -> Charset {
    // Without a BOM, UTF-16 shows by the zero half of its ASCII characters.
    let sample = &bytes[..bytes.len().min(512)];
    let zeros = |offset| sample.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count();
    match bytes {
        [0xff, 0xfe, ..] => Charset::Utf16Le,
        [0xfe, 0xff, ..] => Charset::Utf16Be,
        [1..=255, 0, ..] if zeros(0) == 0 && zeros(1) * 16 > sample.len() => Charset::Utf16Le,
        [0, 1..=255, ..] if zeros(1) == 0 && zeros(0) * 16 > sample.len() => Charset::Utf16Be,
        _ => Charset::Utf8,
    }
}

fn with_plain_endings(text: &str) -> (String, Vec<&'static str>) {
    // A lone CR ends a line only in a file that has no LF at all.
    let separator = if text.contains('\n') { '\n' } else { '\r' };
    let (mut plain, mut endings) = (String::with_capacity(text.len()), Vec::new());
    for line in text.split_inclusive(separator) {
        let ending = ["\r\r\n", "\r\n", "\n", "\r"].into_iter().find(|ending| line.ends_with(ending));
        match ending.filter(|_| line.ends_with(separator)) {
            Some(ending) => {
                plain.push_str(&line[..line.len() - ending.len()]);
                plain.push('\n');
                endings.push(ending);
            }
            None => plain.push_str(line),
        }
    }
    if endings.iter().all(|&ending| ending == "\n") {
        endings.clear();
    }
    (plain, endings)
}

impl Encoding {
    /// What sets the file apart from plain UTF-8 with LF, if anything does.
    pub fn oddity(&self) -> Option<&'static str> {
        match self {
            Self { charset: Charset::Utf16Le | Charset::Utf16Be, .. } => Some("UTF-16"),
            Self { bom: true, .. } => Some("a byte order mark"),
            _ if self.endings.first() == Some(&"\r") => Some("CR line endings"),
            _ => (!self.endings.is_empty()).then_some("CRLF line endings"),
        }
    }

    /// The bytes of `new`, a changed copy of the decoded text `old`. Lines that stay keep their endings.
    pub fn encode(&self, old: &str, new: &str) -> Vec<u8> {
        let mut text = String::from(if self.bom { "\u{feff}" } else { "" });
        match self.endings.first() {
            None => text.push_str(new),
            Some(usual) => {
                let before: Vec<&str> = old.split_inclusive('\n').collect();
                let after: Vec<&str> = new.split_inclusive('\n').collect();
                let tail = before.iter().rev().zip(after.iter().rev()).take_while(|(a, b)| a == b).count();
                for (index, line) in after.iter().enumerate() {
                    let was = if index >= after.len() - tail { index + before.len() - after.len() } else { index };
                    match line.strip_suffix('\n') {
                        Some(line) => text.extend([line, self.endings.get(was).unwrap_or(usual)]),
                        None => text.push_str(line),
                    }
                }
            }
        }
        match self.charset {
            Charset::Utf8 => text.into_bytes(),
            Charset::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Charset::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_reads_as_the_plain_twin_and_is_written_back_as_it_came() {
        let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
        for bytes in [
            b"# a\r\nb\nc".to_vec(),
            b"# a\rb\rc".to_vec(),
            "\u{feff}# a\nb\nc".as_bytes().to_vec(),
            utf16("\u{feff}# a\r\nb\r\nc", u16::to_le_bytes),
            utf16("# a\nb\nc", u16::to_be_bytes),
        ] {
            let (text, encoding) = decode(bytes.clone()).unwrap();
            assert_eq!(text, "# a\nb\nc");
            assert_eq!(encoding.encode(&text, &text), bytes);
        }
    }

    #[test]
    fn mixed_endings_survive_lines_added_above_them() {
        let (text, encoding) = decode(b"a\r\nb\nc\r\n".to_vec()).unwrap();
        assert!(encoding.encode(&text, &format!("x\ny\n{text}")).ends_with(b"\na\r\nb\nc\r\n"));
    }

    #[test]
    fn what_is_not_text_says_why() {
        assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0\0\0".to_vec()), Err(DecodeError::Binary));
        assert_eq!(decode(b"ok\n\xcf\xf0\xe8".to_vec()), Err(DecodeError::Unknown(2)));
    }
}

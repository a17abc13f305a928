//! Reads the command's own text input, from arguments, standard input or a small file.

use std::io::{self, Read};
use std::path::Path;

use crate::error::{Error, Result};

/// The argument that stands for standard input.
pub const STDIN: &str = "-";

pub fn read_file(path: &Path) -> Result<String> {
    let name = path.display().to_string();
    let bytes = std::fs::read(path).map_err(|cause| Error::io(format!("read {name}"), cause))?;
    decode(&bytes, &name)
}

/// The arguments as one text or, for `-`, standard input, which may take up to `limit` bytes.
pub fn words_or_stdin(words: &[String], limit: usize, limit_name: &str) -> Result<String> {
    if words != [STDIN] {
        return Ok(words.join(" "));
    }
    // Allow for UTF-16 and a final newline. The library enforces the exact limit.
    let most = (limit as u64).saturating_mul(2).saturating_add(8);
    let mut bytes = Vec::new();
    let read = io::stdin().take(most).read_to_end(&mut bytes);
    if read.map_err(|cause| Error::io("read standard input", cause))? as u64 == most {
        return Err(Error::invalid(format!(
            "standard input is over the limit of {limit} bytes ({limit_name})"
        )));
    }
    Ok(decode(&bytes, "standard input")?.trim_end_matches(['\r', '\n']).into())
}

/// The lines that are not blank, with their numbers.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// UTF-8, or UTF-16 with a byte-order mark.
fn decode(bytes: &[u8], name: &str) -> Result<String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
        let text = text.ok().filter(|_| odd.is_empty());
        text.ok_or_else(|| Error::invalid(format!("{name}: not valid UTF-16")))
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => {
            str::from_utf8(rest).map(Into::into).map_err(|at| {
                let line = rest[..at.valid_up_to()].split(|&byte| byte == b'\n').count();
                Error::invalid(format!("{name}:{line}: not valid UTF-8"))
            })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_tell_the_encoding_and_nothing_is_guessed() {
        for bytes in
            [&b"\xC3\xA9"[..], b"\xEF\xBB\xBF\xC3\xA9", b"\xFF\xFE\xE9\0", b"\xFE\xFF\0\xE9"]
        {
            assert_eq!(decode(bytes, "f").unwrap(), "é");
        }
        assert_eq!(decode(b"a\ncaf\xE9", "f").unwrap_err().message, "f:2: not valid UTF-8");
        assert_eq!(decode(b"\xFF\xFEa", "f").unwrap_err().message, "f: not valid UTF-16");
    }
}

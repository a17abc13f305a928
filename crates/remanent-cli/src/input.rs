//! Reads the command's own text input, from arguments, standard input or a small file.

use std::io::{self, Read};
use std::path::Path;

use remanent::internal::decode_text;
use remanent_api::{Error, Result};

/// The argument that stands for standard input.
pub const STDIN: &str = "-";

pub fn read_file(path: &Path) -> Result<String> {
    let name = path.display().to_string();
    let bytes = std::fs::read(path).map_err(|cause| Error::io(format!("read {name}"), cause))?;
    Ok(decode_text(&bytes, &name)?)
}

/// The arguments as one text or, for `-`, standard input, which may take up to `limit` bytes.
pub fn words_or_stdin(words: &[String], limit: usize, limit_name: &str) -> Result<String> {
    if words != [STDIN] {
        return Ok(words.join(" "));
    }
    // Allow for UTF-16 and a final newline. The library enforces the exact limit.
    let bytes = read_stdin(limit.saturating_mul(2).saturating_add(7), limit, limit_name)?;
    Ok(decode_text(&bytes, "standard input")?.trim_end_matches(['\r', '\n']).into())
}

/// Reads a file's content unchanged, including any byte-order mark and final newline.
pub fn file_from_stdin(limit: usize) -> Result<String> {
    String::from_utf8(read_stdin(limit, limit, "file_bytes")?).map_err(|fault| {
        let at = fault.utf8_error().valid_up_to();
        Error::invalid(format!("standard input is not valid UTF-8, at byte {at}"))
    })
}

/// Fails, naming the limit, if there are more than `max_bytes`.
fn read_stdin(max_bytes: usize, limit: usize, limit_name: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = io::stdin().take((max_bytes as u64).saturating_add(1)).read_to_end(&mut bytes);
    if read.map_err(|cause| Error::io("read standard input", cause))? > max_bytes {
        let cause = format!("standard input is over the limit of {limit} bytes ({limit_name})");
        return Err(Error::invalid(cause));
    }
    Ok(bytes)
}

/// The lines that are not blank, with their numbers.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

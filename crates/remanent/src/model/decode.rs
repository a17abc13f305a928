//! Turns bytes into text: by their byte-order mark, or else as UTF-8.

use encoding_rs::{DecoderResult, UTF_8};

use super::{Error, Result};

/// Never valid in UTF-8. It replaces bytes that cannot be decoded, so that only the record or line
/// that holds them is refused.
const INVALID: u8 = 0xFF;

/// Refuses decoded text that has zeros between its first characters. Zeros before them alone are a
/// gap that a crash has left, after which there may be good records.
pub(crate) fn check_start(text: &[u8]) -> Result<(), &'static str> {
    if text.iter().take(8).skip_while(|&&byte| byte == 0).take(4).any(|&byte| byte == 0) {
        return Err("the text is UTF-32, or UTF-16 without a byte-order mark: save it as UTF-8");
    }
    Ok(())
}

/// Decodes a stream, a piece at a time.
pub(crate) struct Decoder(encoding_rs::Decoder);

impl Decoder {
    pub fn new() -> Self {
        Self(UTF_8.new_decoder())
    }

    pub fn decode(&mut self, mut bytes: &[u8], is_last: bool, text: &mut Vec<u8>) {
        let mut buffer = [0; 8192];
        loop {
            let (result, read, written) =
                self.0.decode_to_utf8_without_replacement(bytes, &mut buffer, is_last);
            text.extend(&buffer[..written]);
            bytes = &bytes[read..];
            match result {
                DecoderResult::InputEmpty => return,
                DecoderResult::Malformed(..) => text.push(INVALID),
                DecoderResult::OutputFull => {}
            }
        }
    }
}

/// Decodes a whole file, or standard input. An error calls it `name`.
pub fn decode_text(bytes: &[u8], name: &str) -> Result<String> {
    let mut text = Vec::new();
    Decoder::new().decode(bytes, true, &mut text);
    check_start(&text).map_err(|cause| Error::invalid(format!("{name}: {cause}")))?;
    String::from_utf8(text).map_err(|fault| {
        let line =
            fault.as_bytes()[..fault.utf8_error().valid_up_to()].split(|&it| it == b'\n').count();
        Error::invalid(format!("{name}:{line}: not valid UTF-8 or UTF-16: save it as UTF-8"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_tell_the_encoding_and_nothing_is_guessed() {
        for bytes in
            [&b"\xC3\xA9"[..], b"\xEF\xBB\xBF\xC3\xA9", b"\xFF\xFE\xE9\0", b"\xFE\xFF\0\xE9"]
        {
            assert_eq!(decode_text(bytes, "f").unwrap(), "é");
        }
        let refusal = |bytes| decode_text(bytes, "f").unwrap_err().to_string();
        assert!(refusal(b"a\ncaf\xE9").starts_with("f:2: not valid UTF-8"));
        assert!(refusal(b"\xFF\xFEa").starts_with("f:1: not valid UTF-8 or UTF-16"));
        for bytes in [&b"a\0b\0"[..], b"\0a\0b", b"\xFF\xFE\0\0a\0\0\0", b"\0\0\xFE\xFF\0\0\0a"] {
            assert!(refusal(bytes).ends_with("without a byte-order mark: save it as UTF-8"));
        }
    }
}

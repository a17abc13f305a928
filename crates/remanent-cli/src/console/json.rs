//! JSON that is safe to show on a terminal.

use std::io::{self, Write};

/// The first byte, in UTF-8, of U+0080 to U+00BF.
const LATIN_LEAD: u8 = 0xC2;

/// A writer that escapes DEL and the C1 controls. JSON allows them unescaped, but terminals
/// interpret some of them.
pub struct JsonOut<W> {
    output: W,
    holds_lead: bool,
    pipe_closed: bool,
}

impl<W: Write> JsonOut<W> {
    pub fn new(output: W) -> Self {
        Self { output, holds_lead: false, pipe_closed: false }
    }

    /// Whether writing failed because the pipe was closed.
    pub fn pipe_closed(&self) -> bool {
        self.pipe_closed
    }

    fn watch(&mut self, result: io::Result<()>) -> io::Result<()> {
        result.inspect_err(|cause| self.pipe_closed |= cause.kind() == io::ErrorKind::BrokenPipe)
    }
}

impl<W: Write> Write for JsonOut<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut safe = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            match (std::mem::take(&mut self.holds_lead), byte) {
                (true, 0x80..=0x9F) | (false, 0x7F) => write!(safe, "\\u{byte:04x}")?,
                (true, _) => safe.extend([LATIN_LEAD, byte]),
                (false, LATIN_LEAD) => self.holds_lead = true,
                (false, _) => safe.push(byte),
            }
        }
        let written = self.output.write_all(&safe);
        self.watch(written).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.output.flush();
        self.watch(flushed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_escaped_wherever_a_write_ends() {
        let mut json = JsonOut::new(Vec::new());
        for byte in "\"£5\u{9b}2J\u{7f}蜂\"".bytes() {
            json.write_all(&[byte]).unwrap();
        }
        assert_eq!(String::from_utf8(json.output).unwrap(), r#""£5\u009b2J\u007f蜂""#);
    }
}

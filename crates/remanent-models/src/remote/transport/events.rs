//! Reads server-sent events.

use std::io::{self, BufRead};

pub(in crate::remote) struct Event {
    pub is_error: bool,
    pub data: String,
}

pub(in crate::remote) struct Events<R> {
    reader: R,
    /// A line feed that comes next belongs to the last line's end.
    after_return: bool,
}

impl<R: BufRead> Events<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, after_return: false }
    }

    /// The next event that has data. Some servers leave out the blank line after their last.
    pub fn next(&mut self) -> io::Result<Option<Event>> {
        let (mut is_error, mut lines) = (false, Vec::new());
        while let Some(line) = self.line()? {
            // Only a whole line is decoded, since a read can end within a character.
            let line = String::from_utf8_lossy(&line);
            let line = line.trim_start_matches('\u{feff}');
            let (field, value) = line.split_once(':').unwrap_or((line, ""));
            let value = value.strip_prefix(' ').unwrap_or(value);
            match field {
                "" if line.is_empty() && !lines.is_empty() => break,
                "" if line.is_empty() => is_error = false,
                "event" => is_error = value == "error",
                // Older releases of llama.cpp send errors in a field of their own.
                "data" | "error" if !value.is_empty() => {
                    is_error |= field == "error";
                    lines.push(value.to_owned());
                }
                _ => {}
            }
        }
        Ok((!lines.is_empty()).then(|| Event { is_error, data: lines.join("\n") }))
    }

    /// The next line that was finished, by CR, LF or both.
    fn line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let bytes = match self.reader.fill_buf() {
                Ok([]) => return Ok(None),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            if std::mem::take(&mut self.after_return) && bytes[0] == b'\n' {
                self.reader.consume(1);
            } else if let Some(end) = bytes.iter().position(|byte| b"\r\n".contains(byte)) {
                line.extend(&bytes[..end]);
                self.after_return = bytes[end] == b'\r';
                self.reader.consume(end + 1);
                return Ok(Some(line));
            } else {
                line.extend(bytes);
                let length = bytes.len();
                self.reader.consume(length);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_are_the_same_however_the_bytes_arrive() {
        let stream = "\u{feff}data: 你好\r\n\r\n: ping\n\nid: 1\ndata:a\r\n: ping\r\ndata:  b\r\r\
            event: error\ndata: c\n\ndata: d\n\nerror: e\ndata: unfinished";
        for size in 1..=stream.len() {
            let mut events = Events::new(io::BufReader::with_capacity(size, stream.as_bytes()));
            let events: Vec<_> = std::iter::from_fn(|| events.next().unwrap()).collect();
            let events: Vec<_> = events.iter().map(|e| (e.data.as_str(), e.is_error)).collect();
            let expected =
                [("你好", false), ("a\n b", false), ("c", true), ("d", false), ("e", true)];
            assert_eq!(events, expected, "{size} bytes at a time");
        }
    }
}

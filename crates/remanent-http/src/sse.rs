//! A parser of server-sent events.

use std::io::{self, BufRead};

/// The fields between two blank lines. A keep-alive has none.
#[derive(Debug, Default)]
pub struct Event {
    /// The `id` field, from which a client can resume.
    pub id: Option<String>,
    /// Whether the event's type is `error`.
    pub is_error: bool,
    /// The non-empty `data` fields, joined by line feeds.
    pub data: String,
}

/// Reads [`Event`]s from a stream.
pub struct EventReader<R> {
    reader: R,
    /// The last line ended with CR, so an LF that comes next is part of the same line ending.
    after_return: bool,
}

impl<R: BufRead> EventReader<R> {
    /// Starts at the reader's current position.
    pub fn new(reader: R) -> Self {
        Self { reader, after_return: false }
    }

    /// Returns the next event, even one without data, or `None` at the end of the stream.
    pub fn next_event(&mut self) -> io::Result<Option<Event>> {
        let mut event = Event::default();
        while let Some(line) = self.line()? {
            // Only a whole line is decoded, since a read can end within a character.
            let line = String::from_utf8_lossy(&line);
            let line = line.trim_start_matches('\u{feff}');
            let (field, value) = line.split_once(':').unwrap_or((line, ""));
            let value = value.strip_prefix(' ').unwrap_or(value);
            match field {
                "" if line.is_empty() => return Ok(Some(event)),
                "id" => event.id = Some(value.to_owned()),
                "event" => event.is_error = value == "error",
                // Older releases of llama.cpp send errors in a field of their own.
                "data" | "error" if !value.is_empty() => {
                    event.is_error |= field == "error";
                    if !event.data.is_empty() {
                        event.data.push('\n');
                    }
                    event.data.push_str(value);
                }
                _ => {}
            }
        }
        // Some servers leave out the blank line after their last event.
        Ok(Some(event).filter(|event| !event.data.is_empty()))
    }

    /// Returns the next event that has data, or `None` at the end of the stream.
    pub fn next_with_data(&mut self) -> io::Result<Option<Event>> {
        loop {
            match self.next_event()? {
                Some(event) if event.data.is_empty() => {}
                event => return Ok(event),
            }
        }
    }

    /// Returns the next complete line. It may end with CR, LF or both.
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
            let mut events =
                EventReader::new(io::BufReader::with_capacity(size, stream.as_bytes()));
            let events: Vec<_> = std::iter::from_fn(|| events.next_with_data().unwrap()).collect();
            let events: Vec<_> = events.iter().map(|e| (e.data.as_str(), e.is_error)).collect();
            let expected =
                [("你好", false), ("a\n b", false), ("c", true), ("d", false), ("e", true)];
            assert_eq!(events, expected, "{size} bytes at a time");
        }
    }

    #[test]
    fn keep_alives_and_bare_ids_are_events_unless_unfinished() {
        let mut events =
            EventReader::new(&b": ping\n\nid: 1\n\ndata: a\nid: 2\n\nid: 3\ndata: b"[..]);
        let events: Vec<_> = std::iter::from_fn(|| events.next_event().unwrap()).collect();
        let events: Vec<_> = events.iter().map(|e| (e.id.as_deref(), e.data.as_str())).collect();
        assert_eq!(events, [(None, ""), (Some("1"), ""), (Some("2"), "a")]);
    }
}

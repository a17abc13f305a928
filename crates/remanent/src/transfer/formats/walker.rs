//! Follows a file's structure (records side by side, in arrays, or under `messages`) and sends each
//! record to the reader of its format.

use std::io;

use remanent_json::text;
use serde_json::{Map, Value};

use super::chat::{self, Chat};
use super::json::Parsed;
use super::output::{Origin, Output};
use super::scanner::{End, Scanner, Span};
use super::{
    EXPORT_KEY, EXPORT_VERSION, FACT_KEY, FILE_KEY, Item, Problem, RECORD_KEY, json, vendors,
};
use crate::model::{Limits, check_start, fields};
use crate::transfer::{ExportedFact, ExportedFile, ExportedRecord};

/// The most that one record may take. A ChatGPT or Claude conversation is one record.
const RECORD_BYTES: usize = 128 << 20;

pub(super) fn walk(source: &mut dyn io::Read, output: &mut Output) -> io::Result<()> {
    let limits = output.options.limits;
    // JSON spells a control character in six bytes, and every exported file must come back.
    let file_line = limits.file_bytes.saturating_add(1 << 20).saturating_mul(6);
    let record_bytes = RECORD_BYTES.max(limits.message_bytes.saturating_mul(2)).max(file_line);
    walk_within(record_bytes, source, output)
}

pub(super) fn walk_within(
    record_bytes: usize,
    source: &mut dyn io::Read,
    output: &mut Output,
) -> io::Result<()> {
    let mut walker = Walker { scanner: Scanner::new(source, record_bytes), output, record_bytes };
    match check_start(walker.scanner.start()) {
        Ok(()) => walker.file(),
        Err(cause) => walker.output.problem(Problem::new(cause)),
    }
    walker.scanner.finish()
}

struct Walker<'w, 's, 'o> {
    scanner: Scanner<'s>,
    output: &'w mut Output<'o>,
    record_bytes: usize,
}

/// What an array stands in, which decides what it may hold.
#[derive(Clone, Copy, PartialEq)]
enum Parent {
    File,
    Array,
    Wrapper,
}

/// The record at the cursor.
enum Record {
    /// An object whose `messages` start at this offset. They are read one by one.
    Wrapper(Span, usize, Result<Parsed, String>),
    Whole(Span, Result<Parsed, String>),
}

impl Walker<'_, '_, '_> {
    fn next_token(&mut self) -> Option<u8> {
        if self.output.is_stopped() { None } else { self.scanner.next_token() }
    }

    fn file(&mut self) {
        let mut lines = Chat::lines();
        while let Some(token) = self.next_token() {
            let origin = Origin { line: self.scanner.line(), item: None };
            match token {
                b'{' => {
                    let record = self.measure();
                    self.record(record, origin, &mut lines);
                }
                b'[' if self.scanner.opens_array() => {
                    self.array(Chat::array(), Parent::File);
                }
                _ => {
                    self.scanner.skip_line();
                    self.output.not_a_record(origin.problem(match token {
                        b'#' | b'/' => "not a JSON object (JSON has no comments)",
                        b'`' => "not a JSON object (remove the Markdown fence)",
                        _ => "not a JSON object",
                    }));
                }
            }
        }
    }

    /// Reads the array at the cursor, and says whether its `]` was found.
    fn array(&mut self, mut chat: Chat, parent: Parent) -> bool {
        let (line, column) = (self.scanner.line(), self.scanner.column());
        self.scanner.advance(1);
        let (mut item, mut last_was_whole) = (0, true);
        let closed = loop {
            let Some(token) = self.next_token() else { break false };
            item += 1;
            let origin = Origin { line: self.scanner.line(), item: Some(item) };
            let is_aligned = self.scanner.starts_line() && self.scanner.column() <= column;
            match token {
                b']' => {
                    self.scanner.advance(1);
                    break true;
                }
                // In a file of one chat a line, the next chat follows one that was cut short.
                b'[' if is_aligned && item > 1 && !last_was_whole => break false,
                b'[' if parent == Parent::File => {
                    self.array(Chat::array(), Parent::Array);
                }
                b'{' | b'[' => match self.measure() {
                    Record::Wrapper(..) if parent == Parent::Wrapper => break false,
                    record => last_was_whole = self.record(record, origin, &mut chat),
                },
                _ => {
                    self.scanner.skip_item();
                    self.output.not_a_record(origin.problem("not a JSON object"));
                }
            }
        };
        chat.finish(self.output);
        if !closed && last_was_whole {
            let cause = "the array that starts here is not closed: it may be cut short";
            self.output.unreadable(Origin { line, item: None }.problem(cause));
        }
        closed
    }

    fn measure(&mut self) -> Record {
        let span = self.scanner.scan();
        let (bytes, line) = (self.scanner.bytes(span.length), self.scanner.line());
        if let Some(start) = span.messages_start {
            let tail = match (span.end, span.messages_end) {
                (End::Closed, Some(end)) => &bytes[end..],
                _ => b"}",
            };
            let header = json::parse(&[&bytes[..start], b"null", tail].concat(), line);
            // A message with words of its own is no wrapper, whatever its other keys.
            let object = header.as_ref().ok().and_then(|it| it.value.as_object());
            if !object.is_some_and(|object| fields::has(object, &["text", "content"])) {
                return Record::Wrapper(span, start, header);
            }
        }
        let value = match span.end {
            End::TooLarge => Err(format!("over the limit of {} bytes a record", self.record_bytes)),
            _ => json::parse(bytes, line),
        };
        Record::Whole(span, value)
    }

    /// Reads the record at the cursor, and says whether its end was found.
    fn record(&mut self, record: Record, origin: Origin, chat: &mut Chat) -> bool {
        match record {
            Record::Wrapper(span, start, header) => self.wrapper(&span, start, header, origin),
            Record::Whole(span, Ok(Parsed { value, json })) => {
                self.scanner.advance(span.length);
                match value {
                    Value::Object(object) => self.object(&object, &json, origin, chat),
                    _ => self.output.not_a_record(origin.problem("not a JSON object")),
                }
                true
            }
            Record::Whole(span, Err(cause)) => {
                self.skip(&span, cause, origin);
                span.end == End::Closed
            }
        }
    }

    fn skip(&mut self, span: &Span, mut cause: String, origin: Origin) {
        let in_array = origin.item.is_some();
        match span.end {
            // A wrong encoding leaves the brackets sound. Wrong quotes may have hidden a record's end.
            End::Closed if str::from_utf8(self.scanner.bytes(span.length)).is_err() => {
                self.scanner.advance(span.length);
            }
            End::Closed => self.scanner.skip_broken(span.length, in_array),
            End::Broken | End::TooLarge => {
                self.scanner.skip_broken(usize::MAX, in_array);
                let (ended, line) = (self.scanner.next_token().is_none(), self.scanner.line());
                if ended && (in_array || line > origin.line + 1) {
                    cause += "; nothing after it could be read";
                } else if line > origin.line + 1 {
                    cause += &format!("; reading went on at line {line}");
                }
            }
        }
        self.output.unreadable(origin.problem(cause));
    }

    fn object(&mut self, object: &Map<String, Value>, json: &str, origin: Origin, chat: &mut Chat) {
        if let Some(version) = object.get(EXPORT_KEY) {
            self.output.recognise();
            if version.as_u64().is_none_or(|version| version > EXPORT_VERSION) {
                self.output.problem(origin.problem(format!(
                    "this export is in a newer format than version {EXPORT_VERSION}: \
                     upgrade Remanent to import it"
                )));
                self.output.stop();
            }
        } else if let Some(item) = read_exported(object, json, &self.output.options.limits) {
            self.output.recognise();
            match item {
                Ok(item) => self.output.send(item),
                Err(cause) => self.output.problem(origin.problem(cause)),
            }
        } else if let Some(thread) = vendors::read(object, &self.output.options.limits) {
            thread.with_numbers_of(json).send(origin, self.output);
        } else {
            chat.add_record(object, json, origin, self.output);
        }
    }

    fn wrapper(
        &mut self,
        span: &Span,
        start: usize,
        header: Result<Parsed, String>,
        origin: Origin,
    ) -> bool {
        self.output.recognise();
        let column = self.scanner.column();
        let chat = header.and_then(|header| Chat::wrapped(&header.json, origin, self.output));
        let chat = chat.unwrap_or_else(|cause| {
            self.output.problem(origin.problem(format!("{cause}; this chat was left out")));
            Chat::left_out()
        });
        self.scanner.advance(start);
        if !self.array(chat, Parent::Wrapper) {
            return false;
        }

        let tail = self.scanner.scan_rest_of_object();
        if tail.end != End::Closed {
            self.scanner.skip_to_column(column);
            let line = self.scanner.line();
            self.output.problem(origin.problem(format!(
                "not valid JSON after the chat's messages; reading went on at line {line}"
            )));
            return false;
        }
        // Unless the whole object was in view, its header was read without these keys.
        if span.end != End::Closed {
            let late = [b"{\"\":null", self.scanner.bytes(tail.length)].concat();
            if json::parse(&late, origin.line).map_or(true, |late| chat::names_owner(&late.value)) {
                self.output.problem(origin.problem(
                    "this chat is too large or too damaged to read ahead in, so what follows \
                     `messages` was not applied: put `user` and `conversation` first",
                ));
            }
        }
        self.scanner.advance(tail.length);
        true
    }
}

/// Reads an export's line for a fact, a file or another record. `None` for any other object.
fn read_exported(
    object: &Map<String, Value>,
    json: &str,
    limits: &Limits,
) -> Option<Result<Item, String>> {
    let key = [FACT_KEY, FILE_KEY, RECORD_KEY].into_iter().find(|&key| object.contains_key(key))?;
    let json = text::member(json, key)?;
    Some(match key {
        FACT_KEY => ExportedFact::read(json, limits).map(|fact| Item::Fact(fact.into())),
        FILE_KEY => ExportedFile::read(json, limits).map(Item::File),
        _ => ExportedRecord::read(json, limits).map(|record| Item::Record(record.into())),
    })
}

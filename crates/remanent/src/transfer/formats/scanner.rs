//! Finds the bounds of JSON records in a stream without parsing them, so that one record at a time
//! is in memory and a broken one costs only itself.

use std::io::{self, Read};

use crate::model::Decoder;
use crate::model::fields::is_named;

/// Deeper than the parser goes. It also bounds how often unclosed records make us scan the same bytes.
const MAX_DEPTH: usize = 256;
const PIECE_BYTES: u64 = 64 << 10;

/// The bounds of the record at the cursor, as offsets from the cursor.
pub(super) struct Span {
    pub length: usize,
    pub end: End,
    /// Where the `[` of the record's own `messages` is.
    pub messages_start: Option<usize>,
    /// Just past the matching `]`.
    pub messages_end: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    /// Its brackets balance, though it may be invalid in other ways.
    Closed,
    Broken,
    TooLarge,
}

pub(super) struct Scanner<'a> {
    source: &'a mut dyn Read,
    decoder: Decoder,
    /// Whether the last byte decoded was a carriage return.
    after_cr: bool,
    exhausted: bool,
    error: Option<io::Error>,
    text: Vec<u8>,
    cursor: usize,
    line: u64,
    column: usize,
    /// Whether only blanks come before the cursor on its line.
    starts_line: bool,
    record_bytes: usize,
}

impl<'a> Scanner<'a> {
    /// No more than about `record_bytes` are held at once.
    pub fn new(source: &'a mut dyn Read, record_bytes: usize) -> Self {
        Self {
            source,
            decoder: Decoder::new(),
            after_cr: false,
            exhausted: false,
            error: None,
            text: Vec::new(),
            cursor: 0,
            line: 1,
            column: 0,
            starts_line: true,
            record_bytes,
        }
    }

    /// A failed read looks like the end of the input until this is called.
    pub fn finish(self) -> io::Result<()> {
        self.error.map_or(Ok(()), Err)
    }

    /// The first bytes of the text. Call it before reading on.
    pub fn start(&mut self) -> &[u8] {
        self.peek(7);
        &self.text
    }

    pub fn line(&self) -> u64 {
        self.line
    }

    pub fn column(&self) -> usize {
        self.column
    }

    pub fn starts_line(&self) -> bool {
        self.starts_line
    }

    /// The next `length` bytes, which must have been scanned.
    pub fn bytes(&self, length: usize) -> &[u8] {
        &self.text[self.cursor..self.cursor + length]
    }

    #[inline]
    fn peek(&mut self, offset: usize) -> Option<u8> {
        match self.text.get(self.cursor + offset) {
            Some(&byte) => Some(byte),
            None => self.read_up_to(offset),
        }
    }

    #[cold]
    fn read_up_to(&mut self, offset: usize) -> Option<u8> {
        self.text.drain(..self.cursor);
        self.cursor = 0;
        while self.text.len() <= offset && !self.exhausted {
            self.read_more();
        }
        self.text.get(offset).copied()
    }

    /// Appends the next piece of the input, with each line ending as `\n`. JSON allows no raw carriage
    /// return in a string, so that cannot change a message.
    fn read_more(&mut self) {
        let (mut bytes, mut piece) = (Vec::new(), Vec::new());
        self.error = self.source.take(PIECE_BYTES).read_to_end(&mut bytes).err();
        self.exhausted = self.error.is_some() || bytes.is_empty();
        self.decoder.decode(&bytes, self.exhausted, &mut piece);
        self.text.extend(piece.into_iter().filter_map(|byte| {
            match (std::mem::replace(&mut self.after_cr, byte == b'\r'), byte) {
                (true, b'\n') => None,
                (_, b'\r') => Some(b'\n'),
                _ => Some(byte),
            }
        }));
    }

    fn is_at(&mut self, bytes: &[u8]) -> bool {
        bytes.iter().enumerate().all(|(offset, &byte)| self.peek(offset) == Some(byte))
    }

    /// Moves past `length` bytes, which must have been scanned.
    pub fn advance(&mut self, length: usize) {
        let passed = &self.text[self.cursor..self.cursor + length];
        let newlines = passed.iter().filter(|&&byte| byte == b'\n').count();
        let mut last_line = passed;
        if newlines > 0 {
            last_line = passed.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
            self.line += newlines as u64;
            (self.column, self.starts_line) = (0, true);
        }
        self.column += last_line.len();
        self.starts_line &= last_line.trim_ascii().is_empty();
        self.cursor += length;
    }

    /// Moves past whatever may stand between records, and gives the byte after it.
    pub fn next_token(&mut self) -> Option<u8> {
        loop {
            match self.peek(0)? {
                // 0x1A ends a DOS file, and 0x1E starts a record of a JSON text sequence.
                b' ' | b'\t' | b'\n' | b',' | 0x0C | 0x1A | 0x1E => self.advance(1),
                byte if byte.is_ascii() => return Some(byte),
                byte => {
                    let invisible = ["\u{FEFF}", "\u{A0}", "\u{200B}", "\u{3000}"];
                    match invisible.iter().find(|mark| self.is_at(mark.as_bytes())) {
                        Some(mark) => self.cursor += mark.len(),
                        None => return Some(byte),
                    }
                }
            }
        }
    }

    /// Whether the `[` at the cursor opens an array of records, not a line such as `[INFO] ready`.
    pub fn opens_array(&mut self) -> bool {
        let mut blank = true;
        for offset in 1..4096 {
            match self.peek(offset) {
                Some(b'{') => return true,
                Some(b']') if blank => return true,
                Some(b'\n') | None => return blank,
                Some(byte) => blank &= byte.is_ascii_whitespace() || byte == b'[',
            }
        }
        true
    }

    /// Measures the object or array at the cursor, without moving.
    pub fn scan(&mut self) -> Span {
        self.scan_inside(Vec::new())
    }

    /// Measures the rest of an object, the cursor being just past one of its values.
    pub fn scan_rest_of_object(&mut self) -> Span {
        self.scan_inside(vec![b'}'])
    }

    fn scan_inside(&mut self, mut closers: Vec<u8>) -> Span {
        let (mut messages_start, mut messages_end) = (None, None);
        let mut key = 0..0;
        let mut previous = 0;
        let mut at = 0;
        let end = loop {
            if at > self.record_bytes {
                break End::TooLarge;
            }
            let Some(byte) = self.peek(at) else { break End::Broken };
            match byte {
                b'"' => {
                    let start = at + 1;
                    at = self.string_end(start);
                    key = start..at;
                    if self.peek(at) != Some(b'"') {
                        break if at > self.record_bytes { End::TooLarge } else { End::Broken };
                    }
                }
                // In JSON that was escaped twice, each record would open a string that runs to the
                // end of the line.
                b'\\' if matches!(self.peek(at + 1), Some(b'"' | b'\\')) => at += 1,
                b'{' | b'[' => {
                    // Where a key belongs, this is the next record, and the present one is cut short.
                    if closers.last() == Some(&b'}') && previous != b':'
                        || closers.len() > MAX_DEPTH
                    {
                        break End::Broken;
                    }
                    if byte == b'[' && closers == b"}" && messages_start.is_none() {
                        let key = str::from_utf8(&self.bytes(at)[key.clone()]);
                        messages_start =
                            key.is_ok_and(|key| is_named(key, "messages")).then_some(at);
                    }
                    closers.push(if byte == b'{' { b'}' } else { b']' });
                }
                b'}' | b']' => {
                    let matched = closers.pop() == Some(byte);
                    if !matched || closers.is_empty() {
                        at += 1;
                        break if matched { End::Closed } else { End::Broken };
                    }
                    if closers.len() == 1 && messages_start.is_some() {
                        messages_end.get_or_insert(at + 1);
                    }
                }
                _ => {}
            }
            if !byte.is_ascii_whitespace() {
                previous = byte;
            }
            at += 1;
        };
        Span { length: at, end, messages_start, messages_end }
    }

    /// The offset of the closing quote, or of where the string turns out to have none.
    fn string_end(&mut self, mut at: usize) -> usize {
        while at <= self.record_bytes {
            match self.peek(at) {
                None | Some(b'"' | b'\n') => break,
                Some(b'\\') if matches!(self.peek(at + 1), Some(b'"' | b'\\')) => at += 2,
                Some(_) => at += 1,
            }
        }
        at
    }

    /// Moves to the end of the line.
    pub fn skip_line(&mut self) {
        while self.peek(0).is_some_and(|byte| byte != b'\n') {
            self.advance(1);
        }
    }

    /// Moves past an item of an array that is neither object nor array.
    pub fn skip_item(&mut self) {
        loop {
            let mut length = 1;
            if self.peek(0) == Some(b'"') {
                length = self.string_end(1);
                length += usize::from(self.peek(length) == Some(b'"'));
            }
            self.advance(length);
            if matches!(self.peek(0), None | Some(b',' | b']' | b'{' | b'\n')) {
                return;
            }
        }
    }

    /// Moves from the start of a broken record to the likeliest start of the next, at most
    /// `limit` bytes on.
    ///
    /// Its brackets and quotes cannot be trusted, so this goes by layout. The next record starts a
    /// line and is indented no further, or it opens with the same key. The latter cannot be
    /// mistaken for text, where the quotes would be escaped.
    pub fn skip_broken(&mut self, limit: usize, in_array: bool) {
        let opening = self.opening();
        let column = self.column;
        let is_one_line = !in_array && opening.as_ref().is_some_and(|o| !o.contains(&b'\n'));
        let mut previous = b'[';
        self.advance(1);
        for _ in 1..limit {
            let Some(byte) = self.peek(0) else { return };
            if !byte.is_ascii_whitespace() {
                let is_aligned = self.starts_line
                    && self.column <= column
                    && (is_one_line || matches!(byte, b'{' | b'[') || in_array && byte == b']');
                let is_nested = matches!(previous, b':' | b'[') || previous == b',' && !in_array;
                if is_aligned || !is_nested && opening.as_ref().is_some_and(|o| self.is_at(o)) {
                    return;
                }
                previous = byte;
            }
            self.advance(1);
        }
    }

    /// The record's bytes up to the end of its first key.
    fn opening(&mut self) -> Option<Vec<u8>> {
        let second_quote = (0..100).filter(|&at| self.peek(at) == Some(b'"')).nth(1)?;
        Some(self.bytes(second_quote + 1).to_vec())
    }

    /// Moves to the next `{` or `[` that starts a line and is indented no further than `column`.
    pub fn skip_to_column(&mut self, column: usize) {
        while let Some(byte) = self.peek(0) {
            if self.starts_line && self.column <= column && matches!(byte, b'{' | b'[') {
                return;
            }
            self.advance(1);
        }
    }
}

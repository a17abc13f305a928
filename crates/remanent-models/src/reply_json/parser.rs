//! A forgiving JSON parser that never backtracks.

use serde_json::{Map, Value};

pub(super) const QUOTES: [char; 6] = ['"', '“', '”', '\'', '‘', '’'];
const DEEPEST: usize = 64;

pub(super) struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    /// Brackets that are open.
    depth: usize,
    /// Where the latest string starts.
    pub last_string: Option<usize>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text, depth: 0, last_string: None }
    }

    /// How many bytes have been read.
    pub fn position(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Whether what was read is more than a bracket in prose.
    pub fn looks_like_json(&self) -> bool {
        // An object whose first key has no quotes, or follows a comment, is not prose either.
        let after_word = self.rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let is_object = self.text.starts_with('{') && after_word.starts_with([':', '/']);
        self.last_string.is_some() || self.depth > 1 || is_object
    }

    /// After a failure, finds where the open brackets close, if they do.
    pub fn skip_broken(&mut self) -> Option<usize> {
        // Quotes may be what is broken, so brackets are counted both with and without them.
        let (mut outside_strings, mut in_string) = (self.depth, false);
        // What follows the end of the reasoning is no part of a draft.
        while (self.depth > 0 || outside_strings > 0) && !super::closes_reasoning(self.rest) {
            let step = match self.next()? {
                '{' | '[' => 1,
                '}' | ']' => -1,
                '"' => {
                    in_string = !in_string;
                    0
                }
                _ => 0,
            };
            self.depth = self.depth.saturating_add_signed(step);
            if !in_string {
                outside_strings = outside_strings.saturating_add_signed(step);
            }
        }
        Some(self.position())
    }

    pub fn value(&mut self) -> Option<Value> {
        if self.eat('{') {
            let mut object = Map::new();
            self.items('}', |parser| {
                let key = parser.string()?;
                (parser.eat(':') || parser.eat('：')).then_some(())?;
                object.insert(key, parser.value()?);
                Some(())
            })?;
            Some(object.into())
        } else if self.eat('[') {
            let mut array = Vec::new();
            self.items(']', |parser| parser.value().map(|value| array.push(value)))?;
            Some(array.into())
        } else if self.rest.starts_with(QUOTES) {
            self.string().map(Value::from)
        } else {
            self.word()
        }
    }

    fn items(&mut self, close: char, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.depth += 1;
        (self.depth <= DEEPEST).then_some(())?;
        while !self.eat(close) {
            item(self)?;
            (self.eat(',') || self.eat('，') || self.rest.starts_with(close)).then_some(())?;
        }
        self.depth -= 1;
        Some(())
    }

    /// A number or a constant, in JSON's spelling or Python's.
    fn word(&mut self) -> Option<Value> {
        let rest =
            self.rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+-.".contains(c));
        let word = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        match word {
            "True" => Some(true.into()),
            "False" => Some(false.into()),
            "None" => Some(Value::Null),
            _ => serde_json::from_str(word).ok(),
        }
    }

    fn string(&mut self) -> Option<String> {
        let open = self.rest.chars().next().filter(|c| QUOTES.contains(c))?;
        self.next();
        self.last_string = Some(self.position());
        let (double, single) = QUOTES.split_at(3);
        let closers = if double.contains(&open) { double } else { single };
        let mut string = String::new();
        loop {
            match self.next()? {
                '\\' => self.escape(&mut string)?,
                '"' if open == '"' => return Some(string),
                // Any other quote may be an apostrophe, or part of a quotation in the text.
                c if open != '"' && closers.contains(&c) && self.is_at_separator() => {
                    return Some(string);
                }
                c => string.push(c),
            }
        }
    }

    fn is_at_separator(&self) -> bool {
        let rest = self.rest.trim_start();
        match rest.strip_prefix([',', '，']).map(str::trim_start) {
            // In prose, a word follows the comma.
            Some(next) => {
                !next.starts_with(char::is_alphabetic)
                    || ["true", "false", "null"].iter().any(|word| next.starts_with(word))
            }
            None => rest.starts_with([':', '：', '}', ']']),
        }
    }

    fn escape(&mut self, string: &mut String) -> Option<()> {
        match self.next()? {
            'n' => string.push('\n'),
            'r' => string.push('\r'),
            't' => string.push('\t'),
            'b' => string.push('\u{8}'),
            'f' => string.push('\u{c}'),
            'u' => {
                let mut units = vec![self.code_unit()?];
                while let Some(rest) = self.rest.strip_prefix("\\u") {
                    self.rest = rest;
                    units.push(self.code_unit()?);
                }
                string.push_str(&String::from_utf16_lossy(&units));
            }
            c if c == '\\' || c == '/' || QUOTES.contains(&c) => string.push(c),
            c => string.extend(['\\', c]),
        }
        Some(())
    }

    fn code_unit(&mut self) -> Option<u16> {
        let (digits, rest) = self.rest.split_at_checked(4)?;
        let unit = u16::from_str_radix(digits, 16).ok()?;
        self.rest = rest;
        Some(unit)
    }

    /// Skips white space, and then `expected` if that is next.
    fn eat(&mut self, expected: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }
}

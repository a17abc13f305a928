//! Splits text into words, numbers, Chinese characters and marks.

use std::ops::Range;

use super::{chinese, english};

/// What a token is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A run of letters.
    Word,
    /// A run of digits, ASCII or full-width. The value saturates.
    Number { value: i32, digits: u8 },
    /// One Chinese character.
    Han,
    /// Any other character, line breaks included.
    Mark,
}

/// A token's role in a date. The grammar runs only near anchors, so ordinary prose is fast to scan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Every date has one of these: "May", "week", "年", a number.
    Anchor,
    /// May come before a date's first anchor: "last", "the", "上".
    Prefix,
    /// Neither.
    Other,
}

/// A piece of the text, in the spelling that the grammar uses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    /// Lower-case, simplified, spell-corrected and with normalised punctuation. Never empty.
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
    pub kind: Kind,
    pub role: Role,
    /// No white space separates it from the token before.
    pub attached: bool,
    pub capitalised: bool,
}

impl Token<'_> {
    /// The sentinel before the first token and after the last.
    pub const EDGE: Token<'static> = Token {
        text: "\n",
        start: 0,
        end: 0,
        kind: Kind::Mark,
        role: Role::Other,
        attached: false,
        capitalised: false,
    };

    /// Whether this is one of `choices`, which are separated by `|`.
    #[inline(always)]
    pub fn is(&self, choices: &str) -> bool {
        self.may_start(choices) && self.is_listed(choices)
    }

    /// Rules out most `choices` by one byte. Chinese characters differ most in their third.
    #[inline(always)]
    pub fn may_start(&self, choices: &str) -> bool {
        match *self.text.as_bytes() {
            [0xE0..=0xFF, _, third, ..] => any_choice_has(choices.as_bytes(), 2, third),
            [first, ..] => any_choice_has(choices.as_bytes(), 0, first),
            [] => false,
        }
    }

    fn is_listed(&self, choices: &str) -> bool {
        let mut from = 0;
        while let Some(choice) = choice_starting(choices.as_bytes(), from, self.text.as_bytes()) {
            if choice.len() == self.text.len() {
                return true;
            }
            from = choice.end + 1;
        }
        false
    }

    /// Whether this is one of the Chinese characters in `characters`.
    pub fn is_among(&self, characters: &str) -> bool {
        self.kind == Kind::Han && characters.contains(self.text)
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Number { .. })
    }

    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }
}

/// Whether one of `choices` may have `byte` at `offset`. Inlined beside a literal, the loop folds into
/// a few comparisons, which makes the grammar about three times as fast.
#[inline(always)]
fn any_choice_has(choices: &[u8], offset: usize, byte: u8) -> bool {
    let (mut at, mut found) = (offset + 1, choices.len() > offset && choices[offset] == byte);
    while at < choices.len() {
        found |= (choices[at - offset - 1] == b'|') & (choices[at] == byte);
        at += 1;
    }
    found
}

/// The next of `choices`, which are separated by `|`, that starts with `prefix`. The grammar spends
/// most of its time here, and plain loops stay quick in unoptimised builds.
pub(super) fn choice_starting(choices: &[u8], from: usize, prefix: &[u8]) -> Option<Range<usize>> {
    let (mut start, length) = (from, choices.len());
    while start < length {
        let mut end = start;
        while end < length && choices[end] != b'|' {
            end += 1;
        }
        if choices[start] == prefix[0] && choices[start..end].starts_with(prefix) {
            return Some(start..end);
        }
        start = end + 1;
    }
    None
}

/// The tokens of `text`. `lowered` is its ASCII lower case, so the two share their offsets.
pub(super) fn tokenize<'a>(text: &str, lowered: &'a str) -> Vec<Token<'a>> {
    let mut tokens = Vec::with_capacity(text.len() / 4);
    let (mut start, mut attached) = (0, false);
    while let Some(first) = lowered[start..].chars().next() {
        let rest = &lowered[start..];
        let one = &rest[..first.len_utf8()];
        if first != '\n' && first.is_whitespace() {
            (start, attached) = (start + one.len(), false);
            continue;
        }
        let (length, spelling, kind, role) = if is_letter(first) {
            let word = &rest[..rest.find(|c| !is_letter(c)).unwrap_or(rest.len())];
            let word = english::first_word(word);
            let spelling = english::correct_spelling(word);
            (word.len(), spelling, Kind::Word, english::role(spelling))
        } else if digit(first).is_some() {
            let run = &rest[..rest.find(|c| digit(c).is_none()).unwrap_or(rest.len())];
            (run.len(), run, number(run), Role::Anchor)
        } else if matches!(first, '〇' | '○' | '\u{3400}'..='\u{9fff}') {
            let simple = chinese::simplified(first).unwrap_or(one);
            (one.len(), simple, Kind::Han, simple.chars().next().map_or(Role::Other, chinese::role))
        } else {
            let mark = plain_mark(first).unwrap_or(one);
            let role = if matches!(mark, "-" | "'") { Role::Prefix } else { Role::Other };
            (one.len(), mark, Kind::Mark, role)
        };
        let capitalised = text.as_bytes()[start].is_ascii_uppercase();
        let end = start + length;
        tokens.push(Token { text: spelling, start, end, kind, role, attached, capitalised });
        (start, attached) = (end, true);
    }
    tokens
}

/// Accented letters count, so that "Marçal" does not begin with the word "mar".
fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic() || (matches!(c, 'À'..='\u{52f}') && c != '×' && c != '÷')
}

fn digit(c: char) -> Option<i32> {
    match c {
        '0'..='9' => Some(c as i32 - '0' as i32),
        '０'..='９' => Some(c as i32 - '０' as i32),
        _ => None,
    }
}

fn number(run: &str) -> Kind {
    let (mut value, mut digits) = (0_i32, 0_u8);
    for next in run.chars().filter_map(digit) {
        value = value.saturating_mul(10).saturating_add(next);
        digits = digits.saturating_add(1);
    }
    Kind::Number { value, digits }
}

fn plain_mark(c: char) -> Option<&'static str> {
    Some(match c {
        '‐'..='―' | '−' | '－' => "-",
        '～' | '〜' => "~",
        '’' | '‘' => "'",
        '／' => "/",
        '．' => ".",
        '：' => ":",
        '％' => "%",
        '（' => "(",
        '）' => ")",
        '？' => "?",
        '！' => "!",
        '；' => ";",
        _ => return None,
    })
}

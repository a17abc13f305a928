//! A token cursor, with the parser combinators that both grammars use.

use std::cell::Cell;

use super::DateOrder;
use super::expr::Expr;
use super::tokens::{Kind, Token, choice_starting};

/// Reads an expression at the cursor. After a failure the cursor may be anywhere, so call rules
/// through [`Cursor::attempt`] or [`Cursor::longest`].
pub(super) type Rule = fn(&mut Cursor) -> Option<Expr>;

/// How deep dates nest ("two days before the end of next month"). It bounds the work per token.
const MAX_DEPTH: u8 = 3;

/// The order to read "03/04" in, and whether any rule has needed it.
pub(super) struct Assumption {
    pub order: DateOrder,
    pub was_needed: Cell<bool>,
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub assumption: &'a Assumption,
    tokens: &'a [Token<'a>],
    at: usize,
    depth: u8,
    /// The position at which a date is expected, as after "the end of".
    expected_at: Option<usize>,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [Token<'a>], at: usize, assumption: &'a Assumption) -> Self {
        Self { assumption, tokens, at, depth: 0, expected_at: None }
    }

    pub fn position(&self) -> usize {
        self.at
    }

    /// The token `offset` places away: 0 is the next one to read and -1 the last one read.
    pub fn token(&self, offset: isize) -> &'a Token<'a> {
        let index = (self.at as isize + offset) as usize;
        if index < self.tokens.len() { &self.tokens[index] } else { &Token::EDGE }
    }

    pub fn peek(&self) -> &'a Token<'a> {
        self.token(0)
    }

    pub fn previous(&self) -> &'a Token<'a> {
        self.token(-1)
    }

    pub fn advance(&mut self) {
        self.at += 1;
    }

    /// Reads the first of `phrases`, separated by `|`, that comes next.
    #[inline(always)]
    pub fn eat(&mut self, phrases: &str) -> bool {
        self.peek().may_start(phrases) && self.eat_first(phrases)
    }

    fn eat_first(&mut self, phrases: &str) -> bool {
        let (phrases, first) = (phrases.as_bytes(), self.peek().text.as_bytes());
        let mut from = 0;
        while let Some(choice) = choice_starting(phrases, from, first) {
            if let Some(end) = self.end_of(&phrases[choice.clone()]) {
                self.at = end;
                return true;
            }
            from = choice.end + 1;
        }
        false
    }

    /// Like [`Self::eat`], but returns an `Option`, for required phrases.
    #[inline(always)]
    pub fn need(&mut self, phrases: &str) -> Option<()> {
        self.eat(phrases).then_some(())
    }

    /// Whether one of `phrases` comes next.
    #[inline(always)]
    pub fn sees(&self, phrases: &str) -> bool {
        { *self }.eat(phrases)
    }

    /// Whether punctuation or the end of the text comes next, so that what was read modifies no
    /// word.
    pub fn at_punctuation(&self) -> bool {
        self.peek().kind == Kind::Mark && !self.peek().is("-|'|/")
    }

    /// Reads the first row whose phrases come next, and gives its value.
    #[inline(always)]
    pub fn choose<T: Copy>(&mut self, rows: &[(&str, T)]) -> Option<T> {
        for &(phrases, value) in rows {
            if self.eat(phrases) {
                return Some(value);
            }
        }
        None
    }

    /// Reads one token if `meaning` gives it a value.
    pub fn word<T>(&mut self, meaning: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        meaning(self.peek().text).inspect(|_| self.advance())
    }

    /// Reads a run of digits, as its value and its length.
    pub fn digits(&mut self) -> Option<(i32, u8)> {
        let Kind::Number { value, digits } = self.peek().kind else { return None };
        self.advance();
        Some((value, digits))
    }

    /// [`Self::digits`], unless they begin a decimal, a time of day, a percentage or "1,000".
    pub fn integer(&mut self) -> Option<(i32, u8)> {
        let (mark, more) = (self.token(1), self.token(2));
        let continues = match (mark.text, more.kind) {
            ("%" | "°" | "€", _) => true,
            ("." | ":", Kind::Number { .. }) | (",", Kind::Number { digits: 3, .. }) => {
                more.attached
            }
            _ => false,
        };
        if mark.attached && continues { None } else { self.digits() }
    }

    /// Runs `rule`, and moves on only if it succeeds.
    pub fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        rule(&mut trial).inspect(|_| self.at = trial.at)
    }

    /// Runs the rule that reads furthest; the earlier one wins a tie.
    pub fn longest(&mut self, rules: &[Rule]) -> Option<Expr> {
        let start = *self;
        let mut best = None;
        for rule in rules {
            let mut trial = start;
            if let Some(expr) = rule(&mut trial).filter(|_| trial.at > self.at) {
                (best, self.at) = (Some(expr), trial.at);
            }
        }
        best
    }

    /// Runs `rule` where a date is expected, so that ambiguous words ("may", "2000") are accepted.
    pub fn expecting(&mut self, rule: Rule) -> Option<Expr> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        let mut inner = Self { depth: self.depth + 1, expected_at: Some(self.at), ..*self };
        rule(&mut inner).inspect(|_| self.at = inner.at)
    }

    /// Whether a date is expected here, by an enclosing rule or after one of `cues`.
    #[inline(always)]
    pub fn cued(&self, cues: &str) -> bool {
        self.expected_at == Some(self.at) || self.previous().is(cues)
    }

    fn end_of(&self, mut phrase: &[u8]) -> Option<usize> {
        let mut at = self.at;
        while !phrase.is_empty() {
            let token = self.tokens.get(at)?;
            phrase = phrase.strip_prefix(token.text.as_bytes())?;
            if token.is_word() && phrase.first().is_some_and(u8::is_ascii_alphabetic) {
                return None;
            }
            phrase = phrase.trim_ascii_start();
            at += 1;
        }
        Some(at)
    }
}

/// Fails a rule unless `condition` holds.
pub(super) fn ensure(condition: bool) -> Option<()> {
    condition.then_some(())
}

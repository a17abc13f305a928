//! Builds the reader's sequences, and remembers which word each token starts.

use std::ops::Range;

use remanent_models::{AdaptedEncoder, Token};

use crate::Turn;
use crate::english::words::words;

pub(in crate::english) const CLS: u32 = 101;
pub(in crate::english) const SEP: u32 = 102;
const UNKNOWN: u32 = 100;
const TOKENS_PER_WORD: usize = 8;
/// A message of more tokens is read without the turns before it.
const SHORT_MESSAGE: usize = 28;
const CONTEXT_TOKENS: usize = 32;
/// No token of the context is further than this from the end of its turn.
const CONTEXT_BYTES: usize = 400;
const WINDOW: usize = 128;
/// Bounds the work on one message, at about 5,000 words that may hold facts.
const MOST_WINDOWS: usize = 64;

#[derive(Clone, Copy)]
enum Segment {
    Message,
    OwnTurn,
    OtherTurn,
    Fact,
}

#[derive(Clone)]
pub(in crate::english) struct Word {
    span: Range<usize>,
    pub ids: Vec<u32>,
}

/// Where a word is in its sequence and in the conversation.
pub(super) struct Placed {
    pub token: usize,
    pub turns_back: usize,
    pub span: Range<usize>,
}

pub(super) struct Input {
    pub tokens: Vec<Token>,
    pub words: Vec<Placed>,
    /// The first of `words` that is not context.
    pub first: usize,
}

/// The words of a part of a text, with their tokens.
pub(in crate::english) fn pieces(
    network: &AdaptedEncoder,
    text: &str,
    part: Range<usize>,
) -> Vec<Word> {
    let word = |span: Range<usize>| {
        let span = part.start + span.start..part.start + span.end;
        let written = &text[span.clone()];
        // The stock tokenizer would drop a line break.
        let written = if written.starts_with('\n') { "¶" } else { &written.replace('’', "'") };
        let mut ids = network.token_ids(written);
        ids.resize(ids.len().clamp(1, TOKENS_PER_WORD), UNKNOWN);
        Word { span, ids }
    };
    words(&text[part.clone()]).into_iter().map(word).collect()
}

fn shape(text: &str) -> String {
    text.chars().take(CONTEXT_BYTES).filter(|c| !c.is_numeric()).collect()
}

fn size(words: &[Word]) -> usize {
    words.iter().map(|word| word.ids.len()).sum()
}

/// How many of the words fit in so many tokens.
fn fitting<'a>(words: impl Iterator<Item = &'a Word>, mut room: usize) -> usize {
    words.take_while(|word| room.checked_sub(word.ids.len()).map(|it| room = it).is_some()).count()
}

impl Input {
    fn new(segment: Segment) -> Self {
        Self {
            tokens: vec![Token { id: CLS, segment: segment as u32 }],
            words: Vec::new(),
            first: 0,
        }
    }

    fn add(&mut self, words: &[Word], segment: Segment, turns_back: usize) {
        let token = |&id: &u32| Token { id, segment: segment as u32 };
        self.first = self.words.len();
        for word in words {
            self.words.push(Placed {
                token: self.tokens.len(),
                turns_back,
                span: word.span.clone(),
            });
            self.tokens.extend(word.ids.iter().map(token));
        }
        self.tokens.push(token(&SEP));
    }

    pub fn of_fact(network: &AdaptedEncoder, text: &str) -> Self {
        let (mut input, words) = (Self::new(Segment::Fact), pieces(network, text, 0..text.len()));
        input.add(&words[..fitting(words.iter(), WINDOW)], Segment::Fact, 0);
        input
    }

    /// The windows of some parts of the last turn. A short one follows the turns before it, and each later window
    /// of a long one follows its opening, which says whose words they are.
    pub fn of_message(
        network: &AdaptedEncoder,
        turns: &[Turn],
        parts: Vec<Range<usize>>,
    ) -> Vec<Self> {
        let [before @ .., turn] = turns else { return Vec::new() };
        let words: Vec<_> =
            parts.into_iter().flat_map(|it| pieces(network, turn.text, it)).collect();
        let (mut windows, mut rest) = (Vec::new(), &words[..]);
        while !rest.is_empty() && windows.len() < MOST_WINDOWS {
            let mut input = Self::new(Segment::Message);
            if !windows.is_empty() {
                input.add(&words[..fitting(words.iter(), CONTEXT_TOKENS)], Segment::OwnTurn, 0);
            } else if size(&words) <= SHORT_MESSAGE && turn.text.len() <= SHORT_MESSAGE * 5 {
                input.add_context(network, before, turn);
            }
            let mut length = fitting(rest.iter(), WINDOW);
            let ends_sentence =
                |it: &Word| turn.text[it.span.clone()].starts_with(['.', '!', '?', '\n']);
            if length < rest.len() {
                let end = rest[..length].iter().rposition(ends_sentence);
                length = end.filter(|&end| end > length / 2).map_or(length, |end| end + 1);
            }
            input.add(&rest[..length], Segment::Message, 0);
            windows.push(input);
            rest = &rest[length..];
        }
        windows
    }

    fn add_context(&mut self, network: &AdaptedEncoder, before: &[Turn], turn: &Turn) {
        let (mut room, mut ends) = (CONTEXT_TOKENS, Vec::new());
        for (turns_back, Turn { speaker, text, .. }) in (1..=2).zip(before.iter().rev()) {
            // After others of its shape, a note looks to the reader like a line of pasted data.
            if shape(text) == shape(turn.text) {
                break;
            }
            let start = text.ceil_char_boundary(text.len().saturating_sub(CONTEXT_BYTES));
            let mut words = pieces(network, text, start..text.len());
            let end = words.split_off(words.len() - fitting(words.iter().rev(), room));
            room = room.saturating_sub(size(&words) + size(&end));
            let segment =
                if *speaker == turn.speaker { Segment::OwnTurn } else { Segment::OtherTurn };
            ends.push((end, segment, turns_back));
        }
        for (end, segment, turns_back) in ends.iter().rev().filter(|(end, ..)| !end.is_empty()) {
            self.add(end, *segment, *turns_back);
        }
    }
}

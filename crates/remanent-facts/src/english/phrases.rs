//! What follows a verb, cut into its object and its prepositional phrases, and their terms.

use super::lexicon::*;
use super::tokens::{Token, any};
use crate::claim::{Term, Terms};

/// Stands for the preposition of a phrase of time.
pub(super) const WHEN: &str = "when";
/// Stands for the preposition of a phrase after a comma or in a clause of its own.
pub(super) const ASIDE: &str = ",";

#[derive(Clone, Copy)]
pub(super) struct Phrase<'t> {
    /// The word before it ("in", "called", "not"), or nothing for the verb's object.
    pub link: &'t str,
    pub words: &'t [Token<'t>],
}

impl Phrase<'_> {
    pub fn after(&self, links: &str) -> bool {
        super::tokens::is_among(self.link, links)
    }

    pub fn has(&self, tags: Tags) -> bool {
        any(self.words, tags)
    }

    /// Whether it names something ("Leeds", "the BBC") and does not just describe it ("a bank").
    pub fn is_named(&self) -> bool {
        let is_common = |word: &Token| word.has(DETERMINER | MINE | DWELLING | VAGUE | PRONOUN);
        self.has(NAME) || !self.words.iter().any(is_common)
    }
}

pub(super) fn phrases<'t>(words: &'t [Token<'t>]) -> Vec<Phrase<'t>> {
    let mut phrases = Vec::new();
    let (mut link, mut start) = ("", 0);
    for (at, word) in words.iter().enumerate() {
        let is_link = word.has(PREPOSITION | PUNCTUATION | SUBORDINATOR | WH | NEGATION)
            || word.is("called named but so");
        let is_time_edge = at > start
            && word.has(TIME) != words[at - 1].has(TIME)
            && !word.is("old")
            && words[start..at].iter().any(|word| !word.has(DETERMINER) || word.has(TIME))
            && !word.has(UNIT);
        if is_link || is_time_edge {
            if at > start {
                phrases.push(Phrase { link, words: &words[start..at] });
            }
            if word.has(SUBORDINATOR | WH) && !word.is("since") || word.is("so") && is_link {
                return phrases;
            }
            (link, start) = match &*word.word {
                _ if !is_link && word.has(TIME) => (WHEN, at),
                _ if !is_link => {
                    (if link.is_empty() && phrases.len() == 1 { "" } else { ASIDE }, at)
                }
                "of" | "than" if at > 0 && words[at - 1].is("instead rather") => ("not", at + 1),
                "of" if at > 0 && words[at - 1].is("out") => ("from", at + 1),
                _ if word.has(PUNCTUATION) => (ASIDE, at + 1),
                word => (word, at + 1),
            };
        }
    }
    if start < words.len() {
        phrases.push(Phrase { link, words: &words[start..] });
    }
    phrases.retain(|phrase| phrase.words.iter().any(|word| !word.has(ADVERB | FILLER)));
    phrases
}

/// Whether a word is part of a value.
pub(super) fn counts(word: &Token) -> bool {
    word.is_content() && !word.has(EMPTY) && (!word.has(TIME) || word.has(DATE))
}

pub(super) fn terms<'t>(words: impl IntoIterator<Item = &'t Token<'t>>) -> Terms {
    words.into_iter().filter(|word| counts(word)).map(Token::term).collect()
}

/// The terms of the words that have any of the tags.
pub(super) fn tagged(words: &[Token], tags: Tags) -> Terms {
    words
        .iter()
        .filter(|word| word.has(tags) && (word.is_content() && !word.has(EMPTY)))
        .map(Token::term)
        .collect()
}

/// The terms of things, such that what is denied of a class is denied of its members ("no pets",
/// "a cat"), and not of what merely has its name ("no fish", "fish tacos").
pub(super) fn things(words: &[Token]) -> Vec<Term> {
    let mut terms = Vec::new();
    for (at, word) in words.iter().enumerate().filter(|(_, word)| counts(word)) {
        let next = words.get(at + 1).filter(|next| counts(next) && !next.has(TIME));
        let is_head = next.is_none_or(|next| {
            next.has(GENERIC | NAME | NUMBER | PET)
                || next.form == Form::Gerund
                || next.word.ends_with("day")
        });
        if word.has(GENERIC) && !terms.is_empty() && next.is_none() {
            continue;
        }
        if word.has(FOOD | PET | PASTIME)
            && !word.has(NAME)
            && word.form != Form::Gerund
            && !is_head
            && !word.is_plural()
        {
            terms.push(word.term().and(Term::new("modifier")));
            continue;
        }
        terms.push(word.term());
        let classes =
            [(PET, "pet"), (CHILD, "child"), (MEAT, "meat"), (ALCOHOL, "alcohol"), (CAR, "car")];
        terms
            .extend(classes.iter().filter(|(tag, _)| word.has(*tag)).map(|(_, class)| term(class)));
        if word.is("sister brother sisters brothers") {
            terms.push(term("sibling"));
        }
    }
    terms
}

/// The term of a word of the grammar's own.
pub(super) fn term(word: &'static str) -> Term {
    Token::new(word, 0..0).term()
}

/// The terms of words of the grammar's own, which spaces separate.
pub(super) fn value(words: &'static str) -> Terms {
    words.split_whitespace().map(term).collect()
}

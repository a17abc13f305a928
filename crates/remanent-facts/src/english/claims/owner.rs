//! Who or what a clause is about.

use super::Frame;
use crate::Topic;
use crate::claim::{Owner, Term};
use crate::english::clause::{Subject, Tense};
use crate::english::lexicon::*;
use crate::english::phrases::{counts, term};
use crate::english::tokens::{Token, any, starts_with};

const ONE_OF_MANY: &str = "friend buddy mate colleague coworker cousin neighbour neighbor";

impl Frame<'_, '_> {
    /// Sets the owner. False if the clause is about nobody that a later fact could name.
    pub(super) fn find_owner(&mut self) -> bool {
        let words = self.clause.subject_words;
        self.owner = match self.clause.subject {
            Subject::Speaker | Subject::Dropped => Owner::default(),
            Subject::Listener => return false,
            Subject::Pronoun if words[0].is("this these that") && words.len() > 1 => owner(words),
            Subject::Pronoun => match self.found.antecedent.clone() {
                Some(owner) => owner,
                None if words[0].is("they") && any(self.clause.rest, MINE | SPEAKER | EVENT) => {
                    Owner { name: Some(words[0].term()), ..Owner::default() }
                }
                None => return false,
            },
            Subject::Named if words.len() == 1 => {
                Owner { name: Some(words[0].term()), ..Owner::default() }
            }
            _ => owner(words),
        };
        if self.owner.is_speaker() {
            let object = owner(self.object());
            self.found.antecedent =
                (!object.is_speaker()).then_some(object).or(self.found.antecedent.take());
            return self.clause.is_about_speaker();
        }
        self.found.antecedent = Some(self.owner.clone());
        // "My friend" may be another friend.
        if self.owner.name.is_none()
            && !self.is_change
            && self.clause.tense == Tense::Present
            && matches!(words, [_, role] if role.is(ONE_OF_MANY))
        {
            self.is_addition = true;
        }
        if is_being(words) && any(words, PET) {
            self.found.topic.get_or_insert(Topic::Pets);
        } else if is_being(words) {
            self.found.topic.get_or_insert(Topic::People);
        }
        true
    }
}

/// The owner that a noun phrase names.
pub(super) fn owner(words: &[Token]) -> Owner {
    let words = if starts_with(words, "one of") { &words[2..] } else { words };
    let core = words.iter().position(|word| word.has(PREPOSITION | WH) || word.is("called named"));
    let (core, tail) = words.split_at(core.unwrap_or(words.len()));
    let possessive = core.iter().rposition(|word| word.is("'s"));
    let (possessor, own) = core.split_at(possessive.unwrap_or(0));
    let own: Vec<&Token> =
        own.iter().filter(|word| counts(word) || word.has(CONTRAST) && !word.has(TIME)).collect();
    let is_name = |word: &Token| word.has(NAME) || word.is_capital && word.tags == 0;
    // In "my sister noor", what follows the kind is the name however it is written.
    let being = own.iter().rposition(|word| {
        word.has(PERSON | PET) && !word.has(NAME) || word.has(PERSON) && own.len() == 1
    });
    let being = being.filter(|&at| {
        own[at + 1..].iter().all(|word| is_name(word) || word.tags == 0 && !word.is_plural())
    });
    let Some(head) = being.or(own.iter().rposition(|word| !is_name(word) && !word.has(NUMBER)))
    else {
        let mut names = own.iter().map(|word| word.term());
        return Owner { name: names.next(), qualifiers: names.collect(), noun: None };
    };
    let name = own.get(head + 1).copied().or(tail.get(1).filter(|_| tail[0].is("called named")));
    let is_favourite = own.iter().any(|word| word.is("favourite favorite fav fave"));
    let mut noun = noun_term(own[head], &own[..head]);
    let mut qualifiers = Vec::new();
    for word in possessor.iter().filter(|word| counts(word)).take(1) {
        noun = noun.and(word.term());
    }
    for word in own[..head]
        .iter()
        .copied()
        .chain(tail.iter().filter(|word| counts(word) && !word.has(TIME)))
    {
        if word.has(CONTRAST) || is_favourite {
            noun = noun.and(word.term());
        } else if !word.is("phone mobile cell email e-mail home") {
            qualifiers.push(word.term());
        }
    }
    let is_one_of_many = name.is_some() && own[head].is(ONE_OF_MANY);
    Owner {
        noun: (!is_one_of_many).then_some(noun),
        qualifiers: qualifiers.into_iter().collect(),
        name: name.map(Token::term),
    }
}

/// "my number" is a phone number, and "my email address" is no address.
fn noun_term(head: &Token, modifiers: &[&Token]) -> Term {
    let kind = modifiers.iter().rev().find(|word| !word.has(CONTRAST));
    match (&*head.word, kind) {
        ("number", None) => term("phone"),
        ("date", Some(kind)) if kind.is("due") => term("baby"),
        ("number" | "address" | "date" | "day" | "time", Some(kind)) => kind.term(),
        ("name" | "size" | "code" | "password", Some(kind)) => head.term().and(kind.term()),
        _ => head.term(),
    }
}

/// Whether a noun phrase is a person or a pet: "my dentist Ola", not "my dentist appointment".
pub(super) fn is_being(words: &[Token]) -> bool {
    let core = words
        .iter()
        .take_while(|word| !word.has(PREPOSITION | WH | PUNCTUATION) && !word.is("called named"));
    let core: Vec<&Token> = core.filter(|word| counts(word)).collect();
    let Some(at) = core.iter().rposition(|word| word.has(PERSON | PET)) else { return false };
    let is_name = |word: &&Token| word.has(NAME) || word.tags == 0 && !word.is_plural();
    core[at + 1..].iter().all(is_name)
        && !words.iter().any(|word| word.is("'s") && word.span.start >= core[at].span.end)
}

//! A value by its kind: a named attribute, a date, a place or an amount.

use super::{Frame, living};
use crate::Topic;
use crate::claim::{Attribute, Owner, Status, Term, Terms};
use crate::english::lexicon::*;
use crate::english::phrases::{self, counts, tagged, term, terms};
use crate::english::tokens::{Token, any};

pub(super) const VALUE: Attribute = Attribute::one("value");

const PLACE: Attribute = Attribute::one("place");

const HOUR: Attribute = Attribute::one("hour");

pub(super) const COLOURED: Attribute = Attribute::one("colour");

impl Frame<'_, '_> {
    /// An attribute that is named outright. Some have a verb of their own too ("my employer").
    pub(super) fn slot(&mut self, subject: &[Token], value: Terms, words: &[Token]) {
        let is_plain = subject.iter().filter(|word| counts(word)).count() == 1;
        let head = subject
            .iter()
            .rfind(|word| counts(word))
            .filter(|_| is_plain || subject.iter().any(|word| word.is("'s")));
        let named = match head.map_or("", |head| &head.word) {
            "name" => Some(Attribute::NAME),
            "age" => Some(Attribute::AGE),
            "home" if any(words, NAME) => Some(Attribute::HOME),
            "address" => Some(living::ADDRESS),
            "hometown" => Some(living::ORIGIN),
            "employer" => Some(Attribute::EMPLOYER),
            "job" | "role" | "title" | "profession" | "occupation" if any(words, JOB | CRAFT) => {
                Some(Attribute::JOB)
            }
            "major" => Some(super::studying::SUBJECT),
            "bank" => Some(Attribute::one("bank")),
            "car" if any(words, CAR) => Some(Attribute::CAR),
            "phone" if any(words, PHONE) => Some(super::having::HANDSET),
            "laptop" if any(words, COMPUTER) => Some(super::having::MACHINE),
            _ => None,
        };
        let switched = Some(value.clone()).filter(|_| {
            self.is_change
                && self.status == Status::Holds
                && words.iter().any(|word| word.is_capital)
                && !any(subject, CONTRAST)
        });
        if let Some(attribute) = named {
            if is_plain {
                self.owner = Owner::default();
            }
            self.claim(attribute, value);
        } else if any(words, NUMBER)
            && !any(subject, DWELLING)
            && words.iter().all(|word| !word.word.contains('@'))
        {
            // "My rent is 900" and "my rent is due on the 1st" are both true.
            if !(any(words, DATE) && self.timing()) {
                self.claim(VALUE, tagged(words, NUMBER));
            }
        } else if !(self.timing()
            || (self.object().is_empty() && self.phrase("with").is_none() && self.place()))
        {
            let is_colour = any(words, COLOUR) && words.len() == 1 && !any(subject, CONTRAST);
            self.claim(if is_colour { COLOURED } else { VALUE }, value);
            if let Some(value) = switched {
                self.push(Owner::default(), Attribute::SWITCHED, value, Status::Holds);
            }
        }
    }

    /// The day and the hour are apart, since a fact may give either.
    pub(super) fn timing(&mut self) -> bool {
        let (mut days, mut hours) = (Vec::new(), Vec::new());
        for phrase in self.asserted().filter(|phrase| !phrase.after("since")) {
            let is_hour = (phrase.after("at") && phrase.words[0].has(NUMBER))
                || phrase.words.iter().any(|word| word.is("am pm noon") || word.word.contains(':'));
            let is_part = |word: &&Token| {
                word.has(DATE)
                    || (word.has(NUMBER) && (is_hour || phrase.has(DATE)))
                    || (word.has(TIME) && word.is("week month year"))
            };
            let is_time =
                phrase.has(DATE) || is_hour || phrase.words.iter().any(|word| word.is("next"));
            for word in phrase.words.iter().filter(is_part).filter(|_| is_time) {
                let is_day =
                    !is_hour || (word.has(DATE) && !word.has(NUMBER) && !word.is("am pm noon"));
                if is_day { &mut days } else { &mut hours }.push(word.term());
            }
        }
        let is_timed = !days.is_empty() || !hours.is_empty();
        for (attribute, value) in [(Attribute::DATE, days), (HOUR, hours)] {
            if !value.is_empty() {
                self.claim(attribute, value.into_iter().collect());
            }
        }
        if is_timed {
            self.found.topic.get_or_insert(if self.says("birthday") {
                Topic::Identity
            } else {
                Topic::Plans
            });
        }
        is_timed
    }

    pub(super) fn place(&mut self) -> bool {
        let is_bare = self.object().iter().all(|word| word.is("located based"));
        let place = self
            .phrase("in at on with under")
            .filter(|place| is_bare && !(place.after("at") && place.words[0].has(NUMBER)));
        let is_company =
            |place: &phrases::Phrase| place.after("with") && any(self.clause.subject_words, EVENT);
        let place = place.filter(|place| !is_company(place));
        place.map(|place| self.claim(PLACE, terms(place.words))).is_some()
    }

    /// A number, under its unit: "3 years old" does not replace "40 miles a gallon".
    pub(super) fn amount(&mut self) -> bool {
        let words = self.clause.rest;
        let Some(at) = words.iter().take(4).position(|word| word.has(NUMBER) && !word.has(DATE))
        else {
            return false;
        };
        let unit = words
            .get(at + 1)
            .filter(|unit| unit.is_content() && !unit.has(UNIT | NUMBER))
            .map_or(Term(0), Token::term);
        let attribute =
            if unit == Term(0) { VALUE } else { Attribute::One(term("amount").and(unit)) };
        self.claim(attribute, terms(words[at..].iter().take_while(|word| word.has(NUMBER))));
        true
    }
}

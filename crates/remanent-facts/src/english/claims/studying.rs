//! Schools and subjects.

use super::Frame;
use super::working::title;
use crate::Topic;
use crate::claim::{Attribute, Status};
use crate::english::lexicon::*;
use crate::english::phrases::{tagged, terms, value};
use crate::english::tokens::{Token, any};

pub(super) const SUBJECT: Attribute = Attribute::one("subject of study");

impl Frame<'_, '_> {
    pub(super) fn studying(&mut self) -> bool {
        let clause = self.clause;
        let object = self.object();
        let school = self.phrase("at to from").filter(|school| school.has(SCHOOL | NAME));
        let is_school = school.is_some_and(|school| school.has(SCHOOL));
        if clause.is_verb("graduate")
            || self.says("dropped out")
            || (clause.is_verb("finish complete defend") && any(object, SCHOOL))
        {
            self.enter_result();
            self.claim(
                Attribute::many("graduate"),
                self.complement().into_iter().chain(clause.main.map(Token::term)).collect(),
            );
            self.end_all(&[Attribute::SCHOOL, SUBJECT]);
            self.end(Attribute::IS, value("student"));
            self.end(Attribute::Any, tagged(object, SCHOOL));
        } else if clause.is_verb("major")
            || (clause.is_verb("study")
                && (school.is_some()
                    || !any(object, LANGUAGE | PASTIME) && self.phrase("for").is_none()))
        {
            let subject = self
                .phrase("in")
                .filter(|_| object.is_empty())
                .map_or(object, |subject| subject.words);
            self.claim(SUBJECT, terms(subject));
        } else if clause.is_verb("be") && object.iter().any(|word| word.is("major")) {
            self.claim(SUBJECT, terms(object.iter().filter(|word| !word.is("major"))));
        } else if (clause.is_verb("be do") && any(object, SCHOOL) && title(object).is_none())
            || (clause.is_verb("go be")
                && is_school
                && object.is_empty()
                && !self.says("right now, today, meeting")
                && self.status == Status::Holds)
        {
            let year = object.iter().filter(|word| {
                word.is("freshman sophomore junior senior first-year second-year third-year \
                    final-year")
            });
            self.claim(Attribute::IS, terms(object));
            self.claim(Attribute::one("year of study"), year.map(Token::term).collect());
            let subject = self.phrase("in").filter(|subject| !subject.has(SCHOOL | NAME));
            self.presume(SUBJECT, subject.map(|subject| terms(subject.words)).unwrap_or_default());
        } else if clause.is_verb("transfer enrol enroll start")
            && (is_school || clause.is_verb("transfer") && school.is_some())
        {
            self.enter_result();
        } else if clause.is_verb("move switch transfer") && any(object, CHILD) && school.is_some() {
            self.owner = super::owner::owner(object);
            self.enter_result();
        } else if clause.is_verb("attend")
            && any(object, SCHOOL | NAME)
            && self.status == Status::Holds
            && !any(object, EVENT)
        {
            self.claim(Attribute::SCHOOL, terms(object));
        } else {
            return false;
        }
        if let Some(town) = self
            .phrase("in")
            .filter(|town| town.has(NAME) && clause.is_verb("study") && self.phrase("at").is_none())
        {
            self.presume(Attribute::SCHOOL, terms(town.words));
        }
        if let Some(school) = self
            .phrase("at to")
            .filter(|school| school.has(SCHOOL | NAME) && !clause.is_verb("graduate"))
        {
            let of = self.phrase("of").map_or(&[][..], |of| of.words);
            self.claim(Attribute::SCHOOL, terms(school.words.iter().chain(of)));
        }
        self.topic(Topic::Education);
        true
    }
}

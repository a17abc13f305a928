//! Allergies, treatments and recoveries.

use super::Frame;
use super::acting::DOES;
use super::owner::owner;
use crate::Topic;
use crate::claim::{Attribute, Owner, Status, Terms};
use crate::english::clause::Tense;
use crate::english::lexicon::*;
use crate::english::phrases::{term, terms, things};
use crate::english::tokens::{Token, any};

impl Frame<'_, '_> {
    pub(super) fn allergic(&mut self) -> bool {
        let object = self.object();
        let is_allergy = |word: &Token| word.is("allergic allergy allergies");
        if !self.clause.is_verb("be have develop") || !object.iter().any(is_allergy) {
            return false;
        }
        if self.clause.is_verb("develop") {
            self.enter_result();
        }
        let words =
            self.asserted().flat_map(|phrase| phrase.words).filter(|word| !is_allergy(word));
        self.claim(Attribute::ALLERGY, terms(words));
        self.topic(Topic::Health);
        true
    }

    /// "I'm diabetic" is "I have diabetes", and "I'm on statins" is "I take statins".
    pub(super) fn treatment(&mut self) {
        if let Some(on) = self.phrase("on").filter(|on| on.has(PHONE | COMPUTER)) {
            self.claim(DOES, things(on.words).into_iter().chain([term("use")]).collect());
            self.owned_kind(on.words);
            return;
        }
        if self.object().is_empty() {
            self.claim(DOES, self.complement().into_iter().chain([term("take")]).collect());
            self.found.implied.push(term("take"));
        } else {
            self.claim(Attribute::HAS, terms(self.object()));
        }
        self.measure();
        self.topic(Topic::Health);
    }

    /// A drug has one dose, whoever is said to have changed it.
    pub(super) fn dose(&mut self) {
        let all = self.clause.all;
        let Some(unit) = all.iter().rposition(|word| word.is("mg mcg")).filter(|&unit| unit > 0)
        else {
            return;
        };
        let drug = all
            .iter()
            .find(|word| word.tags & !NAME == 0 && word.form == Form::NotVerb && !word.is("mcg"));
        let is_now = self.status == Status::Holds
            || self.phrase("to").is_some() && self.result() == Status::Holds;
        if let Some(drug) = drug.filter(|_| is_now) {
            let owner = if any(self.clause.rest, MINE | SPEAKER) {
                Owner::default()
            } else {
                self.owner.clone()
            };
            self.push(
                owner,
                Attribute::One(term("dose").and(drug.term())),
                terms(&all[unit - 1..unit]),
                Status::Holds,
            );
        }
    }

    /// "My knee has healed", "the migraines are gone", "I'm off statins".
    pub(super) fn recovery(&mut self) -> bool {
        let clause = self.clause;
        let is_well =
            clause.is_verb("go") && clause.tense == Tense::Perfect && self.phrases.is_empty()
                || clause.is_verb("heal recover cure clear stop disappear")
                || self.says(
                    "is gone, are gone, went away, gone away, all better, is better, is fine, is \
                     healed, is over, is off, remission, back to normal, paid off",
                );
        let over = self.phrase("off over from").filter(|_| {
            is_well
                || !clause.is_verb("go")
                    && self.object().is_empty()
                    && (self.says("off") || self.says("over") && any(clause.rest, AILMENT | MINE))
        });
        if clause.is_negated || clause.tense == Tense::Progressive || (!is_well && over.is_none()) {
            return false;
        }
        let thing = over.map_or(clause.subject_words, |over| over.words);
        if over.is_none() && (clause.is_about_speaker() || any(thing, PERSON | PET)) {
            return false;
        }
        self.status = Status::Holds;
        if over.is_none() {
            self.owner = Owner::default();
        }
        self.end(Attribute::Any, terms(thing.iter().filter(|word| !word.has(GENERIC))));
        self.push(owner(thing), Attribute::Any, Terms::default(), Status::Ended);
        true
    }
}

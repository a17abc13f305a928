//! What someone has or gets: things, pets, ailments and appointments.

use super::Frame;
use super::acting::DOES;
use super::owner::owner;
use crate::Topic;
use crate::claim::{Attribute, Status, Terms};
use crate::english::clause::{Mood, Tense};
use crate::english::lexicon::*;
use crate::english::phrases::{counts, tagged, term, terms, things};
use crate::english::tokens::{Token, any};

pub(super) const HANDSET: Attribute = Attribute::one("handset");
pub(super) const MACHINE: Attribute = Attribute::one("computer");

impl Frame<'_, '_> {
    pub(super) fn having(&mut self) -> bool {
        let clause = self.clause;
        let object = self.object();
        let has_got = clause.is_verb("have") && self.says("got");
        let acquires = clause
            .is_verb("get buy purchase adopt rescue lease inherit diagnose develop")
            || self.says("picked up, brought home");
        let has = clause.is_verb("have own suffer")
            || clause.is_verb("hold") && any(object, SCHOOL | SLOT)
            || (clause.is_verb("keep") && any(object, PET));
        let is_for_another = self.phrase("for").is_some_and(|other| other.has(PERSON | NAME))
            || (any(object, PERSON) && any(object, CAR | PHONE | COMPUTER));
        if clause.is_verb("drive")
            && (any(object, CAR)
                || self.phrases.len() <= 2
                    && object.first().is_some_and(|word| word.is("a an"))
                    && !any(object, VAGUE)
                    && !self.says(
                        "forklift, bus, tractor, taxi, ambulance, train, at work, for work, for \
                         a living",
                    ))
        {
            self.claim(Attribute::CAR, terms(object));
            self.topic(Topic::Possessions);
            return true;
        }
        if !has
            && (!acquires
                || clause.is_verb("get buy")
                    && clause.tense == Tense::Present
                    && clause.mood == Mood::Actual
                    && !any(object, AILMENT))
        {
            return false;
        }
        if acquires && !has_got && clause.tense != Tense::Present {
            self.enter_result();
            self.is_change = self.says("now");
        }
        if has
            && !has_got
            && self.phrases.iter().take(2).any(|phrase| phrase.has(FOOD) && !phrase.has(AILMENT))
            && self.says("usually, every, always, often, never, most, a day")
        {
            let verb = term(if any(clause.rest, ALCOHOL) || self.says("coffee, tea") {
                "drink"
            } else {
                "eat"
            });
            self.claim(
                DOES,
                things(
                    &clause.rest.iter().filter(|word| word.has(FOOD)).cloned().collect::<Vec<_>>(),
                )
                .into_iter()
                .chain([verb])
                .collect(),
            );
            return true;
        }
        if object.first().is_some_and(|word| word.is("no zero")) && self.status == Status::Holds {
            self.status = Status::Denied;
        }
        let held = self
            .phrases
            .iter()
            .find(|phrase| !phrase.has(TIME))
            .map_or(object, |phrase| phrase.words);
        let value = if self.status == Status::Denied { things(held) } else { self.complement() };
        if value.is_empty() {
            return false;
        }
        self.claim(Attribute::HAS, value.into_iter().collect());
        self.is_addition |= is_for_another;
        // "a new phone, a Pixel".
        let model =
            self.phrase(",").filter(|_| held.iter().any(|word| word.is("phone car laptop")));
        self.owned_kind(model.map_or(held, |model| model.words));
        self.count(held, has);
        let topics = [
            (PET, Topic::Pets),
            (PERSON, Topic::People),
            (AILMENT, Topic::Health),
            (SCHOOL, Topic::Education),
            (CAR | PHONE | COMPUTER, Topic::Possessions),
        ];
        if let Some(&(_, topic)) = topics.iter().find(|(tag, _)| any(held, *tag)) {
            self.topic(topic);
        }
        let name = self
            .phrase("called named ,")
            .filter(|name| name.after("called named") || name.words[0].has(NAME));
        if let Some(name) = name.filter(|_| any(held, SOLE) && self.says("new")) {
            self.name_being(held, terms(name.words));
        } else if has && any(held, EVENT) && !clause.is_negated && self.status != Status::Past {
            // "I have a meeting on Friday" may be one more meeting.
            self.owner = owner(held);
            (self.status, self.is_addition) = (Status::Holds, !self.is_change);
            self.timing();
        }
        true
    }

    /// A car, a phone or a computer takes the place of the last one.
    pub(super) fn owned_kind(&mut self, thing: &[Token]) {
        let is_accessory = thing.iter().rfind(|word| counts(word)).is_some_and(|head| {
            head.is("case charger cover key keys tablet watch tv buds monitor server")
        });
        if any(thing, CAR) && !is_accessory {
            self.claim(Attribute::CAR, terms(thing));
        } else if any(thing, PHONE) && !is_accessory {
            self.claim(HANDSET, terms(thing));
        } else if any(thing, COMPUTER) && !is_accessory {
            self.is_change |= self.says("new");
            self.presume(MACHINE, terms(thing));
        }
    }

    /// "three cats" replaces "two cats".
    fn count(&mut self, held: &[Token], has: bool) {
        let number = held.iter().find(|word| word.has(NUMBER) || word.is("a an"));
        let Some((number, noun)) =
            number.zip(held.iter().rfind(|word| counts(word) && !word.has(NUMBER)))
        else {
            return;
        };
        if !has
            || any(held, CONJUNCTION | CAR | PHONE | EVENT | NAME)
            || self.status != Status::Holds
        {
            return;
        }
        let attribute = count_of(&terms(held.iter().filter(|word| !word.has(NUMBER))));
        if number.has(NUMBER) {
            self.claim(attribute, tagged(held, NUMBER));
        } else if noun.has(PET | CHILD) && self.phrases.len() == 1 {
            self.push(
                self.owner.clone(),
                attribute,
                Terms::from_iter([term("one")]),
                Status::Presumed,
            );
        }
    }
}

pub(super) fn count_of(things: &Terms) -> Attribute {
    Attribute::One(term("count").and(things.digest()))
}

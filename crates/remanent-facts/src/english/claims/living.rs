//! Where someone lives, in what, and with whom. Each is an attribute of its own.

use super::Frame;
use crate::Topic;
use crate::claim::{Attribute, Owner, Status};
use crate::english::clause::Tense;
use crate::english::lexicon::*;
use crate::english::phrases::{ASIDE, Phrase, tagged, term, terms, value};
use crate::english::tokens::any;

pub(super) const ADDRESS: Attribute = Attribute::one("address");
pub(super) const ORIGIN: Attribute = Attribute::many("origin");
const COUNTRY: Attribute = Attribute::one("country");
const BUILDING: Attribute = Attribute::one("dwelling");
const HOUSEHOLD: Attribute = Attribute::one("household");

impl Frame<'_, '_> {
    pub(super) fn living(&mut self) -> bool {
        let clause = self.clause;
        let object = self.object();
        let is_dwelling = object
            .iter()
            .any(|word| word.has(DWELLING) && (!word.is("room") || clause.is_verb("rent")))
            && !self.says("holiday, vacation, summer, rental");
        let is_dwelling = is_dwelling
            || object
                .iter()
                .any(|word| word.word.ends_with("-bed") || word.word.ends_with("-bedroom"));
        let is_there_now = clause.is_verb("be")
            && self.is_change
            && object.is_empty()
            && !self.says("right now, for, actually")
            && self.phrases.first().is_some_and(|place| {
                place.after("in")
                    && place.has(NAME)
                    && !place.has(DETERMINER)
                    && place.words.iter().all(|word| word.has(NAME | ADVERB))
            });
        if clause.is_verb("live reside")
            || is_there_now
            || (clause.is_verb("be") && self.says("based in, based out of, located in"))
        {
            if self.status == Status::Denied && self.phrases.is_empty() {
                self.end_all(&[Attribute::HOME]);
            }
        } else if clause.is_verb("move relocate settle emigrate")
            && (object.is_empty() || is_dwelling)
        {
            if self.says("off")
                || self.phrase("to into").is_some_and(|to| {
                    to.has(JOB | PHONE | COMPUTER | GENERIC)
                        || to
                            .words
                            .iter()
                            .any(|word| word.is("department role position shift shifts"))
                })
            {
                return false;
            }
            self.enter_result();
            if clause.is_verb("settle") && clause.tense == Tense::Progressive {
                self.status = Status::Holds;
            }
        } else if self.phrase("to in").is_some_and(|to| to.has(NAME) && !to.has(PHONE | COMPUTER))
            && object.iter().any(|word| word.is("move relocation moving unpacking"))
            && clause.is_about_speaker()
        {
            self.enter_result();
        } else if clause.is_verb("call")
            && self.says("home")
            && any(object, NAME)
            && self.status == Status::Holds
        {
            self.claim(Attribute::HOME, tagged(object, NAME));
        } else if clause.is_verb("sign") && self.says("lease") && self.phrase("in").is_some() {
            self.enter_result();
            self.is_addition = true;
        } else if clause.is_verb("rent buy own share have get close") && is_dwelling {
            if clause.is_verb("buy get close") {
                self.enter_result();
            }
            self.claim(Attribute::HAS, self.complement().into_iter().collect());
            self.is_change &= self.says("now, moved");
            if !clause.is_verb("rent share") || self.is_addition {
                self.is_addition |= !self.is_change;
            }
            self.claim(BUILDING, tagged(object, DWELLING));
        } else if self.says("born on") && clause.is_about_speaker() && any(clause.rest, DATE) {
            (self.owner.noun, self.status) = (Some(term("birthday")), Status::Holds);
            self.found.topic = Some(Topic::Identity);
            return self.timing();
        } else if (clause.is_verb("be come") && object.is_empty() && self.phrase("from").is_some())
            || self.says("grew up in, born in, raised in")
        {
            let place = self.phrase("from in").map(|place| terms(place.words));
            self.status = if clause.is_negated { Status::Denied } else { Status::Holds };
            self.claim(ORIGIN, place.unwrap_or_default());
            self.topic(Topic::Identity);
            return true;
        } else {
            return false;
        }
        self.topic(Topic::Home);
        self.residence();
        true
    }

    fn residence(&mut self) {
        let has_moved = self.is_change && !self.clause.is_verb("live be");
        let places: Vec<Phrase> =
            self.asserted().filter(|phrase| !phrase.has(TIME) && !phrase.has(PRONOUN)).collect();
        let mut has_town = false;
        for (at, place) in places.iter().enumerate() {
            let is_in = place.after("in to into at on near outside")
                || (place.after("from") && self.says("based out of"));
            if place.after("with") {
                self.claim(HOUSEHOLD, terms(place.words.iter().filter(|word| !word.has(NUMBER))));
            } else if place.has(REGION) && (is_in || place.link == ASIDE) && !place.has(DWELLING) {
                self.claim(COUNTRY, tagged(place.words, REGION));
                if has_moved && !has_town && at == 0 {
                    self.end_all(&[Attribute::HOME, ADDRESS, BUILDING]);
                }
            } else if !(is_in || place.after("of") && place.has(NAME)) {
            } else if place
                .words
                .iter()
                .any(|word| word.is("street st road rd avenue ave lane drive close way"))
            {
                self.claim(ADDRESS, terms(place.words));
            } else if place.is_named()
                && !place.has(DWELLING)
                && (place.has(NAME) || !places.get(at + 1).is_some_and(|next| next.after("of")))
            {
                // In "Soho in London" both are home, so that either agrees with it.
                let within = places[at + 1..]
                    .iter()
                    .take_while(|next| next.after("in ,") && next.has(NAME) && !next.has(REGION));
                if !std::mem::replace(&mut has_town, true) {
                    self.claim(
                        Attribute::HOME,
                        terms(place.words.iter().chain(within.flat_map(|next| next.words))),
                    );
                }
                if has_moved {
                    self.end_all(&[ADDRESS, BUILDING, COUNTRY]);
                }
            } else if place.has(DWELLING) || (at == 0 && !place.after("near")) {
                let kind = if place.has(DWELLING) {
                    tagged(place.words, DWELLING)
                } else {
                    terms(place.words)
                };
                self.presume(BUILDING, kind);
                if has_moved {
                    self.end_all(&[ADDRESS]);
                }
            }
        }
        if has_moved && places.is_empty() {
            self.end_all(&[ADDRESS]);
        }
        if has_moved && self.says("with me, with us") {
            self.push(Owner::default(), HOUSEHOLD, value("alone"), Status::Ended);
        }
        if has_moved && !has_town && self.says("moved in") {
            // "We bought a flat in Graz and moved in."
            let homes = self.found.claims.iter_mut().filter(|claim| {
                claim.attribute == Attribute::HOME && claim.status == Status::Presumed
            });
            homes.for_each(|home| home.status = Status::Holds);
        }
        if self.says("together") && self.clause.subject_words.len() > 2 {
            self.claim(HOUSEHOLD, terms(self.clause.subject_words));
        }
        if self.says("alone, by myself, on my own, my own place") {
            self.claim(HOUSEHOLD, value("alone"));
        }
        if let Some(left) = self.phrase("from").filter(|_| has_moved) {
            self.end(Attribute::Any, terms(left.words));
        }
        if has_moved && self.says("moved out") && !any(self.clause.rest, NAME) {
            self.end_all(&[HOUSEHOLD, ADDRESS]);
        }
    }
}

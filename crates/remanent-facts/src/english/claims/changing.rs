//! Things that come to an end, and switching from one thing to another.

use super::Frame;
use super::acting::{DOES, UNDER_WAY};
use super::owner::owner;
use crate::claim::{Attribute, Status, Term, Terms};
use crate::english::clause::Subject;
use crate::english::lexicon::*;
use crate::english::phrases::{tagged, term, terms, things, value};
use crate::english::tokens::{Token, any};

impl<'t> Frame<'t, '_> {
    pub(super) fn changing(&mut self) -> bool {
        self.switching() || self.vanishing() || self.ending()
    }

    /// "I switched from tea to coffee", "I traded my van for a bike".
    fn switching(&mut self) -> bool {
        let clause = self.clause;
        let is_switch = clause.is_verb("make") && self.says("switch, jump, move, leap")
            || self.says("went over to, gone over to, went back to, dropped, dumped")
                && self.phrase("for to").is_some_and(|new| new.has(NAME))
                && !self.says("went back to");
        if !is_switch
            && !clause.is_verb(
                "switch swap change upgrade downgrade migrate replace trade ditch move convert",
            )
        {
            return false;
        }
        let object = self.object();
        if let [role] = object
            && role.has(SOLE | SLOT)
            && self.phrase("to").is_none()
            && self.result() == Status::Holds
        {
            // "I switched doctors."
            self.enter_result();
            self.end(Attribute::HAS, terms(object));
            self.push(owner(object), super::values::VALUE, Terms::default(), Status::Ended);
            return true;
        }
        let Some(new) = self.phrase("to for with onto").or(self
            .phrases
            .iter()
            .copied()
            .find(|phrase| phrase.after("to")))
        else {
            return false;
        };
        let old = self
            .phrase("from in")
            .map_or(if clause.is_verb("make") { &[] } else { object }, |old| old.words);
        self.enter_result();
        self.claim(DOES, things(new.words).into_iter().chain([term("use")]).collect());
        if self.phrase("from").is_none() {
            self.claim(Attribute::SWITCHED, terms(new.words));
        }
        self.owned_kind(new.words);
        if let Some(from) =
            self.phrase("from").filter(|_| self.status == Status::Holds && !object.is_empty())
        {
            self.push(owner(object), Attribute::Any, terms(from.words), Status::Ended);
        }
        if self.status == Status::Holds
            && !(old.len() == 1
                && old[0].is_plural()
                && !old[0].has(NAME)
                && self.phrase("from").is_none())
        {
            self.end_thing(Attribute::Any, old);
        }
        true
    }

    /// The subject is no more: a death, a theft, a cancellation.
    fn vanishing(&mut self) -> bool {
        let clause = self.clause;
        let is_gone = clause.is_verb("die")
            || self.says(
                "passed away, passed on, put down, put to sleep, ran away, fell through, broke \
                 up, split up, folded, went under, went bust, came off, called off, is off, is \
                 cancelled, is canceled, shut down, closed down",
            )
            || (clause.is_verb("pass close end expire") && self.object().is_empty())
            || (clause.is_passive && clause.is_verb("cancel steal total sell scrap"));
        if !is_gone || clause.is_about_speaker() {
            return false;
        }
        self.enter_result();
        if self.says("is")
            && !clause.is_negated
            && clause.mood == crate::english::clause::Mood::Actual
        {
            self.status = Status::Holds;
        }
        if self.status != Status::Holds {
            return false;
        }
        self.push(self.owner.clone(), Attribute::Any, Terms::default(), Status::Ended);
        let is_alive = any(clause.subject_words, PERSON | PET) || clause.subject == Subject::Named;
        let gone = std::mem::take(&mut self.owner);
        if clause.subject == Subject::Pronoun {
            self.end(Attribute::HAS, gone.noun.into_iter().chain(gone.name).collect());
        } else if is_alive {
            self.end(Attribute::HAS, gone.name.or(gone.noun).into_iter().collect());
        } else if any(clause.subject_words, EVENT) || clause.is_verb("break split close shut end") {
            self.end_thing(Attribute::Any, clause.subject_words);
        } else {
            self.end_possession(clause.subject_words);
        }
        true
    }

    fn ending(&mut self) -> bool {
        let clause = self.clause;
        if self.says("had the baby, had our baby, gave birth, had a baby, was born, baby arrived")
            && !clause.is_negated
            && !self.says("i was born")
        {
            self.enter_result();
            let mother = std::mem::take(&mut self.owner);
            self.claim(
                Attribute::HAS,
                tagged(clause.all, CHILD | NAME).iter().chain([term("child")]).collect(),
            );
            self.end(Attribute::Any, value("pregnant"));
            self.end(Attribute::Any, value("expecting"));
            self.owner = mother;
            self.end(Attribute::Any, value("pregnant"));
            return true;
        }
        if clause.is_verb("heal recover cure clear stop disappear go") && self.recovery() {
            return true;
        }
        let has_particle = |particles| self.says(particles);
        let parts_with = clause.is_verb(
            "sell lose donate return scrap total rehome trade bin chuck toss wreck surrender \
             bury",
        ) || (clause.is_verb("give throw")
            && has_particle("away, gave my, gave our"))
            || clause.is_verb("give")
                && self.phrase("to").is_some_and(|to| to.has(PERSON | NAME))
                && self.object().first().is_some_and(|first| first.is("my our the"))
            || has_particle("got rid of, traded in, paid off")
            || (clause.is_verb("put") && has_particle("down, to sleep"));
        let gives_up = clause.is_verb(
            "quit stop leave cancel drop ditch abandon delete close outgrow kick axe shelve end \
             terminate dissolve deactivate uninstall unsubscribe withdraw wean overcome conquer \
             pause evict",
        ) || has_particle(
            "no more, done with, gave up, given up, cut out, came off, moved off, got over, \
             called off, grew out of, stepped down, got out of, stepped away, walked away, \
             pulled out, backed out, packed in, swore off, sworn off, parted ways, said goodbye, \
             went off, got off, broke the habit, shut down, shaved off",
        );
        let gives_up = gives_up
            || clause.is_verb("cut") && self.says("out")
            || clause.is_verb("retire") && any(clause.rest, PASTIME);
        let completes = clause.is_verb("finish complete submit")
            || clause.is_verb("pass") && any(self.object(), EVENT)
            || has_particle("wrapped up");
        if !(parts_with || gives_up || completes) {
            return false;
        }
        let Some(thing) = self
            .phrases
            .iter()
            .find(|phrase| {
                (!phrase.has(TIME) || phrase.has(EVENT)) && !phrase.words[0].is("goodbye ways")
            })
            .map(|phrase| phrase.words)
        else {
            return false;
        };
        let is_placed = clause.is_verb("leave drop stop return kick end")
            && !self.says("out of")
            && (self.object().is_empty()
                || self.phrase("at in on off by").is_some() && !any(thing, NAME));
        if is_placed
            || thing.iter().any(|word| word.has(NUMBER) && !word.is("one"))
                && !any(thing, NAME | CAR)
        {
            return false;
        }
        if !clause.is_verb("be") {
            self.enter_result();
        }
        if self.status != Status::Holds {
            return false;
        }
        if any(thing, PRONOUN) && !thing.iter().any(Token::is_content) {
            let is_kept = |term: &Term| *term != Term::new("not");
            let earlier = self
                .found
                .claims
                .first()
                .map(|claim| claim.value.iter().filter(is_kept).collect::<Terms>());
            let attribute = if parts_with {
                Attribute::HAS
            } else if completes {
                UNDER_WAY
            } else {
                Attribute::Any
            };
            earlier.into_iter().for_each(|value| self.end(attribute, value));
        } else if parts_with {
            self.end_possession(thing);
        } else if clause.is_verb("leave") && any(thing, NAME) {
            // Leaving a place leaves a liking for it.
            for attribute in [
                Attribute::EMPLOYER,
                Attribute::HOME,
                Attribute::SCHOOL,
                Attribute::HAS,
                Attribute::IS,
                DOES,
            ] {
                self.end_thing(attribute, thing);
            }
            if let Some(next) = self.phrase("for").filter(|next| next.has(NAME)) {
                self.claim(Attribute::EMPLOYER, terms(next.words));
            }
        } else if completes {
            self.end_thing(UNDER_WAY, thing);
            self.end(DOES, things(thing).into_iter().chain([term("take")]).collect());
        } else {
            self.end_thing(Attribute::Any, thing);
        }
        let gone = owner(thing);
        if !gone.is_speaker() && (!completes || any(thing, EVENT)) && any(thing, MINE | DETERMINER)
        {
            self.push(gone, Attribute::Any, Terms::default(), Status::Ended);
        }
        true
    }

    fn end_possession(&mut self, thing: &[Token]) {
        if self.says("paid off") {
            self.end_thing(Attribute::Any, thing);
        }
        self.end_thing(Attribute::HAS, thing);
        if thing.iter().any(|word| word.is("car")) && !self.says("keys, key, old car") {
            self.end_all(&[Attribute::CAR]);
        } else if any(thing, CAR) {
            self.end(Attribute::CAR, tagged(thing, CAR));
        } else if any(thing, NAME) && !any(thing, PERSON | PET) && !self.clause.is_verb("return") {
            self.end(DOES, tagged(thing, NAME));
        }
    }

    /// Ends a thing under each way that an earlier fact may have put it.
    pub(super) fn end_thing(&mut self, attribute: Attribute, thing: &[Token]) {
        let thing: Vec<Token> = thing
            .iter()
            .filter(|word| {
                !word.is("old one done goodbye ways")
                    && (!word.has(VAGUE) || word.has(NAME))
                    && (!word.has(GENERIC)
                        || thing.iter().filter(|word| word.is_content()).count() == 1)
            })
            .cloned()
            .collect();
        let whole: Terms = things(&thing).into_iter().collect();
        let names = tagged(&thing, NAME);
        if !whole.is_empty() {
            self.end(attribute, whole.clone());
        }
        // "a Spanish novel" is not Spanish.
        let is_description = thing.iter().any(|word| word.has(LANGUAGE | REGION));
        if !names.is_empty() && names != whole && !is_description {
            self.end(attribute, names);
        }
    }
}

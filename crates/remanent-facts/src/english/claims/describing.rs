//! "My X is V": the attributes of things, events and named roles.

use super::Frame;
use super::owner::{is_being, owner};
use super::values::{COLOURED, VALUE};
use crate::Topic;
use crate::claim::{Attribute, Owner, Status, Terms};
use crate::english::clause::{Mood, Subject, Tense};
use crate::english::lexicon::*;
use crate::english::phrases::{self, counts, tagged, term, terms, things};
use crate::english::tokens::{Token, any};

/// Verbs whose "to" phrase is a new value.
const SETTERS: &str = "move push postpone reschedule delay shift bump bring change extend switch \
    raise lower increase decrease reduce drop rise go set update cut revise rename slip jump up";

impl Frame<'_, '_> {
    pub(super) fn describing(&mut self) -> bool {
        let clause = self.clause;
        if clause.is_verb(SETTERS) && self.set_value() {
            return true;
        }
        let object = self.object();
        let is_copula = clause.is_verb("be")
            || (clause.is_passive && clause.is_verb("schedule set plan book hold"));
        if clause.is_about_speaker() {
            return false;
        }
        // "Dune has become my favourite book."
        let favourite = self.phrases.iter().find(|phrase| {
            phrase.words[0].has(MINE)
                && phrase.words.iter().any(|word| word.is("favourite favorite fav fave"))
        });
        if let Some(favourite) = favourite.filter(|_| {
            !is_copula
                && clause.is_verb("become overtake replace take")
                && clause.subject != Subject::Pronoun
        }) {
            self.owner = owner(favourite.words);
            self.enter_result();
            self.claim(VALUE, terms(clause.subject_words));
            return true;
        }
        // "Pip is my parrot" is "my parrot is Pip".
        if is_copula
            && self.says("is my passion, is my hobby, is my thing")
            && clause.subject != Subject::Pronoun
        {
            self.owner = Owner::default();
            self.claim(Attribute::LIKES, things(clause.subject_words).into_iter().collect());
            return true;
        }
        if is_copula
            && self.says("is home, is my home")
            && object.len() <= 3
            && clause.subject == Subject::Named
        {
            self.owner = Owner::default();
            self.claim(Attribute::HOME, terms(clause.subject_words));
            return true;
        }
        if is_copula
            && object.first().is_some_and(|word| word.has(MINE))
            && clause.subject != Subject::Mine
        {
            let name = terms(clause.subject_words);
            if is_being(object) {
                self.name_being(object, name);
            } else {
                self.owner = owner(object);
                self.slot(object, name, clause.subject_words);
            }
            return true;
        }
        let subject = clause.subject_words;
        let is_being =
            self.owner.name.is_some() && !any(subject, EVENT | SLOT) || is_being(subject);
        if is_copula
            && (!is_being
                || self.says("due")
                || clause.subject == Subject::Pronoun && subject.len() > 1)
        {
            self.thing(subject);
            return true;
        }
        if is_copula && any(subject, PERSON | PET) {
            let is_bare_name = matches!(object, [name] if name.tags == 0 && name.form == Form::NotVerb)
                && any(subject, SOLE)
                && !any(subject, PARTNER);
            let name = self.phrase("called named").map(|phrase| phrase.words);
            let is_name = |word: &Token| word.has(NAME) && !word.has(CONCRETE);
            if let Some(name) = name
                .or(Some(object)
                    .filter(|object| is_bare_name || object.first().is_some_and(is_name)))
            {
                self.name_being(subject, terms(name));
                return true;
            }
        }
        if !is_being
            && clause.is_verb(
                "start begin end open close leave arrive expire fall take happen run cost meet \
                 depart land kick",
            )
            && self.status != Status::Past
        {
            let aspect =
                clause.main.filter(|_| clause.is_verb("end close arrive expire")).map(Token::term);
            self.owner.noun =
                self.owner.noun.map(|noun| aspect.map_or(noun, |aspect| noun.and(aspect)));
            self.status = Status::Holds;
            return self.timing() || self.amount();
        }
        false
    }

    /// "The launch slipped to May", "I changed my email to…".
    fn set_value(&mut self) -> bool {
        let clause = self.clause;
        let Some(to) = self.phrases.iter().position(|phrase| {
            (phrase.after("to until till")
                || phrase.after("for")
                    && phrase.has(DATE)
                    && clause.is_verb("reschedule postpone set"))
                && (phrase.words[0].form != Form::Base
                    || phrase.has(NAME)
                    || phrase.words.len() == 1)
        }) else {
            return false;
        };
        let object = self.object();
        let thing =
            if object.is_empty() || any(object, PRONOUN) { clause.subject_words } else { object };
        let is_thing = !is_being(thing)
            && !any(thing, SPEAKER)
            && !thing.is_empty()
            && (clause.subject != Subject::Named || self.phrases[to].has(DATE));
        let is_user = object.is_empty() && clause.is_verb("switch") && !any(thing, SLOT | EVENT);
        if !is_thing
            || is_user
            || (clause.is_verb("go bring") && !self.phrases[to].has(NUMBER | DATE))
            || (clause.is_about_speaker()
                && clause.is_verb("go bring switch")
                && !any(object, MINE)
                && !self.phrases[to].has(DATE))
        {
            return false;
        }
        if !object.is_empty() && !any(object, PRONOUN) {
            self.owner = owner(object);
        }
        let left = self
            .phrase("from")
            .map(|from| terms(from.words))
            .filter(|_| self.result() == Status::Holds);
        self.phrases.drain(..to);
        self.phrases.retain(|phrase| !phrase.after("from"));
        self.phrases[0].link =
            if clause.is_verb("move") && !self.phrases[0].has(TIME | NUMBER) { "in" } else { "" };
        self.enter_result();
        if clause.tense == Tense::Progressive
            && clause.mood == Mood::Actual
            && self.phrases[0].has(DATE)
        {
            self.status = Status::Holds;
        }
        self.thing(thing);
        let is_number = clause.rest.iter().any(|word| word.has(NUMBER));
        for holder in
            [self.owner.clone(), Owner::default()].into_iter().take(if is_number { 1 } else { 2 })
        {
            if let Some(left) = left.clone().filter(|left| !left.is_empty()) {
                self.push(holder, Attribute::Any, left, Status::Ended);
            }
        }
        true
    }

    /// What is said of a thing, by the kind of value.
    fn thing(&mut self, subject: &[Token]) {
        let value: Vec<Token> = self.asserted().flat_map(|phrase| phrase.words).cloned().collect();
        let possessor = subject.iter().position(|word| word.is("'s")).map(|at| &subject[..at]);
        let head = subject
            .iter()
            .take_while(|word| !word.has(PREPOSITION))
            .filter(|word| counts(word))
            .last();
        let is_favourite =
            subject.iter().any(|word| word.is("favourite favorite fav fave preferred go-to main"));
        let is_opinion = value
            .iter()
            .find(|word| word.is_content())
            .is_some_and(|word| is_adjective(word) && !word.has(NAME))
            && !any(&value, NUMBER | DATE)
            && !any(self.object(), DETERMINER);
        if self.status == Status::Planned
            && (self.clause.mood != Mood::Imagined && (any(&value, TIME) || self.is_change))
        {
            self.status = Status::Holds;
        }
        if head.is_some_and(|head| head.is("name names"))
            && (possessor.is_some() || subject[0].has(PRONOUN))
        {
            let name = terms(self.phrases.first().map_or(&[][..], |phrase| phrase.words));
            match possessor {
                Some(being) => self.name_being(being, name),
                None => self.claim(Attribute::NAME, name),
            }
        } else if is_favourite && !value.is_empty() {
            let value = self
                .asserted()
                .take_while(|phrase| phrase.link != phrases::ASIDE)
                .flat_map(|phrase| phrase.words);
            let value = value
                .filter(|word| {
                    counts(word) || word.has(TIME) && word.is("spring summer autumn winter")
                })
                .map(Token::term)
                .collect();
            self.claim(VALUE, value);
            self.found.topic.get_or_insert(if any(self.clause.all, FOOD) {
                Topic::Food
            } else {
                Topic::Preferences
            });
        } else if let Some(town) = self.phrase("in").filter(|town| {
            town.has(NAME)
                && self.object().is_empty()
                && head.is_some_and(|head| head.has(DWELLING))
                && possessor.is_none()
                && subject[0].has(MINE)
                && subject.iter().all(|word| !counts(word) || word.has(DWELLING))
        }) {
            self.owner = Owner::default();
            self.is_change |= subject.iter().any(|word| word.is("new"));
            self.presume(Attribute::HOME, terms(town.words));
        } else if self.recovery() {
        } else if !is_opinion && head.is_some_and(|head| head.has(SLOT)) && !any(subject, EVENT) {
            if let Some(being) = possessor.filter(|_| head.is_some_and(|head| head.is("job age"))) {
                self.owner = owner(being);
            }
            self.slot(subject, terms(&value), &value);
        } else if !(self.timing() | self.place() || self.amount()) {
            let object = self.object();
            if any(object, COLOUR) && !any(object, DETERMINER) {
                self.claim(COLOURED, tagged(object, COLOUR));
            } else if let Some(name) = self.phrase("called named") {
                self.claim(Attribute::NAME, terms(name.words));
            } else if is_opinion
                || head.is_some_and(|head| head.has(VAGUE | PASTIME) || head.is_plural())
                    && !self.is_change
            {
                self.claim(Attribute::IS, self.complement().into_iter().collect());
            } else if any(object, NAME) || !any(object, DETERMINER) {
                self.claim(VALUE, terms(&value));
            } else {
                self.presume(VALUE, terms(&value));
            }
        }
    }

    /// Gives a relative or a pet a name. There may be another sister, but not another boss.
    pub(super) fn name_being(&mut self, being: &[Token], name: Terms) {
        self.found.topic.get_or_insert(if any(being, PET) { Topic::Pets } else { Topic::People });
        self.owner = Owner::default();
        self.claim(Attribute::HAS, things(being).into_iter().chain(name.iter()).collect());
        if being.iter().any(|word| word.is("wife husband spouse")) && self.status == Status::Holds {
            self.push(
                Owner::default(),
                Attribute::MARITAL,
                phrases::value("married"),
                Status::Presumed,
            );
            self.found.implied.push(term("married"));
        }
        self.owner = Owner { name: None, ..owner(being) };
        self.is_change |= being.iter().any(|word| word.is("new"));
        if any(being, SOLE) {
            self.claim(Attribute::NAME, name);
        } else if self.found.is_correction
            || self.is_change
                && being.iter().any(|word| {
                    word.is("roommate flatmate housemate teacher tutor mentor assistant")
                })
        {
            self.is_change = true;
            self.presume(Attribute::NAME, name);
        } else {
            self.is_change = false;
            self.presume(Attribute::NAME, name);
        }
    }
}

pub(super) fn is_adjective(word: &Token) -> bool {
    const ENDINGS: [&str; 10] =
        ["ful", "ous", "ive", "able", "ible", "less", "ish", "ic", "ant", "ily"];
    word.has(ADJECTIVE | EMPTY)
        || matches!(word.form, Form::Gerund | Form::Past | Form::Participle) && !word.has(PASTIME)
        || (word.tags == 0
            && !word.word.contains('@')
            && ENDINGS.iter().any(|ending| word.word.ends_with(ending)))
}

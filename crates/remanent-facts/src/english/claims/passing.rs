//! What a clause says in passing, whatever its verb: "my new flat in Graz", "as a nurse".

use super::owner::{is_being, owner};
use super::values::{COLOURED, VALUE};
use super::{Frame, working};
use crate::claim::{Attribute, Owner, Status, Term, Terms};
use crate::english::clause::{Mood, Subject};
use crate::english::lexicon::*;
use crate::english::phrases::{tagged, term, terms, value};
use crate::english::tokens::{Token, any};

/// Verbs that present a number, a date or a name as a revision.
const REVISERS: &str = "change switch move transfer raise lower increase decrease reduce cut \
    drop rise jump slip bump push extend update rename replace migrate upgrade downgrade \
    postpone reschedule swap grow shrink revise";

impl Frame<'_, '_> {
    pub(super) fn in_passing(&mut self) {
        let all = self.clause.all;
        let is_over = self
            .found
            .claims
            .iter()
            .any(|claim| claim.status == Status::Ended && claim.attribute == Attribute::HAS);
        if self.clause.mood == Mood::Imagined
            || is_over
            || self.clause.is_verb("quit leave lose sell")
        {
            return;
        }
        for (at, word) in all.iter().enumerate() {
            if word.has(MINE)
                || (word.is("new") || word.is("first") && at == 0)
                    && (at == 0 || !all[at - 1].has(MINE))
                    && self.clause.is_about_speaker()
            {
                self.possessed(&all[at + usize::from(word.has(MINE))..]);
            }
        }
        if all[0].is("as") && self.clause.is_about_speaker() && self.status != Status::Past {
            let role =
                &all[1..all.iter().position(|word| word.has(PUNCTUATION | SPEAKER)).unwrap_or(1)];
            if working::title(role).is_some() {
                self.push(Owner::default(), Attribute::JOB, terms(role), Status::Presumed);
            }
        }
        self.contact();
    }

    /// `words` follow "my", or begin with "new".
    fn possessed(&mut self, words: &[Token]) {
        let is_noun = |word: &&Token| {
            word.is_content()
                && (!word.has(TIME) || word.is("day week"))
                && (matches!(word.form, Form::NotVerb | Form::Base) || word.has(NAME))
        };
        let (noun, after) = words.split_at(words.iter().take(4).take_while(is_noun).count());
        let is_first_day = noun.len() == 2 && noun[0].is("first") && noun[1].is("day week shift");
        // "I have a new favourite café: Bloom."
        if let [mark, value @ ..] = after
            && mark.is(": , ;")
            && noun.len() > 1
            && noun[0].is("new")
            && (any(noun, SLOT) || noun[1].is("favourite favorite fav fave"))
            && !any(noun, PHONE | SOLE)
            && value.len() <= 5
            && !terms(value).is_empty()
        {
            return self.push(owner(noun), VALUE, terms(value), Status::Holds);
        }
        if any(noun, CONTRAST) && !is_first_day && !noun.iter().any(|word| word.is("home"))
            || after.first().is_some_and(|next| next.is("'s"))
        {
            return;
        }
        let is_real = self.clause.mood == Mood::Actual
            && self.status != Status::Planned
            && !self.clause.is_negated
            && !self.is_addition
            && !self.says("starting, starts, nervous, worried");
        let is_new = is_first_day || noun.first().is_some_and(|first| first.is("new"));
        let status = if is_new && is_real && !self.clause.is_verb("look want need search") {
            Status::Holds
        } else {
            Status::Presumed
        };
        let name_after = |links| match after {
            [link, rest @ ..] if link.is(links) => terms(
                rest.iter().skip_while(|word| word.is("the")).take_while(|word| word.has(NAME)),
            ),
            _ => Terms::default(),
        };
        let Some(head) = noun.iter().rfind(|word| !word.has(NAME)).or(noun.last()) else { return };
        let (holder, attribute, value) = if any(noun, CAR) && !noun[noun.len() - 1].is("key keys") {
            (Owner::default(), Attribute::CAR, terms(noun))
        } else if any(noun, PHONE) && noun[noun.len() - 1].has(PHONE | NUMBER | NAME) {
            (Owner::default(), super::having::HANDSET, terms(noun))
        } else if head.has(DWELLING) && !head.is("cabin cottage room studio") {
            (Owner::default(), Attribute::HOME, name_after("in"))
        } else if is_first_day || head.is("job role position employer company") {
            (Owner::default(), Attribute::EMPLOYER, name_after("at with ,"))
        } else if head.is("boyfriend girlfriend bf gf") && !is_new {
            (Owner::default(), Attribute::MARITAL, value("dating"))
        } else if head.has(SOLE) {
            let name =
                if any(noun, NAME) { tagged(noun, NAME) } else { name_after(", called named") };
            (Owner { name: None, ..owner(noun) }, Attribute::NAME, name)
        } else if head.has(COLOUR)
            && noun.len() > 1
            && self.clause.is_verb("dye paint")
            && self.result() == Status::Holds
        {
            self.push(
                owner(&noun[..noun.len() - 1]),
                COLOURED,
                tagged(noun, COLOUR),
                Status::Holds,
            );
            return;
        } else {
            return;
        };
        if is_new
            && status == Status::Holds
            && head.is("job")
            && (!value.is_empty() || !self.clause.is_verb("enjoy love like hate"))
        {
            self.push(
                Owner::default(),
                Attribute::EMPLOYER,
                value.clone(),
                if value.is_empty() { Status::Ended } else { status },
            );
            self.push(Owner::default(), working::WORKPLACE, Terms::default(), Status::Ended);
        } else if !value.is_empty() {
            self.push(holder, attribute, value, status);
        }
    }

    /// An email address or a phone number is known by its shape.
    fn contact(&mut self) {
        let all = self.clause.all;
        let is_own = self.says(
            "me at, me on, my new, my number, my email, new number, new email, new phone number",
        ) && !any(all, CONTRAST | PERSON);
        if let Some((kind, value)) = contact(all).filter(|_| is_own && !self.clause.is_negated) {
            self.push(kind, VALUE, value, Status::Holds);
        }
    }

    /// Notes the numbers, dates and names given, and whether they are given as a revision.
    pub(super) fn details(&mut self, first: usize) {
        let clause = self.clause;
        let Some(said) = self.found.claims.get(first) else { return };
        let accumulates = matches!(said.attribute, Attribute::LIKES | Attribute::ALLERGY)
            || clause.is_verb("speak know learn read watch visit");
        let has_changed = clause.is_verb(REVISERS)
            && self.result() == Status::Holds
            && !self.says("grew up, grown up")
            || self.says("went up, gone up, went down, gone down");
        let is_so = matches!(said.status, Status::Holds | Status::Presumed)
            || said.status == Status::Planned && any(clause.rest, DATE);
        if accumulates
            || clause.is_negated
            || clause.mood == Mood::Imagined
            || !(is_so || has_changed)
        {
            return;
        }
        let has_cue = self.found.is_correction
            || self.says("now, nowadays, these days, instead, as of, already")
                && !self.says("right now, for now");
        let is_revision =
            (has_changed || has_cue && said.status != Status::Planned) && !self.is_addition;
        let is_being = is_being(clause.subject_words) || clause.subject == Subject::Named;
        let holder =
            if is_being && !any(clause.rest, MINE) { self.owner.clone() } else { Owner::default() };
        let words: Vec<&Token> = self
            .asserted()
            .filter(|phrase| !phrase.after("from since"))
            .flat_map(|phrase| phrase.words)
            .collect();
        let is_date = |word: &Token| {
            word.has(DATE)
                && (!has_changed
                    || self
                        .phrases
                        .iter()
                        .any(|phrase| phrase.after("to until") && phrase.has(TIME)))
        };
        let is_number = |word: &Token| word.has(NUMBER) && !word.has(TIME);
        let is_name = |word: &Token| word.has(NAME) && !any(clause.rest, PERSON | PET);

        let given =
            |fits: &dyn Fn(&Token) -> bool| terms(words.iter().copied().filter(|word| fits(word)));
        let details =
            [("date", given(&is_date)), ("number", given(&is_number)), ("name", given(&is_name))]
                .map(|(kind, value)| (Term::new(kind), value));
        let is_reworded = is_revision
            || self.result() == Status::Holds
                && clause.is_verb("become dye shave")
                && !self.is_addition;
        if is_reworded && !clause.is_verb("have own") {
            // The thing that has changed, which the earlier fact must name too.
            let subject = clause.subject_words.iter().filter(|_| !is_being);
            let things = terms(
                subject
                    .chain(clause.rest)
                    .filter(|word| !word.has(FRAME | VAGUE | NUMBER | DATE | PERSON | PET)),
            );
            self.push(holder.clone(), Attribute::CHANGED, things, Status::Holds);
        }
        for (kind, value) in details.into_iter().filter(|(_, value)| !value.is_empty()) {
            self.push(
                holder.clone(),
                Attribute::Detail(kind),
                value,
                if is_revision { Status::Holds } else { Status::Presumed },
            );
        }
    }
}

/// The email address or phone number among the words, and which it is.
pub(super) fn contact(words: &[Token]) -> Option<(Owner, Terms)> {
    let kind = |noun| Owner { noun: Some(term(noun)), ..Owner::default() };
    let digits: usize =
        words.iter().map(|word| word.word.bytes().filter(u8::is_ascii_digit).count()).sum();
    match words.iter().find(|word| word.word.contains('@')) {
        Some(address) => Some((kind("email"), terms([address]))),
        None => (digits >= 7 && words.iter().any(|word| word.is("reach call text number phone")))
            .then(|| (kind("phone"), tagged(words, NUMBER))),
    }
}

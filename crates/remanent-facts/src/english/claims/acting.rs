//! Any other verb: habits, abilities, events and plans.

use super::Frame;
use crate::claim::{Attribute, Owner, Status, Term, Terms};
use crate::english::clause::{Phase, Tense};
use crate::english::lexicon::*;
use crate::english::phrases::{counts, tagged, term, terms, things};
use crate::english::tokens::{Token, any};

/// Its value holds the verb, so that "I quit smoking" finds "I smoke".
pub(super) const DOES: Attribute = Attribute::many("do");
/// What is being done, and can be finished.
pub(super) const UNDER_WAY: Attribute = Attribute::many("under way");

impl Frame<'_, '_> {
    pub(super) fn acting(&mut self) {
        let clause = self.clause;
        let object = self.object();
        if self.says(
            "took up, taken up, picked up, went back to, gone back to, back to, got back into",
        ) && !clause.is_verb("be")
            || clause.is_verb("join start begin resume") && clause.tense != Tense::Present
        {
            self.status = self.result();
        }
        if clause.is_verb("avoid")
            && any(object, FOOD)
            && !clause.is_negated
            && clause.tense != Tense::Past
        {
            self.status = Status::Denied;
            self.claim(DOES, things(object).into_iter().chain([term("eat")]).collect());
            return;
        }
        let is_light =
            clause.is_verb("go do start begin resume be plan") || self.says("took up, taken up");
        let verb = clause.main.filter(|_| !is_light).map(Token::term);
        let mut value: Vec<Term> = verb.into_iter().chain(self.complement()).collect();
        if clause.is_verb("drink") && object.is_empty() {
            value.push(term("alcohol"));
            self.found.implied.push(term("alcohol"));
        }
        if clause.is_negated && !matches!(self.status, Status::Denied) {
            value.push(Term::new("not"));
        }
        if value.is_empty() {
            return;
        }
        if self.status == Status::Ended {
            // "I stopped going to the gym" ends "I work out at the gym" too.
            let thing = self
                .phrases
                .iter()
                .find(|phrase| !phrase.has(TIME))
                .filter(|phrase| phrase.link.is_empty() || phrase.after("to at"));
            let thing = thing.map_or(&[][..], |phrase| phrase.words);
            self.claim(DOES, value.into_iter().collect());
            self.end_activity(verb, thing);
            return;
        }
        if self.status == Status::Holds && self.commute() {
            return;
        }
        if let Some(boss) =
            self.phrase("to").filter(|boss| clause.is_verb("report") && boss.has(NAME))
        {
            self.found.implied.push(term("boss"));
            return self.name_being(&[Token::new("boss", 0..0)], terms(boss.words));
        }
        if let Some(from) = self
            .phrase("from")
            .filter(|from| clause.is_verb("go") && from.has(NAME) && self.result() == Status::Holds)
        {
            let used = terms(from.words).iter().chain([term("use")]).collect();
            self.push(self.owner.clone(), DOES, used, Status::Ended);
        }
        self.claim(DOES, value.iter().copied().collect());
        if self.status == Status::Holds
            && clause.is_verb("do write manage lead run design build code sell cook consult handle")
            && let Some(firm) =
                self.phrase("at for").filter(|firm| firm.has(NAME) && !firm.has(PERSON))
        {
            self.push(self.owner.clone(), Attribute::EMPLOYER, terms(firm.words), Status::Presumed);
        }
        if self.status == Status::Denied && self.says("anymore") && self.phrases.len() == 1 {
            self.end_activity(verb, self.phrases[0].words);
        }
        if self.status == Status::Past && any(object, AILMENT) && !clause.is_negated {
            self.push(self.owner.clone(), Attribute::HAS, terms(object), Status::Presumed);
        }
        if self.status == Status::Holds {
            if clause.tense == Tense::Progressive || clause.phase == Phase::Begun {
                self.push(
                    self.owner.clone(),
                    UNDER_WAY,
                    value.into_iter().collect(),
                    Status::Presumed,
                );
            }
            self.routine();
        }
        self.journey();
    }

    fn end_activity(&mut self, verb: Option<Term>, thing: &[Token]) {
        if any(thing, NAME)
            || thing.iter().any(counts)
                && self.clause.is_verb(
                    "go do take use play drink eat see attend watch wear handle tolerate stomach \
                     touch follow",
                )
        {
            self.end_thing(Attribute::Any, thing);
        } else {
            self.end(Attribute::Any, verb.into_iter().chain(things(thing)).collect());
        }
    }

    fn commute(&mut self) -> bool {
        let all = self.clause.all;
        let is_means = |word: &&Token| {
            word.has(TRANSPORT) || word.is_verb("drive cycle walk") || word.is("biking")
        };
        let means = all
            .iter()
            .rfind(is_means)
            .filter(|_| self.says("to work, to the office, to school, commute, commuting"));
        let Some(means) = means else { return false };
        let means = if means.is("car") { term("drive") } else { means.term() };
        self.claim(Attribute::one("commute"), Terms::from_iter([means]));
        self.found.implied.extend([means, term("commute")]);
        true
    }

    /// Habits that have one value: a bank, a phone, a bedtime.
    fn routine(&mut self) {
        let clause = self.clause;
        if clause.is_verb("bank") {
            self.claim(Attribute::one("bank"), terms(clause.rest));
        } else if clause.is_verb("use") {
            self.owned_kind(self.object());
        }
        self.measure();
        let accumulates =
            clause.is_verb("speak know understand need want feel think") || self.says("can");
        if self.is_change
            && !accumulates
            && (clause.tense == Tense::Present || clause.is_verb("use take"))
            && !self.says("right now, actually, lately")
            && self.phrases.iter().any(|phrase| !phrase.has(TIME))
        {
            self.push(self.owner.clone(), Attribute::NOW_DOES, terms(clause.main), Status::Holds);
        }
    }

    /// The number or the day in a habit: "I run 5 km", "I swim on Mondays".
    pub(super) fn measure(&mut self) {
        let clause = self.clause;
        let words: Vec<&Token> = self.asserted().flat_map(|phrase| phrase.words).collect();
        let is_measured = clause.is_verb("weigh earn make pay wake get sleep wear charge spend")
            || any(clause.rest, UNIT) && clause.is_verb("take be")
            || self.says("to bed, in bed");
        let what = words
            .iter()
            .copied()
            .filter(|word| !word.has(NUMBER | TIME | UNIT) && !word.is("times bed"));
        let verb = match clause.main {
            _ if self.says("get up, gets up, up at, up by") => term("wake"),
            _ if clause.is_verb("be") && self.says("kg, kilos, lbs, pounds, stone") => {
                term("weigh")
            }
            _ if self.says("to bed, in bed") => term("sleep"),
            Some(verb) if !clause.is_verb("be take go get") => verb.term(),
            _ => Term(0),
        };
        let subject = verb.and(terms(what).digest());
        let numbers: Terms = words
            .iter()
            .filter(|word| word.has(NUMBER) || word.is("midnight noon"))
            .map(|word| word.term())
            .collect();
        let days: Terms = words
            .iter()
            .filter(|word| word.has(DATE) && word.word.contains("day"))
            .map(|word| word.term())
            .collect();
        if is_measured && !numbers.is_empty() {
            let is_clock = clause.is_verb("wake get go be") && !any(clause.rest, UNIT)
                || self.phrase("at").is_some()
                || any(clause.rest, DATE);
            self.claim(Attribute::One(subject.and(Term(is_clock.into()))), numbers);
        } else {
            self.presume(Attribute::One(subject.and(Term(0))), numbers);
        }
        self.presume(Attribute::One(subject.and(term("day"))), days);
    }

    /// "I fly to Oslo on Friday" dates a flight that a later fact may move.
    fn journey(&mut self) {
        let clause = self.clause;
        if !clause.is_verb("fly go travel visit leave")
            || !any(clause.rest, DATE)
            || !matches!(self.status, Status::Holds | Status::Planned)
        {
            return;
        }
        let noun = term(if clause.is_verb("fly") { "flight" } else { "trip" });
        self.owner = Owner { noun: Some(noun), qualifiers: tagged(clause.rest, NAME), name: None };
        (self.status, self.is_addition) = (Status::Holds, !self.is_change);
        let topic = self.found.topic;
        self.timing();
        self.found.topic = self.found.topic.filter(|_| clause.tense != Tense::Present).or(topic);
    }
}

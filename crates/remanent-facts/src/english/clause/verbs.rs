//! The chain of verbs that gives a clause its tense, polarity and mood.

use super::{Clause, Mood, Phase, Tense};
use crate::english::lexicon::*;
use crate::english::tokens::{Token, starts_with};

impl Clause<'_> {
    pub(super) fn skip_adverbs(&mut self) {
        while let [first, rest @ ..] = self.rest
            && (first.has(ADVERB | NEGATION | FILLER) || first.is("both all , since"))
        {
            self.is_negated |= first.has(NEGATION) || first.is("hardly rarely barely seldom");
            self.rest = rest;
        }
    }

    /// Follows auxiliaries and verbs such as "want to" and "stop" to the verb that has the meaning.
    pub(super) fn read_verbs(&mut self) -> Option<()> {
        let mut is_first = true;
        loop {
            self.skip_adverbs();
            let (verb, rest) = self.rest.split_first()?;
            if verb.has(FUNCTION & !(AUXILIARY | MODAL)) && verb.form == Form::NotVerb {
                return None;
            }
            if std::mem::take(&mut is_first) {
                self.tense = match verb.form {
                    Form::Past => Tense::Past,
                    Form::Participle => Tense::Perfect,
                    Form::Gerund => Tense::Progressive,
                    _ => Tense::Present,
                };
            }
            (self.main, self.rest) = (Some(verb), rest);
            let skipped = rest
                .iter()
                .take_while(|word| word.has(ADVERB | NEGATION) || word.is("both all"))
                .count();
            match self.link(verb, &rest[skipped..]) {
                Some(0) => {}
                Some(length) => {
                    self.skip_adverbs();
                    self.rest = self.rest.get(length..)?;
                }
                None => {
                    if verb.is_verb("be have") {
                        self.skip_adverbs();
                    }
                    return Some(());
                }
            }
        }
    }

    /// If `verb` only qualifies a verb in `after`, notes how, and gives the distance to that verb.
    fn link(&mut self, verb: &Token, after: &[Token]) -> Option<usize> {
        let next = after.first()?;
        let second = after.get(1);
        let is_participle = matches!(next.form, Form::Past | Form::Participle);
        let is_gerund = next.form == Form::Gerund && !next.has(NAME | ADJECTIVE);
        let to_verb = next.word == "to"
            && second.is_some_and(|word| {
                !word.verb.is_empty()
                    && !word.has(NAME)
                    && matches!(word.form, Form::Base | Form::Past)
            });
        let then_gerund = second.is_some_and(|word| word.form == Form::Gerund);
        if verb.has(MODAL) {
            match &*verb.word {
                "can" => {}
                "will" | "shall" | "must" => self.mood = Mood::Promised,
                "would" if next.is("prefer") || self.rest[0].is("rather") => {}
                _ => self.mood = Mood::Imagined,
            }
            return Some(0);
        }
        match verb.verb {
            "do" if next.form == Form::Base && !next.has(PASTIME) || self.rest[0].has(NEGATION) => {
                Some(0)
            }
            "have"
                if next.is("got")
                    && !second.is_some_and(|word| word.has(ADJECTIVE) && !word.has(EMPTY)) =>
            {
                self.rest = &self.rest[self.rest.len() - after.len() + 1..];
                None
            }
            "have"
                if (is_participle || next.is("come become run read"))
                    && (!next.has(ADJECTIVE) || !next.verb.is_empty()) =>
            {
                if self.tense == Tense::Present {
                    self.tense = Tense::Perfect;
                }
                Some(0)
            }
            "be" if is_gerund
                && !self
                    .subject_words
                    .iter()
                    .any(|word| word.is("favourite favorite fav fave hobby passion job major")) =>
            {
                if self.tense != Tense::Past {
                    self.tense = Tense::Progressive;
                }
                Some(0)
            }
            "be" | "get" if is_participle && !next.has(ADJECTIVE | NAME) => {
                self.is_passive = true;
                Some(0)
            }
            "use" if to_verb && self.tense == Tense::Past => {
                self.tense = Tense::Former;
                Some(1)
            }
            "go" if to_verb && self.tense == Tense::Progressive && !second?.is("work school") => {
                self.intend(1)
            }
            "want" | "plan" | "hope" | "intend" | "aim" | "decide" | "expect" | "try" | "look"
                if to_verb =>
            {
                self.intend(1)
            }
            "think" | "plan" | "dream" if next.is("of about on") && then_gerund => self.intend(1),
            "consider" if is_gerund => self.intend(0),
            "have" | "need" if to_verb && second?.is("avoid wear") => Some(1),
            "have" | "need" if to_verb && self.tense == Tense::Present => {
                self.mood = Mood::Promised;
                Some(1)
            }
            "have" | "manage" | "tend" | "happen" | "get" if to_verb => Some(1),
            "know" if starts_with(after, "how to") && after.len() > 2 => Some(2),
            "end" if next.is("up") && then_gerund => Some(1),
            "start" | "begin" | "resume" if is_gerund || to_verb => {
                self.enter(Phase::Begun, usize::from(to_verb))
            }
            "learn" if to_verb && self.tense != Tense::Progressive => self.enter(Phase::Begun, 1),
            "come" | "grow" if to_verb && second?.is_verb("love like enjoy hate") => {
                self.enter(Phase::Begun, 1)
            }
            "switch" if next.is("to") && then_gerund && after.len() > 2 => {
                self.enter(Phase::Begun, 1)
            }
            "stop" | "quit" if is_gerund => self.enter(Phase::Stopped, 0),
            "give" if next.is("up") && then_gerund => self.enter(Phase::Stopped, 1),
            _ => None,
        }
    }

    fn intend(&mut self, distance: usize) -> Option<usize> {
        if self.mood == Mood::Actual {
            self.mood = Mood::Intended;
        }
        Some(distance)
    }

    fn enter(&mut self, phase: Phase, distance: usize) -> Option<usize> {
        self.phase = phase;
        Some(distance)
    }
}

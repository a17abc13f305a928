//! Marital status and partners.

use super::Frame;
use crate::Topic;
use crate::claim::{Attribute, Owner, Status};
use crate::english::clause::Subject;
use crate::english::lexicon::*;
use crate::english::phrases::{tagged, term, value};
use crate::english::tokens::any;

const PARTNERED: Attribute = Attribute::one("partner");

impl Frame<'_, '_> {
    pub(super) fn coupled(&mut self) -> bool {
        let clause = self.clause;
        let object = self.object();
        let is_state = clause.is_verb("be get become")
            && (!any(object, DETERMINER) || object.iter().any(|word| word.is("man woman guy")));
        let state = object
            .iter()
            .find(|word| is_state && word.is("single married engaged divorced separated widowed"));
        let is_couple = clause.is_about_speaker()
            || clause.subject == Subject::Named
            || any(clause.subject_words, PERSON);
        let has_split = is_couple
            && self.says("broke up, broken up, split up, dumped me, called it quits, ended things")
            || clause.is_verb("divorce separate")
            || (self.says("divorce") && clause.is_verb("finalize get be"));
        let status = match state.map(|state| &*state.word) {
            Some("married") => "married",
            Some("engaged") if self.phrase("in").is_none() => "engaged",
            Some("single") => "single",
            Some("widowed") => "widowed",
            Some("divorced" | "separated") => "divorced",
            _ if has_split && self.says("divorce, divorced, separated") => "divorced",
            _ if has_split => "single",
            _ if clause.is_verb("marry remarry") || self.says("tied the knot") => "married",
            _ if clause.is_verb("propose") && object.is_empty() => "engaged",
            _ if clause.is_verb("date")
                || clause.is_verb("be see go")
                    && self.says(
                        "in a relationship, relationship with, seeing someone, going out with",
                    ) =>
            {
                "dating"
            }
            _ if clause.is_verb("have")
                && object.iter().any(|word| word.is("boyfriend girlfriend bf gf")) =>
            {
                "dating"
            }
            _ if clause.is_verb("have")
                && object.iter().any(|word| word.word.starts_with("fianc")) =>
            {
                "engaged"
            }
            _ => return false,
        };
        if !clause.is_verb("be date have see go") {
            self.enter_result();
        }
        if any(clause.subject_words, PARTNER)
            || clause.subject_words.iter().any(|word| word.is("divorce"))
            || self.says("with me, dumped me")
            || clause.is_verb("propose")
        {
            self.owner = Owner::default();
        }
        self.topic(Topic::People);
        self.claim(Attribute::MARITAL, value(status));
        let partner = tagged(if self.owner.is_speaker() { clause.all } else { clause.rest }, NAME);
        if matches!(status, "single" | "divorced") && self.status == Status::Holds {
            self.end_all(&[PARTNERED]);
            for role in ["boyfriend", "girlfriend", "partner", "fiance", "wife", "husband"] {
                self.end(Attribute::HAS, value(role));
            }
        } else if status == "married" && self.status == Status::Holds {
            self.end(Attribute::HAS, value("fiance"));
        } else if status == "dating" {
            self.claim(PARTNERED, partner);
        } else if self.status == Status::Planned && self.owner.is_speaker() {
            let plan = self.found.claims.pop();
            self.owner = Owner { noun: Some(term("wedding")), ..Owner::default() };
            self.status = Status::Holds;
            self.timing();
            self.found.claims.extend(plan.filter(|_| !any(clause.rest, DATE)));
            self.found.implied.push(term("wedding"));
        }
        true
    }
}

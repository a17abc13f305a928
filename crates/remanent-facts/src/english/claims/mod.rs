//! From a fact's clauses to its claims.
//!
//! A clause's first claim is what it says. Any more are what follows from that.

mod acting;
mod being;
mod changing;
mod couples;
mod describing;
mod having;
mod health;
mod instructions;
mod liking;
mod living;
mod owner;
mod passing;
mod studying;
mod values;
mod working;

use super::clause::{Clause, Mood, Phase, Subject, Tense};
use super::lexicon::*;
use super::phrases::{self, ASIDE, Phrase};
use super::tokens::{Token, any, mentions};
use crate::Topic;
use crate::claim::{Attribute, Claim, Owner, Status, Term, Terms};

pub(super) use instructions::instruction;

/// What the clauses of one fact have given so far.
#[derive(Default)]
pub(super) struct Found {
    pub claims: Vec<Claim>,
    /// Terms that the fact implies and does not use: "meat", for a vegetarian.
    pub implied: Vec<Term>,
    pub topic: Option<Topic>,
    /// What "she" or "it" in the next clause stands for.
    antecedent: Option<Owner>,
    /// Whether the fact is given as a correction.
    pub is_correction: bool,
}

/// One clause being read.
struct Frame<'t, 'f> {
    clause: Clause<'t>,
    phrases: Vec<Phrase<'t>>,
    owner: Owner,
    /// The status of what the verb says, if it names a state.
    status: Status,
    /// "now", "these days": things were different before.
    is_change: bool,
    /// "also", "on the side": this comes on top of what there is.
    is_addition: bool,
    found: &'f mut Found,
}

pub(super) fn read(clause: Clause, found: &mut Found) {
    let all = clause.all;
    let is_addition = all.iter().any(|word| {
        word.is("also too another additional part-time volunteer occasionally sometimes")
    }) || mentions(
        all,
        "as well, on the side, a second, my second, side job, spare time, free time, for fun, at \
         heart",
    );
    let mut frame = Frame {
        clause,
        phrases: phrases::phrases(clause.rest),
        owner: Owner::default(),
        status: status(&clause),
        is_change: !is_addition
            && (found.is_correction
                || mentions(all, "as of")
                || all.iter().any(|word| word.is("now nowadays instead actually lately"))
                || mentions(all, "these days")),
        is_addition,
        found,
    };
    if !frame.find_owner() {
        frame.in_passing();
        return;
    }
    let first = frame.found.claims.len();
    if clause.phase == Phase::Stopped && frame.result() == Status::Holds {
        frame.status = Status::Ended;
    }
    let as_said = (frame.status, frame.is_change);
    let is_read = frame.describing()
        || frame.living()
        || frame.working()
        || frame.liking()
        || frame.being()
        || frame.changing()
        || frame.having();
    if !is_read || frame.found.claims.len() == first {
        (frame.status, frame.is_change) = as_said;
        frame.acting();
    }
    frame.consequences();
    frame.details(first);
}

fn status(clause: &Clause) -> Status {
    let all = clause.all;
    let is_since = all.iter().any(|word| word.is("since always been"))
        || (any(all, TIME) && mentions(all, "for"))
        || (clause.is_negated && mentions(all, "in months, in years, in ages"));
    let is_ahead =
        all.iter().any(|word| word.is("tomorrow soon") || (word.is("next") && word.has(TIME)));
    let is_passing = !mentions(all, "as of")
        && (all.iter().any(|word| word.is("today tonight temporarily until till"))
            || mentions(
                all,
                "this week, this weekend, for the week, for the weekend, for the summer, for a \
                 few days, for a few weeks, for now",
            ));
    match clause.tense {
        _ if clause.mood != Mood::Actual || clause.is_verb("plan consider") => Status::Planned,
        Tense::Former => Status::Past,
        Tense::Present | Tense::Progressive if is_ahead => Status::Planned,
        Tense::Present | Tense::Progressive if is_passing && !clause.is_verb("be") => Status::Past,
        Tense::Past | Tense::Perfect if clause.phase == Phase::Begun && !clause.is_negated => {
            Status::Holds
        }
        Tense::Past => Status::Past,
        Tense::Perfect if !is_since => Status::Past,
        _ if clause.is_negated => Status::Denied,
        _ => Status::Holds,
    }
}

impl<'t> Frame<'t, '_> {
    /// The status of what a verb of change ("move", "buy", "quit") brings about.
    fn result(&self) -> Status {
        let Clause { all, tense, mood, is_negated, .. } = self.clause;
        let is_distant = mentions(
            all,
            "years ago, when i, when we, as a kid, as a child, back in, once, for a while",
        ) || all.windows(2).any(|pair| {
            pair[0].is("in") && pair[1].has(DATE) && pair[1].word.len() == 4 && pair[1].has(NUMBER)
        });
        match tense {
            _ if is_negated || all.iter().any(|word| word.is("almost nearly")) => Status::Past,
            _ if mood != Mood::Actual => Status::Planned,
            // "The launch is delayed" has come about.
            Tense::Present if self.clause.is_passive => Status::Holds,
            Tense::Present | Tense::Progressive if self.clause.phase == Phase::Steady => {
                Status::Planned
            }
            Tense::Former => Status::Past,
            _ if is_distant => Status::Presumed,
            _ => Status::Holds,
        }
    }

    /// Reads the clause as a change, which gives its claims the status of its result.
    fn enter_result(&mut self) {
        self.status = self.result();
        self.is_change = self.status == Status::Holds && !self.is_addition;
    }

    fn push(&mut self, owner: Owner, attribute: Attribute, value: Terms, status: Status) {
        self.found.claims.push(Claim { owner, attribute, value, status });
    }

    fn claim(&mut self, attribute: Attribute, value: Terms) {
        let is_extra = self.is_addition
            && self.status == Status::Holds
            && matches!(attribute, Attribute::One(_));
        let status = if is_extra { Status::Presumed } else { self.status };
        if !value.is_empty() || matches!(status, Status::Ended | Status::Denied) {
            self.push(self.owner.clone(), attribute, value, status);
        }
    }

    /// Claims what a later fact may replace, but what replaces only with a word of change.
    fn presume(&mut self, attribute: Attribute, value: Terms) {
        let is_weak = self.status == Status::Holds && !self.is_change;
        if !value.is_empty() {
            self.push(
                self.owner.clone(),
                attribute,
                value,
                if is_weak { Status::Presumed } else { self.status },
            );
        }
    }

    /// Ends a value, or with none given any value, if the clause says what is so now.
    fn end(&mut self, attribute: Attribute, value: Terms) {
        let is_now = matches!(self.status, Status::Holds | Status::Ended | Status::Denied);
        if is_now && !(attribute == Attribute::Any && value.is_empty()) {
            self.push(self.owner.clone(), attribute, value, Status::Ended);
        }
    }

    fn end_all(&mut self, attributes: &[Attribute]) {
        attributes.iter().for_each(|&attribute| self.end(attribute, Terms::default()));
    }

    fn topic(&mut self, topic: Topic) {
        if self.owner.is_speaker() {
            self.found.topic.get_or_insert(topic);
        }
    }

    fn object(&self) -> &'t [Token<'t>] {
        let object = self.phrases.iter().find(|phrase| phrase.link.is_empty() && !phrase.has(TIME));
        object.map_or(&[], |phrase| phrase.words)
    }

    /// The first phrase after one of the links that is no time.
    fn phrase(&self, links: &str) -> Option<Phrase<'t>> {
        self.phrases.iter().copied().find(|phrase| phrase.after(links) && !phrase.has(TIME))
    }

    /// The phrases up to the first that contrasts with them: "tea, not coffee".
    fn asserted(&self) -> impl Iterator<Item = Phrase<'t>> + '_ {
        self.phrases.iter().copied().take_while(|phrase| !phrase.after("not but than"))
    }

    /// The terms of all that the verb governs.
    fn complement(&self) -> Vec<Term> {
        let is_long_ago = |phrase: &Phrase| {
            phrase.after("since") && phrase.has(DATE) && !phrase.words[0].word.ends_with("day")
        };
        let is_remark =
            |phrase: &Phrase| phrase.link == ASIDE && phrase.words.len() > 3 || is_long_ago(phrase);
        self.asserted()
            .take_while(|phrase| !is_remark(phrase))
            .flat_map(|phrase| phrases::things(phrase.words))
            .collect()
    }

    fn says(&self, phrases: &str) -> bool {
        mentions(self.clause.all, phrases)
    }

    /// What any clause implies, whatever its verb.
    fn consequences(&mut self) {
        if let Some(rejected) = self.phrase("not").filter(|_| self.status == Status::Holds) {
            self.end(Attribute::Any, phrases::things(rejected.words).into_iter().collect());
        }
        if self.clause.is_negated && self.says("anymore") && self.clause.subject == Subject::Speaker
        {
            self.end(
                Attribute::Any,
                phrases::tagged(self.clause.subject_words, NAME)
                    .iter()
                    .chain(
                        self.clause
                            .subject_words
                            .iter()
                            .filter(|word| word.is_capital && word.tags == 0)
                            .map(Token::term),
                    )
                    .collect(),
            );
        }
        self.dose();
        self.shift();
        self.in_passing();
    }
}

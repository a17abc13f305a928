//! What a frame writes down about one clause.
//!
//! Every value carries a marker of its attribute. A claim that ends that marker retires any value
//! of the attribute, and is not itself retired when a new value is given.

use super::marks::{Marks, Time};
use super::subject::Subject;
use super::terms::{marker, phrase};
use crate::Topic;
use crate::claim::{Attribute, Claim, Owner, Status, Term};

/// The log-odds that a clause lasts.
pub const SURE: f32 = 4.0;
pub const LIKELY: f32 = 1.5;
/// Enough only in a message that does nothing but state it.
pub const DOUBTFUL: f32 = -0.5;
pub const NEVER: f32 = -10.0;

pub const DEPENDS: &str = "依赖";

pub struct Sheet {
    pub subject: Subject,
    pub owner: Owner,
    pub marks: Marks,
    pub claims: Vec<Claim>,
    pub topic: Option<Topic>,
    pub odds: f32,
    /// An attribute that is said to have changed, whose value may follow: 我换工作了.
    pub awaited: Option<String>,
    /// Someone that the next clause may be about: 我有个姐姐.
    pub introduced: Option<Subject>,
    /// What is liked, had or done, which the next clause may leave out.
    pub object: String,
    /// The clause means nothing without the one before it.
    pub leans_back: bool,
    /// The value is a guess, which may be replaced and replaces nothing.
    pub is_guess: bool,
    /// The clause names the thing that it is about, so it lacks no subject.
    pub is_about_thing: bool,
}

impl Sheet {
    pub fn new(subject: Subject, marks: Marks) -> Self {
        Self {
            owner: subject.owner(),
            subject,
            marks,
            claims: Vec::new(),
            topic: None,
            odds: NEVER,
            awaited: None,
            introduced: None,
            object: String::new(),
            leans_back: false,
            is_guess: false,
            is_about_thing: false,
        }
    }

    /// Ends a frame that has matched.
    pub fn file(&mut self, topic: Topic, odds: f32) -> Option<()> {
        (self.topic, self.odds) = (Some(topic), odds);
        Some(())
    }

    /// Notes that the verb itself is one of change.
    pub fn change(&mut self) -> &mut Self {
        self.marks.is_changed = true;
        self
    }

    /// Whether the clause says that things were otherwise before.
    pub fn is_change(&self) -> bool {
        self.marks.is_changed || self.marks.is_done && self.marks.time == Time::Now
    }

    pub fn status(&self) -> Status {
        match self.marks.time {
            Time::Future => Status::Planned,
            Time::Past => Status::Past,
            Time::Brief | Time::Recent if !self.marks.is_changed => Status::Past,
            _ => Status::Holds,
        }
    }

    /// Gives an attribute its one value.
    pub fn set(&mut self, attribute: &str, value: Vec<Term>) {
        if self.is_guess && self.status() == Status::Holds && !self.is_change() {
            return self.claim(Attribute::one(attribute), attribute, value, Status::Presumed);
        }
        if !self.subject.is_one_of_many() && (!self.marks.is_added || self.is_change()) {
            return self.claim(Attribute::one(attribute), attribute, value, self.status());
        }
        self.add(attribute, value);
        if self.is_change() {
            self.end(attribute, Vec::new());
        }
    }

    /// Gives an attribute one more value.
    pub fn add(&mut self, attribute: &str, value: Vec<Term>) {
        self.claim(Attribute::many(attribute), attribute, value, self.status());
    }

    /// Notes what only follows from the clause: it can be replaced, and a repeat need not say it.
    pub fn presume(&mut self, attribute: &str, value: Vec<Term>) {
        if self.status() == Status::Holds {
            self.claim(Attribute::many(attribute), attribute, value, Status::Presumed);
        }
    }

    /// Notes a thing that the fact depends on, so that giving the thing up retires the fact.
    pub fn depend_on(&mut self, text: &str) {
        self.presume(DEPENDS, phrase(text));
    }

    /// Says that an attribute does not have a value.
    pub fn deny(&mut self, attribute: &str, value: Vec<Term>) {
        if self.status() == Status::Holds && !value.is_empty() {
            self.claim(Attribute::many(attribute), attribute, value, Status::Denied);
        } else {
            self.add(&format!("不{attribute}"), value);
        }
    }

    pub fn add_or_deny(&mut self, is_denied: bool, attribute: &str, value: Vec<Term>) {
        if is_denied { self.deny(attribute, value) } else { self.add(attribute, value) }
    }

    /// Retires the values of an attribute that have all the terms of `value`.
    pub fn end(&mut self, attribute: &str, value: Vec<Term>) {
        if self.status() == Status::Holds {
            self.claim(Attribute::Any, attribute, value, Status::Ended);
        }
    }

    pub fn end_all(&mut self, attributes: &[&str]) {
        attributes.iter().for_each(|attribute| self.end(attribute, Vec::new()));
    }

    /// Retires everything said of `owner`.
    pub fn end_owner(&mut self, owner: Owner) {
        if self.status() == Status::Holds && !owner.is_speaker() {
            let (attribute, status) = (Attribute::Any, Status::Ended);
            self.claims.push(Claim { owner, attribute, value: Default::default(), status });
        }
    }

    /// Makes claims about another owner than the subject.
    pub fn about(&mut self, owner: Owner, write: impl FnOnce(&mut Self)) {
        let owner = std::mem::replace(&mut self.owner, owner);
        let subject = std::mem::take(&mut self.subject);
        write(self);
        (self.owner, self.subject) = (owner, subject);
    }

    pub fn claim(&mut self, attribute: Attribute, name: &str, value: Vec<Term>, status: Status) {
        // What ends a present value must leave a planned one alone.
        let kind = marker(if status == Status::Planned { "计划" } else { name });
        let value = value.into_iter().chain([kind]).collect();
        self.claims.push(Claim { owner: self.owner.clone(), attribute, value, status });
    }
}

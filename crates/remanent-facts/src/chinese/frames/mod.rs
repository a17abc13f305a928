//! The shapes of predicate. Each frame fixes a verb or a construction and leaves its nouns open.

mod abilities;
mod activity;
mod attribute;
mod belongings;
mod bonds;
mod endings;
mod health;
mod home;
mod identity;
mod leaving;
mod marriage;
mod requests;
mod schedule;
mod school;
mod tastes;
mod tools;
mod values;
mod work;

use super::clause::{Clause, Mention};
use super::marks::Time;
use super::mood;
use super::sheet::{DOUBTFUL, NEVER, Sheet};
use super::subject::Subject;
use super::terms::{phrase, plain};
use super::words::words;
use crate::Topic;
use crate::claim::Status;

/// Reads a predicate, or returns `None` having written no claim.
type Frame = fn(&str, &mut Sheet) -> Option<()>;

/// The narrower frames come first.
const FRAMES: [Frame; 20] = [
    tastes::favourite,
    tastes::liking,
    bonds::naming,
    identity::name,
    identity::age,
    identity::origin,
    identity::measure,
    health::allergy,
    schedule::schedule,
    leaving::leaving,
    endings::ending,
    home::home,
    school::school,
    work::work,
    health::condition,
    tools::tool,
    belongings::having,
    attribute::assignment,
    identity::role,
    activity::activity,
];

/// What earlier clauses leave for the next one.
#[derive(Clone, Default)]
pub struct Context {
    /// Who a clause with no subject is about.
    pub subject: Subject,
    /// Who 他 or 她 is.
    pub other: Option<Subject>,
    pub time: Time,
    pub awaited: Option<String>,
    pub object: String,
}

impl Context {
    /// Reads a clause, and moves past it.
    pub fn read(&mut self, clause: &Clause) -> Sheet {
        let sheet = self.peek(clause);
        self.subject = sheet.introduced.clone().unwrap_or_else(|| sheet.subject.clone());
        if !self.subject.is_speaker() {
            self.other = Some(self.subject.clone());
        }
        // "医生给我换了药" goes on about the speaker.
        let is_outsider =
            !clause.subject_words.starts_with('我') && clause.subject.is_professional();
        if is_outsider || words!("给我 让我 把我 帮我 叫我 劝我").is_in(&clause.predicate)
        {
            self.subject = Subject::default();
        }
        self.time = sheet.marks.time;
        self.awaited.clone_from(&sheet.awaited);
        self.object.clone_from(&sheet.object);
        sheet
    }

    pub fn peek(&self, clause: &Clause) -> Sheet {
        let subject = match clause.mention {
            Mention::Stated => clause.subject.clone(),
            Mention::Dropped => self.subject.clone(),
            Mention::Pronoun => match &self.other {
                Some(other) => other.clone(),
                None => Subject { name: Some(clause.subject_words.into()), ..Subject::default() },
            },
        };
        let mut sheet = Sheet::new(subject, clause.marks.clone());
        let keeps_time = matches!(self.time, Time::Past | Time::Future | Time::Brief);
        let is_own_topic = words!("新 结果 但 最后").starts(clause.text);
        if keeps_time
            && !is_own_topic
            && clause.mention == Mention::Dropped
            && clause.marks.time == Time::Unmarked
        {
            sheet.marks.time = self.time;
            sheet.leans_back = self.time != Time::Brief;
        }
        if self.time == Time::Now
            && clause.mention == Mention::Dropped
            && clause.marks.time == Time::Unmarked
        {
            sheet.marks.time = Time::Now;
        }
        let predicate = clause.predicate.as_str();
        if activity::is_experience(predicate) {
            sheet.marks.time = Time::Past;
        }
        sheet.object.clone_from(&self.object);
        let is_read = marriage::status(predicate, clause.companion, &mut sheet)
            .or_else(|| home::company(predicate, clause.companion, &mut sheet))
            .or_else(|| bonds::inverse(clause.text, &mut sheet))
            .or_else(|| attribute::awaited(self.awaited.as_deref()?, predicate, &mut sheet))
            .or_else(|| FRAMES.iter().find_map(|frame| frame(predicate, &mut sheet)));
        if is_read.is_some() {
            weigh(clause, &mut sheet);
        }
        sheet
    }

    /// A new sentence starts with the speaker and the present.
    pub fn end_sentence(&mut self) {
        (self.subject, self.time) = Default::default();
    }
}

/// Reads a request that is meant to hold from now on.
pub fn standing_request(clause: &Clause) -> Option<Sheet> {
    let mut sheet = Sheet::new(Subject::default(), Default::default());
    requests::standing(clause.text, &mut sheet).map(|()| sheet)
}

/// Allows for what all frames have in common: time, doubt and reference.
fn weigh(clause: &Clause, sheet: &mut Sheet) {
    let predicate = clause.predicate.as_str();
    if sheet.status() == Status::Planned {
        sheet.add("打算", [phrase(predicate), plain(&sheet.marks.when)].concat());
        sheet.topic = Some(Topic::Plans);
    }
    if !clause.companion.is_empty() && sheet.topic != Some(Topic::People) {
        sheet.add("同伴", plain(clause.companion));
    }
    let is_fleeting = sheet.marks.time == Time::Brief && sheet.status() == Status::Past;
    if is_fleeting || sheet.marks.is_unsure || sheet.marks.is_wish {
        sheet.odds -= 2.0;
    }
    if mood::is_anaphoric(predicate) && sheet.odds < super::sheet::SURE {
        sheet.odds = sheet.odds.min(DOUBTFUL) - 2.0;
    }
    if clause.mention == Mention::Dropped && !sheet.is_about_thing {
        sheet.odds -= 1.0;
    }
    let is_subordinate =
        words!("时 的时候 过程中 之后 以后 之前").ends(predicate) && !predicate.ends_with("小时");
    if is_subordinate && sheet.odds < super::sheet::SURE - 1.0 || sheet.claims.is_empty() {
        sheet.odds = NEVER;
    }
}

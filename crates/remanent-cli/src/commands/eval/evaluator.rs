//! Runs the questions through recall, and scores and times the results.

use std::time::{Duration, Instant};

use remanent::{HitKind, Memory, NoticeKind, Query, Recalled, Time};
use remanent_api::{Code, Error, Result};

use super::questions::{Question, Questions};
use super::report::OffTopic;
use crate::console::Console;

/// The result of one question.
pub struct Answer<'a> {
    pub kind: Option<&'a str>,
    /// The share of its evidence that was found.
    pub found: f64,
    pub has_context: bool,
    pub took: Duration,
}

pub struct Evaluator<'a> {
    memory: &'a Memory,
    console: &'a Console,
    limit: usize,
    deep: bool,
    /// Without facts, one recall gives both the hits and the context.
    pub has_facts: bool,
    /// How many questions were rejected as invalid input.
    pub refused: usize,
    pub keywords_only: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(memory: &'a Memory, console: &'a Console, limit: usize, deep: bool) -> Self {
        Self { memory, console, limit, deep, has_facts: true, refused: 0, keywords_only: false }
    }

    pub fn ask_all<'q>(&mut self, questions: &'q Questions) -> Result<Vec<Answer<'q>>> {
        let total = questions.by_user.values().map(Vec::len).sum();
        let mut answers = Vec::with_capacity(total);
        for (user, own) in &questions.by_user {
            // Loads the models and the user's index, so that every timed recall is warm.
            if let Some(first) = own.first() {
                let _ = self.answer(user, first);
            }
            for question in own {
                match self.answer(user, question) {
                    Ok(answer) => answers.push(answer),
                    Err(Error { code: Code::InvalidInput, message }) => {
                        self.console.error_at(&questions.file, Some(question.line), &message);
                        self.refused += 1;
                    }
                    Err(error) => return Err(error),
                }
                self.console.progress("Asking questions", answers.len() + self.refused, total);
            }
        }
        if answers.is_empty() {
            return Err(Error::invalid(format!("no question in {} can be asked", questions.file)));
        }
        Ok(answers)
    }

    /// Asks every user each line, at the time of their last real question.
    pub fn ask_off_topic(
        &mut self,
        lines: &[String],
        users: &[String],
        questions: &Questions,
    ) -> Result<OffTopic> {
        let (total, mut asked, mut empty) = (lines.len() * users.len(), 0, 0);
        for user in users {
            let times = questions.by_user.get(user).into_iter().flatten().filter_map(|q| q.now);
            let now = times.max_by_key(|time| time.unix_micros());
            for line in lines {
                empty += usize::from(!self.has_context(user, line, now)?);
                asked += 1;
                self.console.progress("Asking off-topic questions", asked, total);
            }
        }
        Ok(OffTopic::new(asked, empty))
    }

    fn answer<'q>(&mut self, user: &str, question: &'q Question) -> Result<Answer<'q>> {
        // Evidence consists of messages, so facts would only displace them from the hits.
        let query = self.query(user, &question.text, question.now).kind(HitKind::Message);
        let (recalled, took) = self.recall(&query)?;
        Ok(Answer {
            kind: question.kind.as_deref(),
            found: question.evidence.share_in(&recalled.hits),
            has_context: match self.has_facts {
                true => self.has_context(user, &question.text, question.now)?,
                false => !recalled.context.is_empty(),
            },
            took,
        })
    }

    /// Returns true if a default recall, with all kinds of hit, gives a non-empty context.
    fn has_context(&mut self, user: &str, text: &str, now: Option<Time>) -> Result<bool> {
        Ok(!self.recall(&self.query(user, text, now))?.0.context.is_empty())
    }

    fn query(&self, user: &str, text: &str, now: Option<Time>) -> Query {
        let mut query = Query::new(user, text).limit(self.limit).deep(self.deep);
        query.now = now;
        query
    }

    fn recall(&mut self, query: &Query) -> Result<(Recalled, Duration)> {
        let started = Instant::now();
        let recalled = self.memory.recall(query)?;
        let took = started.elapsed();
        self.console.notices(&recalled.notices);
        self.keywords_only |= recalled.notices.iter().any(|n| n.kind == NoticeKind::KeywordsOnly);
        Ok((recalled, took))
    }
}

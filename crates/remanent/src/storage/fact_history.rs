//! Queries and changes on a stored fact's times and sources.

use std::collections::HashSet;

use remanent_facts::ParsedFact;

use super::{FactKey, FactScope, Source, StoredFact, Supersession};
use crate::model::{
    AsOf, Cause, Fact, FactKind, FactStatus, MessageId, RecordId, RecordKind, Time, dates_like,
};

/// Orders what was said: by time, then by arrival, then within a message.
pub(crate) type Position = (i64, u64, usize);

impl StoredFact {
    pub fn scope(&self) -> FactScope {
        FactScope::new(&self.subject, self.agent.as_deref())
    }

    pub fn belongs_to(&self, scope: &FactScope) -> bool {
        self.agent == scope.agent && self.is_about(&scope.subject)
    }

    pub fn is_about(&self, subject: &str) -> bool {
        self.subject.eq_ignore_ascii_case(subject)
            || (!subject.is_ascii() && self.subject.to_lowercase() == subject.to_lowercase())
    }

    pub fn is_insight(&self) -> bool {
        self.kind == FactKind::Insight
    }

    pub fn record_id(&self, key: FactKey) -> RecordId {
        let kind = if self.is_insight() { RecordKind::Insight } else { RecordKind::Fact };
        RecordId::new(kind, key.to_string())
    }

    /// Returns true for an insight that quotes other facts, rather than one that an LLM wrote.
    pub fn is_quoting_insight(&self) -> bool {
        self.is_insight() && self.quoted
    }

    /// Returns true for the version before an edit. Its text is taken never to have been true.
    pub fn is_old_wording(&self) -> bool {
        self.retired.is_some_and(|retired| retired.cause == Cause::Edited)
    }

    /// Returns true for a user's request to forget something. It expires as it is said, so it is
    /// never current, but it still supersedes.
    pub fn is_retraction(&self) -> bool {
        self.quoted
            && self.kind == FactKind::Observation
            && self.expires_at == Some(self.valid_from)
    }

    /// Returns true if neither a person nor an LLM has had a say in it.
    pub fn is_only_extracted(&self) -> bool {
        self.kind == FactKind::Observation
            && self.quoted
            && !self.sources.is_empty()
            && self.spared_from.is_empty()
            && (self.expires_at.is_none() || self.is_retraction())
            && self.metadata.is_empty()
            && self.retired.is_none_or(|retired| retired.cause == Cause::Changed)
    }

    pub fn parsed(&self) -> ParsedFact {
        ParsedFact::new(&self.text, &self.subject, self.labels.as_ref())
    }

    pub fn is_searchable(&self) -> bool {
        !(self.is_old_wording() || (self.is_insight() && self.retired.is_some()))
    }

    /// Returns true if its erasure is counted. That of insights and old wordings is not.
    pub fn counts_as_forgotten(&self) -> bool {
        !self.is_insight() && !self.is_old_wording()
    }

    pub fn supersession_at(&self, at: AsOf) -> Option<Supersession> {
        let has_lapsed = |it: &Supersession| it.until.is_some_and(|until| at.has_passed(until));
        self.retired.filter(|retired| at.includes(retired.valid_to) && !has_lapsed(retired))
    }

    pub fn expiry_at(&self, at: AsOf) -> Option<Time> {
        let expiry = self.expires_at.filter(|&expiry| at.has_passed(expiry))?;
        // An expiry before the start means that the fact never held.
        Some(std::cmp::max_by_key(self.valid_from, expiry, |time| time.unix_micros()))
    }

    /// When it stopped being true. One that was only repeated or reworded has not.
    pub fn ended_at(&self, at: AsOf) -> Option<Time> {
        let changed = self
            .supersession_at(at)
            .filter(|it| matches!(it.cause, Cause::Changed | Cause::Replaced));
        changed.map(|supersession| supersession.valid_to).or(self.expiry_at(at))
    }

    pub fn holds_at(&self, at: AsOf) -> bool {
        self.supersession_at(at).is_none() && self.expiry_at(at).is_none()
    }

    pub fn first_position(&self) -> Position {
        let start = self.sources.first().map_or(0, |source| source.span.start);
        (self.valid_from.unix_micros(), self.arrival, start)
    }

    pub fn last_position(&self) -> Position {
        let (_, arrival, start) = self.first_position();
        (self.last_said().unix_micros(), arrival, start)
    }

    pub fn last_said(&self) -> Time {
        self.times_said().max_by_key(|time| time.unix_micros()).unwrap_or(self.valid_from)
    }

    /// The first time at or after `time` that it was said, or else the last time.
    pub fn said_after(&self, time: Time) -> Time {
        let later = self.times_said().filter(|said| said.unix_micros() >= time.unix_micros());
        later.min_by_key(|said| said.unix_micros()).unwrap_or_else(|| self.last_said())
    }

    fn times_said(&self) -> impl Iterator<Item = Time> {
        self.sources.iter().map(|source| source.time).chain([self.valid_from])
    }

    pub fn insight_text(heading: &str, value: &str) -> String {
        let colon = if heading.ends_with(remanent_text::is_unspaced) { "：" } else { ": " };
        format!("{heading}{colon}{value}")
    }

    /// An insight's text after its heading.
    pub fn value(&self) -> &str {
        let after = self.attribute.as_deref().and_then(|heading| self.text.strip_prefix(heading));
        after.map_or(&self.text, |after| after.trim_start_matches([':', '：', ' ']))
    }

    /// Changes the text, while each source keeps its own wording.
    pub fn reword(&mut self, text: String) {
        if text == self.text {
            return;
        }
        for source in &mut self.sources {
            let wording = source.wording.take().unwrap_or_else(|| self.text.clone());
            source.wording = Some(wording).filter(|wording| *wording != text);
        }
        self.dates = dates_like(&text, self.valid_from, &self.dates);
        self.text = text;
    }

    /// Merges a duplicate into this fact. The earliest source's wording is kept, unless a person
    /// has written or edited the text.
    pub fn absorb(&mut self, mut other: Self) {
        let is_earlier = other.first_position() < self.first_position();
        if is_earlier {
            (self.valid_from, self.arrival) = (other.valid_from, other.arrival);
        }
        let is_chosen = |fact: &Self| fact.kind == FactKind::Manual || fact.edited;
        if !is_chosen(self) && (is_earlier || is_chosen(&other)) {
            self.reword(other.text.clone());
            (self.quoted, self.dates) = (other.quoted, other.dates.clone());
            self.labels = other.labels.take();
        }
        if other.kind == FactKind::Manual {
            (self.kind, self.expires_at) = (other.kind, other.expires_at);
            self.metadata.merge(&other.metadata);
        }
        self.from_memoryscope |= other.from_memoryscope;
        other.reword(self.text.clone());
        for source in other.sources {
            if !self.sources.contains(&source) {
                self.sources.push(source);
            }
        }
        self.sources.sort_by_key(|source| source.time.unix_micros());
    }

    /// Drops some sources with their words, and returns true if the fact is still supported.
    pub fn drop_sources(&mut self, is_gone: impl Fn(&Source) -> bool) -> bool {
        let loses_first = self.sources.first().is_some_and(&is_gone);
        self.sources.retain(|source| !is_gone(source));
        if self.kind != FactKind::Observation {
            return true;
        }
        let Some(first) = self.sources.first().cloned() else { return false };
        if loses_first {
            self.valid_from = first.time;
            self.metadata.remove("keywords");
            if let Some(wording) = first.wording.filter(|_| !self.edited) {
                self.reword(wording);
            }
            self.dates = dates_like(&self.text, first.time, &self.dates);
            if let Some(retired) = &mut self.retired
                && retired.valid_to.unix_micros() < first.time.unix_micros()
            {
                retired.valid_to = first.time;
            }
        }
        true
    }

    /// The fact as callers see it `at` a time. `evidence` is what an insight was made from.
    pub fn to_fact<'a>(
        &'a self,
        user: &str,
        key: FactKey,
        evidence: impl Iterator<Item = &'a Self>,
        at: AsOf,
    ) -> Fact {
        let retired = self.supersession_at(at);
        let expiry = self.expiry_at(at);
        let ends = retired.map(|retired| retired.valid_to).into_iter().chain(expiry);
        let mut sources: Vec<_> =
            std::iter::once(self).chain(evidence).flat_map(|fact| &fact.sources).collect();
        sources.sort_by_key(|source| source.time.unix_micros());
        let mut seen = HashSet::new();
        sources.retain(|source| {
            at.includes(source.time) && seen.insert((&source.conversation, &source.id))
        });
        Fact {
            id: key.to_string(),
            user: user.into(),
            subject: self.subject.clone(),
            text: self.text.clone(),
            kind: self.kind,
            attribute: self.attribute.clone(),
            status: if self.holds_at(at) { FactStatus::Current } else { FactStatus::Superseded },
            valid_from: self.valid_from,
            valid_to: ends.min_by_key(|time| time.unix_micros()),
            recorded_at: self.recorded_at,
            superseded_by: retired.map(|retired| retired.by.to_string()),
            superseded_at: retired.map(|retired| retired.recorded_at),
            cause: retired.map(|retired| retired.cause).or(expiry.map(|_| Cause::Expired)),
            expires_at: self.expires_at,
            agent: self.agent.clone(),
            dates: self.dates.clone(),
            metadata: self.metadata.clone(),
            sources: sources.iter().map(|it| MessageId::new(&it.conversation, &it.id)).collect(),
        }
    }
}

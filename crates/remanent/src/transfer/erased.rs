//! Keeps an import from bringing back what was forgotten.

use std::collections::BTreeSet;

use super::records::{ExportedRecord, ExportedVector};
use super::{ExportedFact, Transfer};
use crate::model::{DEFAULT_CONVERSATION, NewMessage, RecordId, RecordKind, Result, Time};
use crate::storage::{Db, Erased};

/// Filters what one import reads by the log of erasures.
pub(crate) struct ErasureFilter<'a> {
    db: &'a Db,
    /// Lets everything through, and takes it out of the log.
    revive: bool,
    /// Each user and conversation with a message that was left out. Its summaries may quote that.
    incomplete: BTreeSet<(String, String)>,
    /// How many messages and facts were left out.
    pub count: u64,
}

/// A record, and where and when it was written, if forgetting that conversation covers it.
struct Subject<'a> {
    user: &'a str,
    id: RecordId,
    written: Option<(&'a str, Time)>,
}

impl<'a> ErasureFilter<'a> {
    pub fn new(transfer: &Transfer<'a>, revive: bool) -> Self {
        Self { db: &transfer.0.db, revive, incomplete: BTreeSet::new(), count: 0 }
    }

    pub fn messages(&mut self, messages: Vec<NewMessage>) -> Result<Vec<NewMessage>> {
        let subjects = messages.iter().map(|it| {
            let conversation = it.conversation.as_deref().unwrap_or(DEFAULT_CONVERSATION);
            message(&it.user, conversation, it.id.as_deref().unwrap_or_default(), it.time)
        });
        let subjects: Vec<_> = subjects.collect();
        let mut erased = self.are_erased(&subjects)?;
        for ((subject, new), is_erased) in subjects.iter().zip(&messages).zip(&mut erased) {
            let (true, Some(conversation)) = (*is_erased, &subject.id.conversation) else {
                continue;
            };
            // A later export has the message as it was redacted.
            let user = self.db.partition(subject.user)?;
            let key = self.db.find_key(&user, conversation, &subject.id.id)?;
            let stored = key.map(|key| self.db.read_message(&user, key)).transpose()?.flatten();
            *is_erased = stored.is_none_or(|it| {
                (&it.text, &it.parts, &it.metadata) != (&new.text, &new.parts, &new.metadata)
            });
            if *is_erased {
                self.count += 1;
                self.incomplete.insert((subject.user.into(), conversation.clone()));
            }
        }
        Ok(without(messages, erased))
    }

    /// A fact loses the sources that were erased, and goes with the last of them or with its evidence.
    pub fn facts(&mut self, facts: Vec<ExportedFact>) -> Result<Vec<ExportedFact>> {
        let mut subjects = Vec::new();
        for ExportedFact { user, id, fact } in &facts {
            let keys = [*id]
                .into_iter()
                .chain(fact.retired.map(|it| it.by))
                .chain(fact.evidence.iter().copied());
            subjects.extend(keys.map(|key| record(user, RecordKind::Fact, &key.to_string())));
            subjects.extend(
                fact.sources
                    .iter()
                    .map(|it| message(user, &it.conversation, &it.id, Some(it.time))),
            );
        }
        let (mut erased, mut kept) = (self.are_erased(&subjects)?.into_iter(), Vec::new());
        for mut exported in facts {
            let fact = &mut exported.fact;
            let mut take = |count| Vec::from_iter(erased.by_ref().take(count));
            let mut is_erased = take(1)[0];
            if take(usize::from(fact.retired.is_some())).contains(&true) {
                is_erased |= !fact.counts_as_forgotten();
                fact.retired = None;
            }
            is_erased |= take(fact.evidence.len()).contains(&true);
            let is_gone = take(fact.sources.len());
            let gone = without(fact.sources.clone(), is_gone.iter().map(|it| !it).collect());
            is_erased |= !gone.is_empty() && !fact.drop_sources(|source| gone.contains(source));
            let is_stored = || {
                let user = self.db.partition(&exported.user)?;
                self.db.get_one(&user, crate::storage::FACTS, exported.id.bytes())
            };
            if !is_erased {
                kept.push(exported);
            } else if !exported.fact.is_insight() && is_stored()?.is_none() {
                self.count += 1;
            }
        }
        Ok(kept)
    }

    pub fn records(&self, mut records: Vec<ExportedRecord>) -> Result<Vec<ExportedRecord>> {
        records.retain(|record| match record {
            ExportedRecord::Summary(it) => {
                !self.incomplete.contains(&(it.user.clone(), it.conversation.clone()))
            }
            _ => true,
        });
        let subjects = records.iter().map(|it| match it {
            ExportedRecord::Conversation(it) => record("", RecordKind::Conversation, &it.shown.id),
            ExportedRecord::WorkflowState(it) => record("", RecordKind::WorkflowState, &it.id),
            ExportedRecord::WorkingMemory { user, .. } => {
                record(user, RecordKind::WorkingMemory, user)
            }
            ExportedRecord::Summary(it) => message(&it.user, &it.conversation, &it.through, None),
            ExportedRecord::Vector(ExportedVector { collection, item }) => {
                Subject { user: "", id: RecordId::vector(collection, &item.id), written: None }
            }
            ExportedRecord::Step(it) => Subject {
                user: &it.step.user,
                id: RecordId::step(&it.step.conversation, &it.step.id),
                written: Some((&it.step.conversation, self.db.time_of(it.arrival))),
            },
        });
        let erased = self.are_erased(&Vec::from_iter(subjects))?;
        Ok(without(records, erased))
    }

    pub fn is_file_erased(&self, user: &str, path: &str) -> Result<bool> {
        Ok(self.are_erased(&[record(user, RecordKind::File, path)])?[0])
    }

    fn are_erased(&self, subjects: &[Subject<'_>]) -> Result<Vec<bool>> {
        let entries = subjects.iter().flat_map(|Subject { user, id, written }| {
            let conversation = written.map_or("", |(conversation, _)| conversation);
            [Erased::Record { user, id }, Erased::Transcript { user, conversation }]
        });
        let entries: Vec<_> = entries.collect();
        let times = self.db.erased_at(&entries)?;
        if self.revive {
            self.db
                .unlog_erasures(&without(entries, times.iter().map(Option::is_none).collect()))?;
            return Ok(vec![false; subjects.len()]);
        }
        let is_erased = |(subject, times): (&Subject<'_>, &[Option<i64>])| {
            let both = subject.written.zip(times[1]);
            times[0].is_some() || both.is_some_and(|((_, written), at)| written.unix_micros() <= at)
        };
        Ok(subjects.iter().zip(times.chunks(2)).map(is_erased).collect())
    }
}

fn record<'a>(user: &'a str, kind: RecordKind, id: &str) -> Subject<'a> {
    Subject { user, id: RecordId::new(kind, id), written: None }
}

fn message<'a>(user: &'a str, conversation: &'a str, id: &str, time: Option<Time>) -> Subject<'a> {
    // Unrelated files share the default conversation.
    let written =
        time.filter(|_| conversation != DEFAULT_CONVERSATION).map(|time| (conversation, time));
    Subject { user, id: RecordId::message(conversation, id), written }
}

fn without<T>(items: Vec<T>, dropped: Vec<bool>) -> Vec<T> {
    items
        .into_iter()
        .zip(dropped)
        .filter_map(|(item, is_dropped)| (!is_dropped).then_some(item))
        .collect()
}

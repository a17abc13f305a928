//! Works out what an erasure changes, without changing anything.
//!
//! This reads all of a user's records, so it is done before the transactions, which only read
//! again what they change.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use remanent_store::{KeyRange, Partition, Store};

use super::facts::{Statements, blanking, said};
use super::provenance::{Exposure, Sources};
use super::review::Review;
use super::wording::{Origin, Wording};
use super::{Forget, Forgotten};
use crate::features::facts::{FactTransaction, Facts};
use crate::model::{FactKind, Message, MessageId, RecordId, RecordKind, Result, Role, Time};
use crate::storage::{
    self, Db, FactKey, MESSAGES, MessageKey, SecondaryIndex, Source, StoredConversation,
    StoredFact, TURNS,
};

/// How many records each list of the result names.
const MAX_LISTED: usize = 1000;

pub(super) struct Plan<'a> {
    pub db: &'a Db,
    pub facts: Facts<'a>,
    pub user: &'a Partition,
    pub what: Forget<'a>,
    /// The facts that the caller named.
    pub named_facts: Vec<FactKey>,
    /// The messages that are deleted, including any that were gone already.
    pub deleted: Sources,
    /// Those, the facts that are erased, and the messages that stated them.
    pub origins: Sources,
    /// The messages whose text is redacted.
    pub rewritten: Sources,
    pub exposure: Exposure,
    pub wording: Wording,
    /// The wording for each conversation of someone else's, less what its owner has said there.
    pub visited: HashMap<String, Wording>,
    pub findings: Findings,
}

/// What becomes of each record.
#[derive(Default)]
pub(super) struct Findings {
    pub erased: BTreeSet<RecordId>,
    /// Each with whether it is exposed.
    pub redacted: BTreeMap<RecordId, bool>,
    exposed: Vec<RecordId>,
    possible_copies: Vec<RecordId>,
    messages: u64,
    facts: u64,
}

impl Findings {
    pub fn note(&mut self, id: RecordId, review: &Review<'_>) {
        let lists =
            [(&mut self.exposed, review.is_exposed), (&mut self.possible_copies, review.has_trace)];
        for (list, _) in lists.into_iter().filter(|(list, is_in)| *is_in && list.len() < MAX_LISTED)
        {
            list.push(id.clone());
        }
        if review.is_redacted {
            self.redacted.insert(id, review.is_exposed);
        }
    }

    /// A record without a review is erased whole.
    pub fn note_or_erase(&mut self, id: RecordId, review: Option<Review<'_>>) {
        match review {
            Some(review) => self.note(id, &review),
            None => _ = self.erased.insert(id),
        }
    }

    pub fn changes(&self) -> impl Iterator<Item = &RecordId> {
        self.erased.iter().chain(self.redacted.keys())
    }

    pub fn changes_of(&self, kind: RecordKind) -> impl Iterator<Item = &RecordId> {
        self.changes().filter(move |id| id.kind == Some(kind))
    }

    pub fn result(&self) -> Forgotten {
        Forgotten {
            messages: self.messages,
            facts: self.facts,
            redacted: self.redacted.keys().take(MAX_LISTED).cloned().collect(),
            possible_copies: self.possible_copies.clone(),
            exposed: self.exposed.clone(),
            search_pending: false,
        }
    }
}

impl<'a> Plan<'a> {
    pub fn new(
        facts: Facts<'a>,
        user: &'a Partition,
        what: Forget<'a>,
        named_facts: Vec<FactKey>,
    ) -> Result<Self> {
        let wording = match what {
            Forget::Fact(_) => Wording::of_fact(),
            Forget::Text(text) => Wording::literal(text),
            _ => Wording::default(),
        };
        let (db, (deleted, origins, rewritten, exposure, findings)) =
            (facts.db, Default::default());
        let mut this = Self {
            db,
            facts,
            user,
            what,
            named_facts,
            deleted,
            origins,
            rewritten,
            exposure,
            wording,
            visited: HashMap::new(),
            findings,
        };
        match what {
            Forget::All => this.select_user()?,
            Forget::Before(time) => this.select_by_age(time)?,
            _ => this.select_with_derived()?,
        }
        this.review_shared()?;
        Ok(this)
    }

    /// Returns true if a record of this time is erased for its age.
    pub fn is_old(&self, time: Time) -> bool {
        matches!(self.what, Forget::Before(end) if time.unix_micros() < end.unix_micros())
    }

    /// The user's own records go whole. Other people's conversations stay, and may quote them.
    fn select_user(&mut self) -> Result<()> {
        let visited = SecondaryIndex::visited_by(&self.user.user);
        for stored in self.db.registry().all::<StoredConversation>(&visited, None)? {
            self.select_conversation(&stored.shown.id)?;
        }
        let tx = FactTransaction::without_model(self.facts, self.user)?;
        self.findings = Findings {
            messages: self.db.count(self.user, MESSAGES)?,
            facts: tx.select(StoredFact::counts_as_forgotten).len() as u64,
            ..Findings::default()
        };
        Ok(())
    }

    /// Each record goes by its own age, so newer ones are not redacted.
    fn select_by_age(&mut self, time: Time) -> Result<()> {
        let (db, user, end) = (self.db, self.user, MessageKey::new(time, 0));
        let range = KeyRange { start: Vec::new(), end: Some(end.into()) };
        db.for_each_page(user, MESSAGES, range, |records| {
            let messages = records.iter().filter_map(|it| storage::decode_message(user, it).ok());
            messages.for_each(|message| self.delete(&message.conversation, &message.id, true));
            Ok(())
        })?;
        let mut tx = FactTransaction::without_model(self.facts, user)?;
        self.findings.facts = self.erase_facts(&mut tx)?.1;
        self.note_facts(&mut tx)?;
        self.review_own()
    }

    fn select_with_derived(&mut self) -> Result<()> {
        match self.what {
            Forget::Conversation(conversation) => {
                self.select_conversation(conversation)?;
                self.deleted.conversation = Some(conversation.into());
                self.origins.conversation = Some(conversation.into());
            }
            Forget::Message { conversation, id } => {
                let (exists, message) = self.locate(conversation, id)?;
                message.iter().for_each(|it| self.wording.add(&it.text, Origin::User));
                self.delete(conversation, id, exists);
                // It was deleted earlier, so any reply in its conversation may have followed it.
                if !exists && self.last_turn(conversation)?.is_some() {
                    self.exposure.add_place(conversation, MessageKey::from(0));
                }
            }
            _ => {}
        }
        let (mut tx, statements) = loop {
            let mut tx = FactTransaction::without_model(self.facts, self.user)?;
            let statements;
            (statements, self.findings.facts) = self.erase_facts(&mut tx)?;
            statements.keys().for_each(|it| _ = self.origins.add_message(&it.conversation, &it.id));
            if !self.note_facts(&mut tx)? && !self.select_derived_messages()? {
                break (tx, statements);
            }
        };
        self.read_wording(&mut tx, &statements)?;
        self.read_survivors(&tx, &statements)?;
        self.review_messages(&statements)?;
        self.review_facts(&tx)?;
        self.review_own()
    }

    fn select_conversation(&mut self, conversation: &str) -> Result<()> {
        let (db, user) = (self.db, self.user);
        let range = KeyRange::prefix(&storage::conversation_prefix(conversation));
        db.for_each_page(user, TURNS, range, |turns| {
            let messages = db.read_messages(user, &MessageKey::of_records(turns)?)?;
            for (turn, message) in turns.iter().zip(messages) {
                self.exposure.add_place(conversation, MessageKey::from(0));
                let Some(Message { id, role, time, text, .. }) = message else {
                    self.findings.messages += 1;
                    continue;
                };
                self.exposure.add_time(time, turn.version);
                self.wording
                    .add(&text, if role == Role::User { Origin::User } else { Origin::Agent });
                self.delete(conversation, &id, true);
            }
            Ok(())
        })
    }

    fn delete(&mut self, conversation: &str, id: &str, exists: bool) {
        self.origins.add_message(conversation, id);
        if self.deleted.add_message(conversation, id) && exists {
            self.findings.messages += 1;
            self.findings.erased.insert(RecordId::message(conversation, id));
        }
    }

    /// Notes where and when a message was stored. Returns whether it exists, and it unless damaged.
    fn locate(&mut self, conversation: &str, id: &str) -> Result<(bool, Option<Message>)> {
        let Some(key) = self.db.find_key(self.user, conversation, id)? else {
            return Ok((false, None));
        };
        self.exposure.add_place(conversation, key);
        // Unlike the message's own record, its turn keeps its version through a rewrite.
        let turn = self.db.get_one(self.user, TURNS, storage::turn_key(conversation, key))?;
        let message = self.db.read_message(self.user, key)?;
        if let Some((message, turn)) = message.as_ref().zip(turn) {
            self.exposure.add_time(message.time, turn.version);
        }
        Ok((true, message))
    }

    /// Notes the facts that the transaction erases. Returns true if a fact is derived from a new one.
    fn note_facts(&mut self, tx: &mut FactTransaction<'_>) -> Result<bool> {
        tx.stage(None);
        for (key, [before, after]) in tx.differences() {
            let Some(before) = before else { continue };
            if after.is_none() {
                if !self.wording.is_literal() {
                    self.origins.add_fact(key);
                }
                self.findings.erased.insert(before.record_id(key));
            } else if self.wording.is_literal()
                && self.review_fact(&mut (*before).clone())?.is_redacted
            {
                self.findings.redacted.insert(before.record_id(key), false);
            }
        }
        Ok(!tx.select(|fact| self.origins.has_any(&fact.derived_from)).is_empty())
    }

    /// Returns true if it found any.
    fn select_derived_messages(&mut self) -> Result<bool> {
        if self.origins.is_empty() {
            return Ok(false);
        }
        let before = self.findings.messages;
        let mut derived = Vec::new();
        self.db.for_each_message(self.user, |_, message| {
            if self.origins.has_any(&message.derived_from) {
                derived.push(MessageId::new(message.conversation, message.id));
            }
            Ok(())
        })?;
        for MessageId { conversation, id } in derived {
            self.locate(&conversation, &id)?;
            self.delete(&conversation, &id, true);
        }
        Ok(self.findings.messages > before)
    }

    /// Adds what the facts say. If their messages were deleted earlier, nothing else tells.
    fn read_wording(
        &mut self,
        tx: &mut FactTransaction<'_>,
        statements: &Statements,
    ) -> Result<()> {
        if self.wording.is_literal() {
            return Ok(());
        }
        self.exposure.sources = self.origins.clone();
        let mut sources: Vec<Source> = statements.values().flatten().cloned().collect();
        for (key, [before, _]) in tx.differences() {
            let Some(fact) = before else { continue };
            self.exposure.sources.add_fact(key);
            if self.named_facts.contains(&key) && !fact.is_quoting_insight() {
                self.wording.add(fact.value(), Origin::Fact);
                if fact.sources.is_empty() {
                    self.exposure.add_time(fact.valid_from, 0);
                }
            }
            let lost =
                fact.sources.iter().filter(|it| self.deleted.has_message(&it.conversation, &it.id));
            let wording = |it: &Source| it.wording.clone().or_else(|| Some(fact.text.clone()));
            sources.extend(lost.map(|it| Source { wording: wording(it), ..it.clone() }));
        }
        for source in sources {
            source.wording.iter().for_each(|text| self.wording.add(text, Origin::Fact));
            match self.locate(&source.conversation, &source.id)? {
                (_, Some(message)) => {
                    let said = said(&message, std::slice::from_ref(&source));
                    said.into_iter().for_each(|text| self.wording.add(text, Origin::Fact));
                }
                (_, None) => {
                    self.exposure.add_place(&source.conversation, MessageKey::new(source.time, 0));
                    self.exposure.add_time(source.time, 0);
                }
            }
        }
        Ok(())
    }

    /// Reads what the user still says.
    fn read_survivors(&mut self, tx: &FactTransaction<'_>, statements: &Statements) -> Result<()> {
        if !self.wording.has_sentences() {
            return Ok(());
        }
        // An LLM's facts call the user by name.
        self.wording.survives(&self.user.user);
        for (_, fact) in tx.select(|fact| fact.kind == FactKind::Observation) {
            self.wording.fact_survives(&fact.text);
        }
        self.db.for_each_message(self.user, |_, message| {
            let Message { conversation, id, role, name, text, .. } = &message;
            if *role == Role::User && !self.deleted.has_message(conversation, id) {
                name.iter().for_each(|name| self.wording.survives(name));
                match statements.get(&MessageId::new(conversation, id)) {
                    Some(sources) => {
                        self.wording.survives(&blanking(&message, sources).apply(text))
                    }
                    None => self.wording.survives(text),
                }
            }
            Ok(())
        })
    }

    fn review_facts(&mut self, tx: &FactTransaction<'_>) -> Result<()> {
        let mut findings = std::mem::take(&mut self.findings);
        for (key, fact) in tx.select(|fact| !fact.is_quoting_insight()) {
            findings.note(fact.record_id(key), &self.review_fact(&mut (*fact).clone())?);
        }
        self.findings = findings;
        Ok(())
    }
}

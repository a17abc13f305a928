//! Erases copies of forgotten text from records other than messages and facts.
//!
//! The tenant's records go first, and the messages last. So until a call has finished, the words
//! to look for are still there, and repeating it finishes the job.

use std::collections::{BTreeMap, BTreeSet};

use remanent_store::{Batch, KeyRange, Order, Partition, Store};

use super::echoes::{Echoes, Likeness};
use crate::features::conversations::{Conversations, METADATA_KEY, NewestFirst, delete_steps};
use crate::features::facts::{FactTransaction, Facts};
use crate::features::vectors::{Origin, VectorItem, Vectors};
use crate::model::{Result, WorkflowState};
use crate::storage::{
    self, Db, FactKey, OWN_NOTE, STEPS, SUMMARIES, SecondaryIndex, StoredConversation, StoredStep,
    TURNS, WORKING_MEMORY,
};

/// What is being forgotten.
pub(super) struct Traces<'a> {
    db: &'a Db,
    user: &'a Partition,
    is_everything: bool,
    /// The conversations that it was said in, with its messages there. `None` is all of them.
    places: BTreeMap<String, Option<BTreeSet<String>>>,
    echoes: Echoes,
}

impl<'a> Traces<'a> {
    fn new(facts: Facts<'a>, user: &'a Partition) -> Result<Self> {
        Conversations { db: facts.db }.expire(user)?;
        let (places, echoes) = Default::default();
        Ok(Self { db: facts.db, user, is_everything: false, places, echoes })
    }

    pub fn of_user(facts: Facts<'a>, user: &'a Partition) -> Result<Self> {
        let mut this = Self { is_everything: true, ..Self::new(facts, user)? };
        // Their own records go whole. Other people's conversations stay, and may quote them.
        let visited = SecondaryIndex::visited_by(&user.user);
        for stored in facts.db.registry().all::<StoredConversation>(&visited, None)? {
            this.add_conversation(&stored.shown.id)?;
        }
        Ok(this)
    }

    /// Of one message or, without an `id`, of a whole conversation.
    pub fn of_messages(
        facts: Facts<'a>,
        user: &'a Partition,
        conversation: &str,
        id: Option<&str>,
    ) -> Result<Self> {
        let mut this = Self::new(facts, user)?;
        match id {
            None => this.add_conversation(conversation)?,
            Some(id) => {
                let text = this.add_message(conversation, id)?;
                this.echoes.add(&text);
            }
        }
        // If the messages were deleted earlier, their facts are all that tells what they said.
        let tx = FactTransaction::without_model(facts, user)?;
        for (_, fact) in tx.select(|fact| !fact.sources.is_empty()) {
            let is_gone = |source: &&storage::Source| {
                source.conversation == conversation && id.is_none_or(|id| source.id == id)
            };
            for source in fact.sources.iter().filter(is_gone) {
                this.echoes.add(source.wording.as_ref().unwrap_or(&fact.text));
            }
        }
        Ok(this)
    }

    pub fn of_facts(facts: Facts<'a>, user: &'a Partition, keys: &[FactKey]) -> Result<Self> {
        let mut this = Self::new(facts, user)?;
        let tx = FactTransaction::without_model(facts, user)?;
        let named: Vec<_> = keys.iter().filter_map(|&key| tx.get(key)).collect();
        let quoting = named.iter().filter(|fact| fact.is_quoting_insight());
        let quoted = quoting.flat_map(|fact| &fact.evidence).filter_map(|&key| tx.get(key));
        for fact in named.iter().cloned().chain(quoted) {
            this.echoes.add(&fact.text);
            for source in &fact.sources {
                let text = this.add_message(&source.conversation, &source.id)?;
                this.echoes.add(text.get(source.span.clone()).unwrap_or_default());
            }
        }
        Ok(this)
    }

    fn add_conversation(&mut self, conversation: &str) -> Result<()> {
        self.places.insert(conversation.into(), None);
        let mut turns = NewestFirst::new(self.db, self.user, conversation);
        while let Some((_, message)) = turns.next()? {
            self.echoes.add(&message.text);
        }
        Ok(())
    }

    /// Returns its text, if that can still be read.
    fn add_message(&mut self, conversation: &str, id: &str) -> Result<String> {
        let place = self.places.entry(conversation.into()).or_default();
        place.get_or_insert_default().insert(id.into());
        let key = self.db.find_key(self.user, conversation, id)?;
        let message = key.map(|key| self.db.read_message(self.user, key)).transpose()?.flatten();
        Ok(message.map(|message| message.text).unwrap_or_default())
    }

    fn covers_all_of(&self, conversation: &str) -> bool {
        self.is_everything || self.places.get(conversation) == Some(&None)
    }

    /// Erases from the tenant's vector collections and registry.
    pub fn erase_shared(&self) -> Result<()> {
        let mut known = BTreeMap::new();
        for name in Vectors::names(self.db)? {
            Vectors::new(self.db, &name).erase(|item| self.is_in_item(item, &mut known))?;
        }
        let registry = self.db.registry();
        if self.db.head(&registry.partition)?.epoch == 0 {
            return Ok(());
        }
        self.db.transact(|| {
            let mut batch = Batch { erases: true, ..Batch::new(registry.partition.clone()) };
            self.erase_registered(&mut batch)?;
            Ok((Some(batch), ()))
        })
    }

    /// Returns true if the user owns the conversation. Used for records without a user id.
    fn is_theirs(&self, conversation: &str) -> Result<bool> {
        // Anyone can claim a conversation's id, so that proves nothing about a limited caller.
        if !self.db.access.can_access(None) {
            return Ok(false);
        }
        if let Some(stored) = self.db.registry().get::<StoredConversation>(conversation)? {
            return Ok(stored.shown.user == self.user.user);
        }
        if self.places.contains_key(conversation) {
            return Ok(true);
        }
        let range = KeyRange::prefix(&storage::conversation_prefix(conversation));
        Ok(!self.db.scan(self.user, TURNS, &range, Order::Ascending, 1)?.is_empty())
    }

    fn is_in_item(&self, item: &VectorItem, known: &mut BTreeMap<String, bool>) -> Result<bool> {
        let Origin { user, conversation, message } = Origin::of(item);
        let is_theirs = match (user, &conversation) {
            (Some(user), _) => user == self.user.user,
            (None, Some(id)) => match known.get(id) {
                Some(&is_theirs) => is_theirs,
                None => *known.entry(id.clone()).or_insert(self.is_theirs(id)?),
            },
            (None, None) => false,
        };
        let is_named = |(place, ids): (&String, &Option<BTreeSet<String>>)| {
            conversation.as_ref().is_none_or(|conversation| conversation == place)
                && ids.as_ref().zip(message.as_ref()).is_some_and(|(ids, id)| ids.contains(id))
        };
        Ok(is_theirs
            && (self.is_everything
                || conversation.as_ref().is_some_and(|id| self.covers_all_of(id))
                || self.places.iter().any(is_named)
                || item.content.as_ref().is_some_and(|content| self.echoes.are_in(content))))
    }

    fn erase_registered(&self, batch: &mut Batch) -> Result<()> {
        let (registry, user) = (self.db.registry(), &self.user.user);
        let (mut conversations, mut runs) = (BTreeSet::new(), BTreeSet::new());
        for index in [SecondaryIndex::conversations_of(user), SecondaryIndex::visited_by(user)] {
            let found = registry.all::<StoredConversation>(&index, None)?;
            conversations.extend(found.into_iter().map(|stored| stored.shown.id));
        }
        let own = registry.all::<WorkflowState>(&SecondaryIndex::runs_of(user), None)?;
        runs.extend(own.into_iter().map(|state| state.id));
        for id in conversations.iter().filter(|_| self.is_everything).chain(self.places.keys()) {
            let found = registry.all::<WorkflowState>(&SecondaryIndex::runs_in(id), None)?;
            if !found.is_empty() && self.is_theirs(id)? {
                runs.extend(found.into_iter().filter(|it| it.user.is_none()).map(|it| it.id));
            }
        }
        for id in &conversations {
            registry.stage(batch, id, |slot| {
                *slot = slot.take().and_then(|stored| self.clean(stored));
                Ok(())
            })?;
        }
        for id in &runs {
            registry.stage(batch, id, |slot| {
                *slot = slot.take().and_then(|state| self.clean_run(state));
                Ok(())
            })?;
        }
        Ok(())
    }

    fn clean(&self, mut stored: StoredConversation) -> Option<StoredConversation> {
        let shown = &mut stored.shown;
        if self.covers_all_of(&shown.id) {
            if shown.user == self.user.user {
                return None;
            }
            stored.guests.remove(&self.user.user);
        }
        if !self.db.access.can_access(Some(&shown.user)) {
            return Some(stored);
        }
        let likeness = |is_loose| if is_loose { Likeness::Loose } else { Likeness::Close };
        self.echoes.blank(&mut shown.title, likeness(self.places.contains_key(&shown.id)));
        for (key, value) in &mut shown.metadata {
            self.echoes.blank_value(value, likeness(key == METADATA_KEY));
        }
        Some(stored)
    }

    fn clean_run(&self, mut state: WorkflowState) -> Option<WorkflowState> {
        if self.is_everything
            || state.conversation.as_ref().is_some_and(|it| self.covers_all_of(it))
        {
            return None;
        }
        let metadata = state.metadata.iter_mut().flat_map(|metadata| metadata.values_mut());
        for value in state.data.values_mut().chain(metadata) {
            self.echoes.blank_value(value, Likeness::Close);
        }
        Some(state)
    }

    /// Adds the user's own summaries, steps and working memory to the batch that erases.
    pub fn erase_own(&self, batch: &mut Batch) -> Result<()> {
        let db = self.db;
        for conversation in self.places.keys() {
            batch.delete(SUMMARIES, storage::conversation_prefix(conversation));
            delete_steps(db, batch, Some(conversation))?;
        }
        db.for_each_page(self.user, STEPS, KeyRange::default(), |records| {
            for record in records {
                let Ok(before) = storage::decode_json::<StoredStep>(record) else { continue };
                let mut after = before.clone();
                let values = after.step.data.values_mut();
                values.for_each(|value| self.echoes.blank_value(value, Likeness::Close));
                if after != before && !self.places.contains_key(&before.step.conversation) {
                    batch.expect(STEPS, &*record.key, Some(record.version));
                    batch.put(STEPS, &*record.key, storage::encode_json(&after)?);
                }
            }
            Ok(())
        })?;
        if let Some(record) = db.get_one(self.user, WORKING_MEMORY, OWN_NOTE)? {
            let mut note: String = storage::decode_json(&record)?;
            self.echoes.blank(&mut note, Likeness::Loose);
            batch.expect(WORKING_MEMORY, OWN_NOTE, Some(record.version));
            batch.put(WORKING_MEMORY, OWN_NOTE, storage::encode_json(&note)?);
        }
        Ok(())
    }
}

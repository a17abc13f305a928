//! Adds, corrects and restores facts at a caller's request.

use remanent_json::JsonObject;

use super::{Depth, FactTransaction, Facts};
use crate::model::{
    Cause, Error, ErrorKind, Fact, FactKind, NewMessage, RecordId, Result, Time, quoted, setters,
};
use crate::storage::{FactKey, StoredFact, Supersession};

/// A fact to store as it is given.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NewFact {
    /// Whose memory it goes into.
    pub user: String,
    /// What it says.
    pub text: String,
    /// Whom it is about. Default: the subject of the fact that it replaces, or else the user.
    pub subject: Option<String>,
    /// The agent that it belongs to. Default: that of the fact that it replaces, or else none.
    pub agent: Option<String>,
    /// From when it holds. Default: the present.
    pub time: Option<Time>,
    /// When it expires.
    pub expires_at: Option<Time>,
    /// The id of a fact that it supersedes.
    pub replaces: Option<String>,
    /// Your own data, which comes back unchanged.
    pub metadata: JsonObject,
    /// The messages and facts that it was made from. Forgetting one of those erases it.
    pub derived_from: Vec<RecordId>,
}

impl NewFact {
    /// A fact for `user`'s memory, with every other field at its default.
    pub fn new(user: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            user: user.into(),
            text: text.into(),
            subject: None,
            agent: None,
            time: None,
            expires_at: None,
            replaces: None,
            derived_from: Vec::new(),
            metadata: JsonObject::new(),
        }
    }

    setters! {
        /// Sets the subject.
        subject(subject: impl Into<String>) { subject = Some(subject.into()) }
        /// Sets the agent.
        agent(agent: impl Into<String>) { agent = Some(agent.into()) }
        /// Names what it was made from.
        derived_from(records: impl Into<Vec<RecordId>>) { derived_from = records.into() }
        /// Sets from when it holds.
        time(time: Time) { time = Some(time) }
        /// Sets when it expires.
        expires_at(time: Time) { expires_at = Some(time) }
        /// Names the fact that it supersedes.
        replaces(id: impl Into<String>) { replaces = Some(id.into()) }
        /// Sets the metadata.
        metadata(metadata: impl Into<JsonObject>) { metadata = metadata.into() }
    }
}

/// What [`Memory::edit_fact`](crate::Memory::edit_fact) changes. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FactEdit {
    /// A corrected text.
    pub text: Option<String>,
    /// A new time at which it expires, or `Some(None)` for never.
    pub expires_at: Option<Option<Time>>,
    /// Metadata in place of the old.
    pub metadata: Option<JsonObject>,
}

impl FactEdit {
    /// An edit that changes nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Corrects the text.
        text(text: impl Into<String>) { text = Some(text.into()) }
        /// Sets or removes the time at which it expires.
        expires_at(time: Option<Time>) { expires_at = Some(time) }
        /// Replaces the metadata.
        metadata(metadata: impl Into<JsonObject>) { metadata = Some(metadata.into()) }
    }
}

impl Facts<'_> {
    pub fn add(&self, new: &NewFact) -> Result<Fact> {
        self.check_fact(new)?;
        self.change_facts(&new.user, |tx| tx.add_manual(new))
    }

    pub fn edit(&self, user: &str, id: &str, edit: &FactEdit) -> Result<Fact> {
        self.check_edit(user, id, edit)?;
        self.change_facts(user, |tx| tx.edit(id, edit))
    }

    pub fn check_edit(&self, user: &str, id: &str, edit: &FactEdit) -> Result<()> {
        let checked = NewFact::new(user, edit.text.as_deref().unwrap_or(id));
        self.check_fact(&checked.metadata(edit.metadata.clone().unwrap_or_default()))
    }

    pub fn restore(&self, user: &str, id: &str) -> Result<Fact> {
        self.change_facts(user, |tx| {
            let (key, at) = (tx.find(id)?, tx.as_of());
            let version = tx.get(key).filter(|fact| fact.is_old_wording() || fact.is_insight());
            if let Some((text, retired)) =
                version.and_then(|it| Some((it.text.clone(), it.retired?)))
            {
                let latest = tx.latest_version(retired.by);
                tx.correct(latest, &text)?;
                return Ok(latest);
            }
            tx.change(key, |fact| {
                if !fact.holds_at(at) {
                    fact.updated = false;
                }
                fact.spared_from.extend(fact.retired.take().map(|retired| retired.by));
                fact.expires_at.take_if(|&mut expiry| at.has_passed(expiry));
            });
            Ok(key)
        })
    }

    /// A fact has the limits of a message.
    pub fn check_fact(&self, new: &NewFact) -> Result<()> {
        new.subject.iter().try_for_each(|subject| self.db.check_id("subject", subject))?;
        new.agent.iter().try_for_each(|agent| self.db.check_id("agent", agent))?;
        RecordId::check_all(&new.derived_from, "derived_from", self.db.limits())
            .map_err(Error::invalid)?;
        let mut message = NewMessage::new(&new.user, &new.text).metadata(new.metadata.clone());
        message.prepare(self.db.limits()).map_err(Error::invalid)
    }

    fn change_facts(
        &self,
        user: &str,
        change: impl Fn(&mut FactTransaction<'_>) -> Result<FactKey>,
    ) -> Result<Fact> {
        let partition = self.db.partition(user)?;
        self.db.transact(|| {
            let mut tx = FactTransaction::new(*self, &partition)?;
            let key = change(&mut tx)?;
            let batch = Some(tx.finish()?);
            Ok((batch, tx.to_fact(key).ok_or_else(|| no_such_fact(&key.to_string()))?))
        })
    }
}

impl FactTransaction<'_> {
    /// Adds a fact that [`Facts::check_fact`] has passed. Returns its key, or that of its original.
    pub fn add_manual(&mut self, new: &NewFact) -> Result<FactKey> {
        let replaced = new.replaces.as_deref().map(|id| self.find(id)).transpose()?;
        let old = replaced.and_then(|key| self.get(key));
        if old.as_ref().is_some_and(|old| old.is_insight() || old.is_old_wording()) {
            return Err(Error::invalid(
                "`replaces` names an insight or an old wording: name the fact behind it",
            ));
        }
        let subject = new.subject.as_ref().or(old.as_ref().map(|old| &old.subject));
        let secrets = self.facts.db.secrets().on_write();
        let (text, said) =
            (secrets.mask(new.text.trim()).into_owned(), new.time.unwrap_or(self.now));
        let vector = self.embed_one(&text);
        let mut fact = StoredFact {
            agent: new.agent.clone().or_else(|| old.as_ref()?.agent.clone()),
            arrival: self.facts.db.arrivals(1),
            expires_at: new.expires_at,
            derived_from: new.derived_from.clone(),
            metadata: new.metadata.clone(),
            dates: self.dates_in(&text, said),
            ..StoredFact::new(FactKind::Manual, subject.unwrap_or(&new.user), text, said, self.now)
        };
        secrets.mask_object(&mut fact.metadata);
        let key = self.propose(fact, vector);
        let key = self.reconcile(Depth::RepeatsAndChanges).get(&key).copied().unwrap_or(key);
        if let Some(replaced) = replaced.filter(|&replaced| replaced != key) {
            // An explicit `replaces` overrides the order of the times.
            self.change(key, |fact| fact.retired = fact.retired.filter(|it| it.by != replaced));
            self.supersede_with(replaced, key, Cause::Replaced);
        }
        Ok(key)
    }

    /// Makes an edit that [`Facts::check_edit`] has passed.
    pub fn edit(&mut self, id: &str, edit: &FactEdit) -> Result<FactKey> {
        let (key, secrets) = (self.find(id)?, self.facts.db.secrets());
        let old = self.get(key).ok_or_else(|| no_such_fact(id))?;
        // A form sends back the masks that it was shown, which must not replace the credentials.
        let metadata = edit.metadata.as_ref().map(|new| secrets.unmask_object(&old.metadata, new));
        let metadata = metadata.transpose()?.filter(|new| *new != old.metadata);
        let text = edit.text.as_ref().map(|new| secrets.unmask(&old.text, new.trim()));
        if let Some(text) = text.transpose()?.filter(|new| *new != old.text) {
            self.correct(key, &secrets.on_write().mask(&text))?;
        }
        self.change(key, |fact| {
            fact.expires_at = edit.expires_at.unwrap_or(fact.expires_at);
            if let Some(metadata) = metadata {
                fact.metadata = metadata;
                secrets.on_write().mask_object(&mut fact.metadata);
            }
        });
        Ok(key)
    }

    /// Each text's vector, if the model is available now. Those without one are queued when stored.
    pub fn embed(&self, texts: &[&str]) -> Vec<Option<Vec<f32>>> {
        let masked: Vec<_> = texts.iter().map(|text| self.facts.db.secrets().mask(text)).collect();
        let masked: Vec<&str> = masked.iter().map(AsRef::as_ref).collect();
        match self.model.and_then(|model| model.embed_texts(&masked).ok()) {
            Some(vectors) => vectors.into_iter().map(Some).collect(),
            None => vec![None; texts.len()],
        }
    }

    pub fn embed_one(&self, text: &str) -> Option<Vec<f32>> {
        self.embed(&[text]).pop().flatten()
    }

    pub fn find(&self, id: &str) -> Result<FactKey> {
        id.parse().ok().filter(|&key| self.get(key).is_some()).ok_or_else(|| no_such_fact(id))
    }

    fn latest_version(&self, mut key: FactKey) -> FactKey {
        let mut seen = vec![key];
        while let Some(retired) =
            self.get(key).filter(|it| it.is_insight()).and_then(|it| it.retired)
            && !seen.contains(&retired.by)
        {
            key = retired.by;
            seen.push(key);
        }
        key
    }

    fn correct(&mut self, key: FactKey, text: &str) -> Result<()> {
        let Some(old) = self.get(key).filter(|old| old.text != text) else { return Ok(()) };
        if old.is_old_wording() || old.is_quoting_insight() {
            return Err(Error::invalid(
                "this is an old wording, or an insight that only quotes: edit the fact behind it",
            ));
        }
        let (cause, valid_to) = (Cause::Edited, old.valid_from);
        let retired =
            Some(Supersession { by: key, cause, valid_to, recorded_at: self.now, until: None });
        self.insert(StoredFact { retired, ..(*old).clone() }, self.vector(key));
        let dates = self.dates_in(text, old.valid_from);
        self.change(key, |fact| {
            fact.reword(text.into());
            fact.dates = dates;
            (fact.edited, fact.quoted, fact.updated) = (true, false, false);
        });
        if let Some(vector) = self.embed_one(text) {
            self.set_vector(key, text, vector);
        }
        Ok(())
    }
}

fn no_such_fact(id: &str) -> Error {
    Error::new(ErrorKind::NotFound, format!("this user has no fact with the id {}", quoted(id)))
}

//! Facts and the profile.

use super::Memory;
use crate::features::facts::{FactEdit, FactQuery, NewFact};
use crate::model::{Fact, Page, Result};

impl Memory {
    /// A page of a user's facts, in the order in which they were first said.
    ///
    /// Facts follow their messages by about a second. [`settle`](Self::settle) waits for them.
    pub fn facts(&self, query: &FactQuery) -> Result<Page<Fact>> {
        self.live_partition(&query.user)?;
        self.pipeline.facts().list(query)
    }

    /// One fact, if the user has it.
    pub fn fact(&self, user: &str, id: &str) -> Result<Option<Fact>> {
        self.live_partition(user)?;
        self.pipeline.facts().get(user, id)
    }

    /// A user's profile: their current insights, by subject.
    pub fn profile(&self, user: &str) -> Result<Vec<Fact>> {
        self.live_partition(user)?;
        self.pipeline.facts().profile(user)
    }

    /// Stores a manual fact. Like any other it merges with one that says the same, in which case
    /// that one is returned, and supersedes on a clear change.
    pub fn add_fact(&self, new: &NewFact) -> Result<Fact> {
        self.then_wake(self.pipeline.facts().add(new))
    }

    /// Corrects a fact, which keeps its id. Its old wording stays in its history.
    ///
    /// For something that was true and has changed, use [`NewFact::replaces`].
    pub fn edit_fact(&self, user: &str, id: &str, edit: &FactEdit) -> Result<Fact> {
        self.then_wake(self.pipeline.facts().edit(user, id, edit))
    }

    /// Undoes a fact's supersession or expiry. The fact that superseded it stays current, and will
    /// not supersede it again. Restoring an old wording undoes the edit.
    pub fn restore_fact(&self, user: &str, id: &str) -> Result<Fact> {
        self.then_wake(self.pipeline.facts().restore(user, id))
    }
}

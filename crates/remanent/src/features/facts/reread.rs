//! Replaces what an earlier reading of some messages extracted, and keeps what people decided.

use std::collections::{BTreeSet, HashSet};

use super::{Edited, FactTransaction};
use crate::model::FactKind;
use crate::storage::{Source, StoredFact};

/// What a message is now found to state: each fact's text, and its source.
pub(crate) struct Reread<'a> {
    pub conversation: &'a str,
    pub id: &'a str,
    /// The ids of the turns before it.
    pub context: Vec<&'a str>,
    pub stated: &'a mut Vec<(Source, remanent_facts::Statement)>,
}

impl FactTransaction<'_> {
    /// Removes the extracted facts that these messages no longer state, and has the others
    /// reconciled again. Drops each statement whose words a person has corrected or decided on.
    pub fn replace_readings(&mut self, messages: Vec<Reread<'_>>) {
        let has_facts = |it: &Reread| !self.said_in(it.conversation, it.id).is_empty();
        let messages: Vec<_> = messages.into_iter().filter(has_facts).collect();
        if messages.is_empty() {
            return;
        }
        // A restored fact names its successor, which would supersede it again under a new key.
        let restored = self.select(|fact| !fact.spared_from.is_empty());
        let named: HashSet<_> = restored.iter().flat_map(|(_, it)| &it.spared_from).collect();
        let place = |it: &Source| (it.conversation.clone(), it.id.clone(), it.span.clone());
        let (mut misread, mut gone) = (BTreeSet::new(), HashSet::new());
        for Reread { conversation, id, context, stated } in messages {
            for (key, fact) in self.said_in(conversation, id) {
                let is_open = fact.is_only_extracted() && !named.contains(&key);
                for own in fact.sources.iter().filter(|it| it.is(conversation, id) && !it.detached)
                {
                    // An answer cannot be read again once its question has been deleted.
                    let is_legible = own.completed_from.iter().all(|it| context.contains(&&**it));
                    let text = own.wording.as_ref().unwrap_or(&fact.text);
                    if is_open && is_legible {
                        if !stated.iter().any(|(_, it)| it.text == *text) {
                            misread.insert(key);
                            gone.insert(place(own));
                        }
                    } else if !is_by_llm(&fact) {
                        stated.retain(|(new, _)| {
                            new.span.end <= own.span.start || own.span.end <= new.span.start
                        });
                    }
                }
                self.change(key, |fact| fact.unreconciled |= fact.quoted);
            }
        }
        let misread = misread.into_iter().filter_map(|key| Some((key, self.get(key)?)));
        self.remove_sources(misread.collect(), |it| gone.contains(&place(it)), Edited::Keep);
    }
}

fn is_by_llm(fact: &StoredFact) -> bool {
    fact.kind == FactKind::Observation && !fact.quoted && !fact.edited
}

//! The order of turns in each conversation, and who takes part.

use foldhash::HashMap;

use super::{Entry, Slot, SpeakerId};
use crate::Key;

#[derive(Default)]
pub(crate) struct Conversations {
    ids: HashMap<Box<str>, u32>,
    all: Vec<Conversation>,
    mix: ConversationMix,
    live: usize,
    bytes: usize,
}

#[derive(Default)]
struct Conversation {
    /// In key order.
    turns: Vec<(Key, Slot)>,
    /// In terms.
    length: usize,
    assistant_turns: usize,
    /// Each human speaker's number of turns.
    people: HashMap<SpeakerId, usize>,
}

/// How many messages are in conversations of each kind.
#[derive(Clone, Copy, Default)]
pub(crate) struct ConversationMix {
    between_people: usize,
    with_assistant: usize,
    notes: usize,
}

impl ConversationMix {
    /// Returns the counter for this kind of conversation.
    pub fn counter(
        &mut self,
        turns: usize,
        by_assistant: usize,
        has_several_people: bool,
    ) -> &mut usize {
        // A lone system prompt or an occasional bot message does not make it a chat with an
        // assistant.
        if by_assistant * 5 >= turns {
            &mut self.with_assistant
        } else if has_several_people {
            &mut self.between_people
        } else {
            &mut self.notes
        }
    }

    /// The shares of messages that are in chats with an assistant, and in one person's notes.
    pub fn shares(self) -> (f32, f32) {
        let total = (self.between_people + self.with_assistant + self.notes).max(1) as f32;
        (self.with_assistant as f32 / total, self.notes as f32 / total)
    }
}

impl Conversation {
    fn counter<'a>(&self, mix: &'a mut ConversationMix) -> &'a mut usize {
        mix.counter(self.turns.len(), self.assistant_turns, self.people.len() > 1)
    }

    fn position(&self, key: Key) -> usize {
        self.turns.partition_point(|&(other, _)| other < key)
    }
}

impl Conversations {
    pub fn id(&mut self, name: &str) -> u32 {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let id = self.all.len() as u32;
        self.all.push(Conversation::default());
        self.ids.insert(name.into(), id);
        // Includes its hash table entry, and the minimum allocations of `turns` and `people`.
        self.bytes += name.len() + size_of::<Conversation>() + 250;
        id
    }

    pub fn insert(&mut self, slot: Slot, key: Key, entry: &Entry) {
        self.change(entry.conversation, |conversation| {
            conversation.turns.insert(conversation.position(key), (key, slot));
            conversation.length += entry.length as usize;
            if entry.from_assistant {
                conversation.assistant_turns += 1;
            } else {
                *conversation.people.entry(entry.speaker).or_default() += 1;
            }
        });
    }

    pub fn remove(&mut self, key: Key, entry: &Entry) {
        self.change(entry.conversation, |conversation| {
            conversation.turns.remove(conversation.position(key));
            conversation.length -= entry.length as usize;
            if entry.from_assistant {
                conversation.assistant_turns -= 1;
            } else {
                let turns = conversation.people.remove(&entry.speaker).unwrap_or(0);
                conversation.people.extend((turns > 1).then(|| (entry.speaker, turns - 1)));
            }
        });
    }

    /// Returns up to `radius` turns before a message and up to `radius` after it, nearest first.
    pub fn around(
        &self,
        id: u32,
        key: Key,
        radius: usize,
    ) -> (impl Iterator<Item = Slot>, impl Iterator<Item = Slot>) {
        let conversation = &self.all[id as usize];
        let (before, from) = conversation.turns.split_at(conversation.position(key));
        let slot = |&(_, slot): &(Key, Slot)| slot;
        (before.iter().rev().take(radius).map(slot), from.iter().skip(1).take(radius).map(slot))
    }

    /// About how much memory they take, apart from their turns.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// One more than the highest id.
    pub fn id_count(&self) -> usize {
        self.all.len()
    }

    /// How many conversations are not empty.
    pub fn live_count(&self) -> usize {
        self.live
    }

    pub fn length(&self, id: u32) -> usize {
        self.all[id as usize].length
    }

    pub fn mix(&self) -> ConversationMix {
        self.mix
    }

    fn change(&mut self, id: u32, change: impl FnOnce(&mut Conversation)) {
        let conversation = &mut self.all[id as usize];
        *conversation.counter(&mut self.mix) -= conversation.turns.len();
        self.live -= usize::from(!conversation.turns.is_empty());
        change(conversation);
        *conversation.counter(&mut self.mix) += conversation.turns.len();
        self.live += usize::from(!conversation.turns.is_empty());
    }
}

//! Random calls, compared with a plain model after each.

use remanent::{
    Conversation, ConversationQuery, Forget, HistoryQuery, Memory, Scope, Step, StepQuery,
};

use super::say;
use crate::support::{Scratch, time};

const USERS: [&str; 3] = ["ana", "an", "a:b"];
const CONVERSATIONS: [&str; 3] = ["c", "c1", "ana"];
const IDS: [&str; 4] = ["1", "2", "12", "c"];

/// A message or a step.
#[derive(Clone, Copy)]
struct Line {
    user: &'static str,
    conversation: &'static str,
    id: &'static str,
    written: usize,
}

struct Entry {
    id: &'static str,
    owner: &'static str,
    note: Option<String>,
}

#[derive(Default)]
struct Model {
    /// The last updated is last.
    entries: Vec<Entry>,
    messages: Vec<Line>,
    steps: Vec<Line>,
}

impl Model {
    fn touch(&mut self, id: &str) -> Option<&mut Entry> {
        let entry = self.entries.remove(self.entries.iter().position(|entry| entry.id == id)?);
        self.entries.push(entry);
        self.entries.last_mut()
    }

    fn remove(&mut self, is_gone: impl Fn(&Line) -> bool) {
        self.messages.retain(|line| !is_gone(line));
        self.steps.retain(|line| !is_gone(line));
    }

    fn play(&mut self, memory: &Memory, action: u8, line: Line) {
        let Line { user, conversation, id, written } = line;
        let exists = self.entries.iter().any(|entry| entry.id == conversation);
        let is_same = |it: &Line| it.conversation == conversation && it.id == id;
        match action {
            0..3 => {
                let created = memory.create_conversation(Conversation::new(conversation, user));
                assert_eq!(created.is_ok(), !exists);
                self.entries.extend(created.map(|_| Entry {
                    id: conversation,
                    owner: user,
                    note: None,
                }));
            }
            3..10 => {
                let appended = memory.append(conversation, [say(user, id, &written.to_string())]);
                assert_eq!(appended.is_ok(), exists);
                match self.messages.iter_mut().find(|it| is_same(it)) {
                    Some(old) => *old = line,
                    None => self.messages.extend(appended.map(|_| line)),
                }
            }
            10..12 if exists => {
                memory.save_steps([Step::new(user, conversation, id)]).unwrap();
                if !self.steps.iter().any(|it| is_same(it) && it.user == user) {
                    self.steps.push(line);
                }
            }
            12 => {
                let updated = memory.update_conversation(conversation, |it| it.user = user.into());
                assert_eq!(updated.is_ok(), exists);
                self.touch(conversation).into_iter().for_each(|entry| entry.owner = user);
            }
            13 => {
                let set =
                    memory.set_working_memory(Scope::Conversation(conversation), Some("Notes"));
                assert_eq!(set.is_ok(), exists);
                self.touch(conversation).into_iter().for_each(|it| it.note = Some("Notes".into()));
            }
            14 => {
                memory.delete_messages(user, conversation, &[id]).unwrap();
                self.messages.retain(|it| !(is_same(it) && it.user == user));
            }
            15 => {
                let only = Some(conversation).filter(|_| written % 3 > 0);
                memory.clear_messages(user, only).unwrap();
                self.remove(|it| {
                    it.user == user && only.is_none_or(|only| it.conversation == only)
                });
            }
            16 => {
                let past = Some(time("2020-01-01"));
                let ended = match written % 2 {
                    0 => memory.delete_conversation(conversation),
                    _ => memory
                        .update_conversation(conversation, |it| it.expires_at = past)
                        .map(drop),
                };
                assert_eq!(ended.is_ok(), exists);
                self.entries.retain(|entry| entry.id != conversation);
                self.remove(|it| it.conversation == conversation);
            }
            17 if self.entries.iter().all(|entry| entry.owner != user) => {
                memory.forget(user, Forget::All).unwrap();
                self.remove(|it| it.user == user);
            }
            _ => {}
        }
    }

    fn compare(&self, memory: &Memory, user: &str) {
        for (owner, query) in [
            (None, ConversationQuery::new()),
            (Some(user), ConversationQuery::new().user(user).limit(9)),
        ] {
            let found = memory.conversations(&query).unwrap();
            let found = found.iter().map(|it| (&*it.id, &*it.user));
            let own =
                self.entries.iter().rev().filter(|it| owner.is_none_or(|user| it.owner == user));
            assert_eq!(Vec::from_iter(found), Vec::from_iter(own.map(|it| (it.id, it.owner))));
        }
        for id in CONVERSATIONS {
            let note = self.entries.iter().find(|it| it.id == id).and_then(|it| it.note.clone());
            assert_eq!(memory.working_memory(Scope::Conversation(id)).unwrap(), note);
            let is_here = |it: &&Line| it.user == user && it.conversation == id;
            let messages = memory.history(&HistoryQuery::new(user, id)).unwrap();
            assert_eq!(
                Vec::from_iter(messages.iter().map(|it| (&*it.id, it.text.parse().unwrap()))),
                Vec::from_iter(self.messages.iter().filter(is_here).map(|it| (it.id, it.written)))
            );
            let steps = memory.steps(&StepQuery::new(user, id)).unwrap();
            assert_eq!(
                Vec::from_iter(steps.iter().map(|it| &*it.id)),
                Vec::from_iter(self.steps.iter().filter(is_here).map(|it| it.id))
            );
        }
    }
}

#[test]
fn two_handles_agree_with_a_plain_model() {
    let (scratch, mut rng, mut model) =
        (Scratch::new(), fastrand::Rng::with_seed(4), Model::default());
    let handles = [scratch.keywords(), scratch.keywords()];
    for written in 0..600 {
        let [user, conversation, id, reader] =
            [&USERS[..], &CONVERSATIONS, &IDS, &USERS].map(|names| names[rng.usize(..names.len())]);
        let line = Line { user, conversation, id, written };
        model.play(&handles[rng.usize(..2)], rng.u8(..18), line);
        if rng.bool() {
            model.compare(&handles[rng.usize(..2)], reader);
        }
    }
}

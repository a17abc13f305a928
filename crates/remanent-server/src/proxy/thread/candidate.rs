//! Scores how well a stored conversation matches a prompt.

use std::collections::HashSet;

use remanent::internal::BLANK;
use remanent::{HistoryQuery, Memory, Message, MessageId, Role, Time};
use remanent_api::Result;

use super::Prompt;
use crate::proxy::turn::{Fingerprint, Turn};

/// How many of the prompt's earlier turns are compared.
const MAX_COMPARED_TURNS: usize = 64;
/// How many more messages than the prompt a conversation may have, as after editing an early turn.
const MAX_EXTRA_MESSAGES: usize = 200;
/// An identical turn within this time is a retry. Later, it is a new message.
const RETRY_WINDOW_MICROS: i64 = 60 * 60 * 1_000_000;
/// This many shared turns, or one shared turn this long, are unlikely to be a coincidence.
const MIN_MATCHING_TURNS: usize = 4;
const MIN_MATCHING_BYTES: usize = 32;

pub(super) struct Candidate<'a> {
    pub conversation: String,
    prompt: Prompt<'a>,
    /// The conversation's latest messages, oldest first.
    stored: Vec<(Fingerprint, Message)>,
    /// Matching turns in order, as (index in `prompt.earlier`, index in `stored`).
    pairs: Vec<(usize, usize)>,
}

impl<'a> Candidate<'a> {
    pub fn read(
        memory: &Memory,
        user: &str,
        conversation: &str,
        prompt: Prompt<'a>,
    ) -> Result<Self> {
        let latest =
            HistoryQuery::new(user, conversation).last(prompt.earlier.len() + MAX_EXTRA_MESSAGES);
        let stored =
            memory.history(&latest)?.into_iter().map(|it| (Fingerprint::of_stored(&it), it));
        let stored: Vec<_> = stored.collect();
        let pairs = align(prompt.earlier, &stored);
        Ok(Self { conversation: conversation.into(), prompt, stored, pairs })
    }

    pub fn last_known_turn(&self) -> Option<usize> {
        self.pairs.last().map(|&(turn, _)| turn)
    }

    /// Returns true if the overlap with the prompt is more than unrelated threads would have.
    pub fn is_likely_match(&self) -> bool {
        let mut asked = self.prompt.earlier.iter().filter(|turn| turn.role == Role::User);
        let shared = self.shared().filter(|turn| turn.role == Role::User);
        let shared: Vec<_> = shared.map(|turn| turn.text.len()).collect();
        if let Some(&longest) = shared.iter().max() {
            return self.pairs.len() > 1 || longest >= MIN_MATCHING_BYTES || asked.count() == 1;
        }
        // Some apps wrap the latest user message in a template, and send it unwrapped later.
        let was_asked = |turn: &Turn| {
            let mut said = self.stored.iter().filter(|(_, it)| it.role == Role::User);
            said.any(|(_, it)| it.text.contains(turn.text.trim()) || it.text.contains(BLANK))
        };
        !self.pairs.is_empty() && asked.next_back().is_none_or(was_asked)
    }

    /// Returns true if the prompt's last few earlier turns all match, so that the search can stop.
    pub fn is_certain_match(&self) -> bool {
        let count = self.prompt.earlier.len();
        let mut last = count.saturating_sub(MIN_MATCHING_TURNS)..count;
        last.all(|wanted| self.pairs.iter().any(|&(turn, _)| turn == wanted))
    }

    /// Returns a sort key. User turns outweigh assistant turns, and a later turn outweighs all
    /// earlier ones.
    pub fn rank(&self) -> impl Ord {
        let first = self.prompt.earlier.len().saturating_sub(MAX_COMPARED_TURNS);
        let bits = |is_counted: fn(Role) -> bool| -> u64 {
            let turns = self.pairs.iter().map(|&(turn, _)| turn);
            let turns = turns.filter(|&turn| is_counted(self.prompt.earlier[turn].role));
            turns.map(|turn| 1 << (turn - first)).sum()
        };
        let latest = self.stored.last().map(|(_, message)| message.time.unix_micros());
        (bits(|role| role == Role::User), bits(|_| true), !self.has_diverged(), latest)
    }

    /// Returns true if only the opening matches the prompt, and the second user turn differs.
    pub fn has_diverged(&self) -> bool {
        let (shared, rest) = self.stored.split_at(self.stored.len() - self.rest().len());
        let asked =
            |part: &[(_, Message)]| part.iter().filter(|it| it.1.role == Role::User).count();
        asked(shared) <= 1 && asked(rest) > 0 && self.repeated().is_none()
    }

    /// Returns true if the prompt is a retry, and all stored user messages are among `turns`.
    pub fn is_earlier_attempt(&self, turns: &[&Turn]) -> bool {
        let mut asked = self.stored.iter().filter(|(_, message)| message.role == Role::User);
        self.repeated().is_some()
            && asked
                .all(|(fingerprint, _)| turns.iter().any(|turn| turn.fingerprint == *fingerprint))
    }

    /// Returns the prompt's last turn, if an earlier attempt stored it.
    pub fn repeated(&self) -> Option<&Message> {
        self.position_of_repeat().map(|position| &self.rest()[position].1)
    }

    /// Returns the replies to the earlier attempt, which the user is regenerating.
    pub fn earlier_replies(&self) -> impl Iterator<Item = MessageId> {
        let after = self.position_of_repeat().map_or(&[][..], |it| &self.rest()[it + 1..]);
        after.iter().take_while(|it| it.1.role != Role::User).map(|(_, message)| id_of(message))
    }

    pub fn among(&self, shown: &HashSet<Fingerprint>) -> impl Iterator<Item = MessageId> {
        self.stored.iter().filter(|it| shown.contains(&it.0)).map(|(_, message)| id_of(message))
    }

    fn position_of_repeat(&self) -> Option<usize> {
        let since = Time::now().unix_micros() - RETRY_WINDOW_MICROS;
        self.rest().iter().rposition(|(fingerprint, message)| {
            *fingerprint == self.prompt.last.fingerprint
                && (self.pairs.len() >= MIN_MATCHING_TURNS || message.time.unix_micros() >= since)
        })
    }

    fn shared(&self) -> impl Iterator<Item = &Turn> {
        self.pairs.iter().map(|&(turn, _)| &self.prompt.earlier[turn])
    }

    /// Returns the messages after the last matching turn or, if none matches, the last exchange.
    fn rest(&self) -> &[(Fingerprint, Message)] {
        let last_asked = || self.stored.iter().rposition(|it| it.1.role == Role::User);
        let start = self.pairs.last().map(|&(_, stored)| stored + 1).or_else(last_asked);
        &self.stored[start.unwrap_or(0)..]
    }
}

fn id_of(message: &Message) -> MessageId {
    MessageId::new(&message.conversation, &message.id)
}

/// Returns the longest common subsequence. Either side may lack turns: apps trim their history, and
/// the store keeps turns that were edited or regenerated.
fn align(turns: &[Turn], stored: &[(Fingerprint, Message)]) -> Vec<(usize, usize)> {
    let first = turns.len().saturating_sub(MAX_COMPARED_TURNS);
    let is_same = |row: usize, column: usize| turns[first + row].fingerprint == stored[column].0;
    let (mut row, mut column) = (turns.len() - first, stored.len());
    let mut longest = vec![vec![0_u8; column + 1]; row + 1];
    for row in 0..row {
        for column in 0..column {
            longest[row + 1][column + 1] = match is_same(row, column) {
                true => longest[row][column] + 1,
                false => longest[row][column + 1].max(longest[row + 1][column]),
            };
        }
    }
    let mut pairs = Vec::new();
    while longest[row][column] > 0 {
        if is_same(row - 1, column - 1) {
            (row, column) = (row - 1, column - 1);
            pairs.push((first + row, column));
        } else if longest[row - 1][column] == longest[row][column] {
            row -= 1;
        } else {
            column -= 1;
        }
    }
    pairs.reverse();
    // If the same reply occurs several times, match the one nearest after its question.
    for index in 1..pairs.len() {
        let (start, (turn, latest)) = (pairs[index - 1].1 + 1, pairs[index]);
        if turns[turn].role == Role::Assistant {
            let nearest = (start..latest).find(|&it| stored[it].0 == turns[turn].fingerprint);
            pairs[index].1 = nearest.unwrap_or(latest);
        }
    }
    pairs
}

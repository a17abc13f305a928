//! Finds the conversation that a prompt continues, and which of its turns are new.
//!
//! Matching uses only the stored messages. So all servers agree, also after a restart, and there is
//! no separate thread record that `forget` could miss.

mod candidate;

use std::collections::HashSet;

use remanent::{HitKind, Memory, MessageId, MessageQuery, Query, Role};
use remanent_api::Result;

use self::candidate::Candidate;
use super::random_id;
use super::turn::{Fingerprint, Turn};

/// How many of the user's latest messages are scanned before falling back to recall.
const LATEST: usize = 100;
/// How many of the prompt's last turns are looked up, and how many conversations each may add.
const LOOKUP_TURNS: usize = 8;
const CANDIDATES_PER_TURN: usize = 3;
const MAX_CANDIDATES: usize = 8;
const QUERY_BYTES_PER_TURN: usize = 500;

/// The conversation that a prompt belongs to.
pub(super) struct Thread<'a> {
    pub conversation: String,
    /// The turns that are not stored yet.
    pub new: Vec<&'a Turn>,
    /// The id of the last turn, if an earlier attempt stored it.
    pub repeats: Option<String>,
    /// Messages to exclude from recall: those in the prompt, and replies to an earlier attempt.
    pub excluded: Vec<MessageId>,
}

/// A prompt's turns.
#[derive(Clone, Copy)]
pub(super) struct Prompt<'a> {
    pub earlier: &'a [Turn],
    pub last: &'a Turn,
}

impl<'a> Thread<'a> {
    pub fn find(
        memory: &Memory,
        user: &str,
        named: Option<&str>,
        prompt: Prompt<'a>,
    ) -> Result<Self> {
        let candidates = match named {
            Some(conversation) => vec![Candidate::read(memory, user, conversation, prompt)?],
            None => candidates(memory, user, prompt)?,
        };
        let best = candidates.iter().filter(|it| named.is_some() || it.is_likely_match());
        let best = best.max_by_key(|candidate| candidate.rank());
        // Skip unknown turns before the last reply: they may be few-shot examples, or forgotten.
        let answered = prompt.earlier.iter().rposition(|turn| turn.role == Role::Assistant);
        let known = answered.max(best.and_then(Candidate::last_known_turn));
        let mut new: Vec<_> = prompt.earlier[known.map_or(0, |it| it + 1)..].iter().collect();
        new.push(prompt.last);

        let chosen = best.filter(|best| named.is_some() || !best.has_diverged());
        let chosen = chosen.or_else(|| candidates.iter().find(|it| it.is_earlier_attempt(&new)));
        let repeated = chosen.and_then(Candidate::repeated);
        if repeated.is_some() {
            new.pop();
        }
        let shown = prompt.fingerprints();
        let mut excluded: Vec<_> = candidates.iter().flat_map(|it| it.among(&shown)).collect();
        excluded.extend(chosen.into_iter().flat_map(Candidate::earlier_replies));
        let fresh = || format!("chat-{}", &random_id()[..16]);
        Ok(Self {
            conversation: chosen.map_or_else(fresh, |chosen| chosen.conversation.clone()),
            new,
            repeats: repeated.map(|message| message.id.clone()),
            excluded,
        })
    }
}

impl Prompt<'_> {
    pub fn fingerprints(self) -> HashSet<Fingerprint> {
        self.earlier.iter().chain([self.last]).map(|turn| turn.fingerprint).collect()
    }
}

/// Returns the conversations that share a turn with the prompt.
fn candidates<'a>(memory: &Memory, user: &str, prompt: Prompt<'a>) -> Result<Vec<Candidate<'a>>> {
    let page_size = memory.limits().page_size;
    let latest = memory
        .messages(&MessageQuery::new(user).newest_first(true).limit(LATEST.min(page_size)))?;
    let latest = latest.items.into_iter().map(|it| (Fingerprint::of_stored(&it), it.conversation));
    let mut found = Vec::new();
    add_candidates(memory, user, prompt, &latest.collect::<Vec<_>>(), &mut found)?;
    if found.iter().any(Candidate::is_certain_match) {
        return Ok(found);
    }
    // Fall back to recall, for an old thread that is resumed.
    let last_of = |role| prompt.earlier.iter().rfind(|turn| turn.role == role);
    let texts = [Role::User, Role::Assistant].into_iter().filter_map(last_of).map(|it| &it.text);
    let most = QUERY_BYTES_PER_TURN.min(memory.limits().query_bytes.saturating_sub(1) / 2);
    let text = texts.map(|text| &text[..text.floor_char_boundary(most)]).collect::<Vec<_>>();
    let query = Query::new(user, text.join("\n")).kind(HitKind::Message).max_tokens(0);
    if !query.text.trim().is_empty() {
        let hits = memory.recall(&query.limit(page_size.min(20)))?.hits.into_iter();
        let hits = hits
            .filter_map(|it| Some((Fingerprint::of(it.role?, &it.text, &[]), it.conversation?)));
        add_candidates(memory, user, prompt, &hits.collect::<Vec<_>>(), &mut found)?;
    }
    Ok(found)
}

/// Adds to `found` each conversation in `seen` that has one of the prompt's last turns.
fn add_candidates<'a>(
    memory: &Memory,
    user: &str,
    prompt: Prompt<'a>,
    seen: &[(Fingerprint, String)],
    found: &mut Vec<Candidate<'a>>,
) -> Result<()> {
    let most = found.len() + MAX_CANDIDATES;
    let mut lookups: Vec<_> =
        prompt.earlier.iter().chain([prompt.last]).rev().take(LOOKUP_TURNS).collect();
    // Try user turns first, because many threads may share a generic reply.
    lookups.sort_by_key(|turn| turn.role != Role::User);
    for lookup in lookups {
        let places = seen.iter().filter(|(fingerprint, _)| *fingerprint == lookup.fingerprint);
        for (_, conversation) in places.take(CANDIDATES_PER_TURN) {
            if found.len() < most && found.iter().all(|it| it.conversation != *conversation) {
                found.push(Candidate::read(memory, user, conversation, prompt)?);
            }
        }
    }
    Ok(())
}

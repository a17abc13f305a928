//! Random writes and erasures, compared with a plain map.

use std::collections::BTreeMap;

use fastrand::Rng;
use remanent::{Forget, Memory, MessageQuery, NewMessage, Query, Time};

use crate::support::*;

const USERS: [&str; 2] = ["ana", "anabel"];
const CONVERSATIONS: [&str; 3] = ["a", "ab", "b"];
const IDS: [&str; 4] = ["1", "2", "b1", "3"];
const WORDS: [&str; 5] = ["otter", "basalt", "flute", "meadow", "copper"];

/// (user, conversation, id) → (time, arrival, text).
type Plain = BTreeMap<[&'static str; 3], (i64, usize, &'static str)>;

fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.usize(..choices.len())]
}

fn identity(rng: &mut Rng) -> [&'static str; 3] {
    [pick(rng, &USERS), pick(rng, &CONVERSATIONS), pick(rng, &IDS)]
}

fn add(rng: &mut Rng, memory: &Memory, plain: &mut Plain, arrivals: &mut usize) {
    let mut batch = Vec::new();
    for _ in 0..rng.usize(1..5) {
        let (key @ [user, conversation, id], text) = (identity(rng), pick(rng, &WORDS));
        let mut message = NewMessage::new(user, text).conversation(conversation).id(id);
        let earlier = plain.get(&key).copied();
        let said = match earlier {
            Some((said, ..)) if rng.bool() => said,
            _ => message
                .time
                .insert(Time::from_unix_micros(rng.i64(-2..2), 0).unwrap())
                .unix_micros(),
        };
        *arrivals += 1;
        plain.insert(key, (said, earlier.map_or(*arrivals, |(_, arrival, _)| arrival), text));
        batch.push(message);
    }
    memory.add(batch).unwrap();
}

fn forget(rng: &mut Rng, memory: &Memory, plain: &mut Plain) {
    let target @ [user, conversation, id] = identity(rng);
    let (what, depth) = match rng.u8(..8) {
        0 => (Forget::All, 1),
        1 | 2 => (Forget::Conversation(conversation), 2),
        _ => (Forget::Message { conversation, id }, 3),
    };
    let expected = plain.extract_if(.., |key, _| key[..depth] == target[..depth]).count();
    assert_eq!(memory.forget(user, what).unwrap().messages, expected as u64);
}

fn compare(rng: &mut Rng, memory: &Memory, plain: &Plain) {
    let ([user, conversation, _], word) = (identity(rng), pick(rng, &WORDS));
    let mut own: Vec<_> = plain.iter().filter(|(key, _)| key[0] == user).collect();
    own.sort_by_key(|&(_, value)| value);

    for only in [None, Some(conversation)] {
        let mut listing = MessageQuery::new(user).limit(rng.usize(1..6));
        listing.conversation = only.map(Into::into);
        let stored = listed(memory, listing);
        let stored =
            stored.iter().map(|m| (&*m.conversation, &*m.id, m.time.unix_micros(), &*m.text));
        let wanted = own.iter().filter(|(key, _)| only.is_none_or(|only| key[1] == only));
        let wanted = wanted.map(|(key, (said, _, text))| (key[1], key[2], *said, *text));
        assert_eq!(stored.collect::<Vec<_>>(), wanted.collect::<Vec<_>>());
    }

    // A match brings its neighbours along, so other hits need only exist.
    let hits = memory.recall(&Query::new(user, word).limit(100)).unwrap().hits;
    let is_hit = |key: &[&str; 3]| {
        hits.iter().any(|hit| hit.conversation.as_deref() == Some(key[1]) && hit.id == key[2])
    };
    assert_eq!(own.iter().filter(|(key, _)| is_hit(key)).count(), hits.len());
    assert!(own.iter().all(|(key, (.., text))| *text != word || is_hit(key)));
    assert_eq!(hits.is_empty(), own.iter().all(|(_, (.., text))| *text != word));
}

#[test]
fn two_handles_agree_with_a_map() {
    for seed in 0..3 {
        let (mut rng, store) = (Rng::with_seed(seed), Scratch::new());
        let handles = [store.keywords(), store.keywords()];
        let (mut plain, mut arrivals) = (Plain::new(), 0);
        for step in 0..150 {
            println!("seed {seed}, step {step}");
            let [writer, reader] = [rng.usize(..2), rng.usize(..2)].map(|at| &handles[at]);
            match rng.u8(..5) {
                0 => forget(&mut rng, writer, &mut plain),
                _ => add(&mut rng, writer, &mut plain, &mut arrivals),
            }
            compare(&mut rng, reader, &plain);
        }
    }
}

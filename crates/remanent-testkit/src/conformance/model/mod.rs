//! Seeded random operations, given to both the store and a plain in-memory model.

mod reference;

use std::time::Duration;

use fastrand::Rng;
use remanent_store::{
    Batch, Collection, Condition, Head, KeyRange, Lease, Order, Partition, Store,
};

use self::reference::{ReferencePartition, ReferenceStore};
use super::Open;
use super::support::*;

const COLLECTIONS: [Collection; 5] = [PLAIN, LOGGED, LOGGED_TOO, QUEUE, QUEUE_TOO];

/// Every answer is the model's, from whichever of two handles it is asked.
pub fn agrees_with_a_model(open: Open) {
    agrees_with_a_model_from(open, 2024, 4000);
}

/// The same check, with another seed or for longer.
pub fn agrees_with_a_model_from(open: Open, seed: u64, steps: usize) {
    let handles = [open(), open()];
    let partitions = [
        kim(),
        kimber(),
        Partition::tenant("acme"),
        Partition::user("acme:kim", ""),
        Partition::root(),
    ];
    let mut random = Rng::with_seed(seed);
    let mut model = ReferenceStore::new();
    let mut past_heads = vec![Head::default()];

    for step in 0..steps {
        let at = format!("seed {seed}, step {step}");
        let store = &*handles[random.usize(..2)];
        let name = &pick(&mut random, &partitions);
        let state = model.entry(name.clone()).or_default();
        match random.u8(..100) {
            0..35 => {
                let batch = any_batch(&mut random, name, state);
                let outcome = store.commit(batch.clone());
                assert_eq!(applied(outcome.clone()), state.admits(&batch), "{at}: {batch:?}");
                if let Ok(head) = outcome {
                    state.apply(&batch, head.epoch);
                    assert_eq!(head, state.head, "{at}");
                    past_heads.push(head);
                }
            }
            35 => {
                store.erase(name).unwrap();
                *state = ReferencePartition::default();
            }
            36..42 => {
                let lease = any_lease(&mut random);
                let taken = store.acquire(name, lease, Duration::from_secs(3600)).unwrap();
                assert_eq!(taken, state.acquire(lease), "{at}");
            }
            42..46 => {
                let lease = any_lease(&mut random);
                store.release(name, lease).unwrap();
                state.release(lease);
            }
            46..60 => {
                let since = pick(&mut random, &past_heads[past_heads.len().saturating_sub(20)..]);
                assert_eq!(store.changes(name, since).unwrap(), state.changes(since), "{at}");
                assert_eq!(store.head(name).unwrap(), state.head, "{at}");
            }
            60..90 => compare_records(&mut random, store, name, state, &at),
            _ => compare_lists(store, &model, &at),
        }
    }
}

fn compare_records(
    random: &mut Rng,
    store: &dyn Store,
    name: &Partition,
    state: &ReferencePartition,
    at: &str,
) {
    let of = pick(random, &COLLECTIONS);
    assert_eq!(store.count(name, of).unwrap(), state.all(of).len() as u64, "{at}");

    let keys = [any_key(random, of), any_key(random, of), any_key(random, of)];
    let found = store.get(name, of, &keys.each_ref().map(Vec::as_slice)).unwrap();
    assert_eq!(found, keys.map(|key| state.get(of, &key)), "{at}");

    let start = if random.bool() { any_key(random, of) } else { Vec::new() };
    let range = KeyRange { start, end: random.bool().then(|| any_key(random, of)) };
    let order = pick(random, &[Order::Ascending, Order::Descending]);
    let limit = pick(random, &[0, 1, 3, usize::MAX, usize::MAX]);
    let found = store.scan(name, of, &range, order, limit).unwrap();
    assert_eq!(found, state.scan(of, &range, order, limit), "{at}: {range:?}, {order:?}, {limit}");
}

fn compare_lists(store: &dyn Store, model: &ReferenceStore, at: &str) {
    let those = |that: &dyn Fn(&ReferencePartition) -> bool| -> Vec<Partition> {
        model.iter().filter(|(_, state)| that(state)).map(|(name, _)| name.clone()).collect()
    };
    assert_eq!(
        store.partitions(None, usize::MAX).unwrap(),
        those(&ReferencePartition::exists),
        "{at}"
    );
    for queue in [QUEUE, QUEUE_TOO] {
        let waiting = those(&|state| !state.all(queue).is_empty());
        assert_eq!(sorted_backlog(store, queue), waiting, "{at}");
    }
}

fn any_batch(random: &mut Rng, name: &Partition, state: &ReferencePartition) -> Batch {
    let mut batch = Batch::new(name.clone());
    batch.erases = random.u8(..50) == 0;
    batch.conditions = (0..random.u8(..3)).map(|_| any_condition(random, state)).collect();
    for _ in 0..random.u8(..8) {
        let collection = pick(random, &COLLECTIONS);
        let key = any_key(random, collection);
        if random.u8(..5) < 2 {
            batch.delete(collection, key);
        } else {
            batch.put(collection, key, vec![random.u8(..); pick(random, &[0, 1, 30, 9000])]);
        }
    }
    batch
}

/// A condition that usually holds, and otherwise only just fails.
fn any_condition(random: &mut Rng, state: &ReferencePartition) -> Condition {
    let error = u64::from(random.u8(..5) == 0);
    match random.u8(..6) {
        0 => Condition::Epoch(state.head.epoch ^ error),
        1 => Condition::Version(state.head.version ^ error),
        2 => Condition::Lease(any_lease(random)),
        _ => {
            let collection = pick(random, &COLLECTIONS);
            let key = any_key(random, collection);
            let version = match state.get(collection, &key) {
                Some(record) => Some(record.version ^ error).filter(|_| random.u8(..10) > 0),
                None => (error == 1).then_some(state.head.version),
            };
            Condition::Record { collection, key, version }
        }
    }
}

/// Chosen from so few that writes often meet, and that a queue often empties.
fn any_key(random: &mut Rng, collection: Collection) -> Vec<u8> {
    let longest = if collection == QUEUE { 1 } else { 3 };
    (0..random.u8(1..=longest)).map(|_| pick(random, &[0, b'a', 0xff])).collect()
}

fn any_lease(random: &mut Rng) -> Lease {
    Lease { name: pick(random, &["embed", "reflect"]), holder: random.u64(..2) }
}

fn pick<T: Clone>(random: &mut Rng, from: &[T]) -> T {
    from[random.usize(..from.len())].clone()
}

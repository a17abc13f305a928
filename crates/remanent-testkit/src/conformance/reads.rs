//! Getting, scanning and counting records.

use remanent_store::Order::{Ascending, Descending};
use remanent_store::{Collection, Head, KeyRange, Tracking};

use super::Open;
use super::support::*;

/// Missing and repeated keys keep their places, and reading creates nothing.
pub fn get_answers_in_the_order_asked(open: Open) {
    let (store, other) = (&*open(), &*open());
    assert_eq!(other.get(&kim(), PLAIN, &[b"a", b"b"]).unwrap(), [None, None]);
    assert_eq!(scan_all(other, &kim(), PLAIN), []);
    assert_eq!(other.count(&kim(), PLAIN).unwrap(), 0);
    assert_eq!(other.head(&kim()).unwrap(), Head::default());

    put(store, &kim(), PLAIN, ["a", "b"]);
    let (a, b) = (Some(record("a", "a", 1)), Some(record("b", "b", 1)));
    let found = other.get(&kim(), PLAIN, &[b"b", b"c", b"a", b"", b"b"]).unwrap();
    assert_eq!(found, [b.clone(), None, a, None, b]);
    assert_eq!(other.get(&kim(), PLAIN, &[]).unwrap(), []);
}

/// Order is not affected by collation, number parsing or NUL bytes.
pub fn keys_are_ordered_by_bytes(open: Open) {
    let store = &*open();
    let texts =
        ["a", "B", "a\0", "a\0b", "ab", "a ", "10", "9", "-", "+", "[", "(a", "%", "é", "猫"];
    let binary: [&[u8]; 6] = [&[0], &[0, 0], &[0x7f], &[0x80], &[0xff], &[0xff; 2048]];
    let mut all: Vec<&[u8]> = texts.map(str::as_bytes).into_iter().chain(binary).collect();
    put(store, &kim(), PLAIN, &all);

    let scan = |order| keys(store.scan(&kim(), PLAIN, &KeyRange::default(), order, 99).unwrap());
    all.sort();
    assert_eq!(scan(Ascending), all);
    all.reverse();
    assert_eq!(scan(Descending), all);
}

/// The start is in and the end is out, in both directions. An inverted range is empty.
pub fn ranges_are_half_open(open: Open) {
    let store = &*open();
    let all: [&[u8]; 7] = [b"a", b"b", b"b\0", b"b\xff", b"c", b"\xff", b"\xff\xff"];
    put(store, &kim(), PLAIN, all);

    let between = |start: &str, end: &str| KeyRange { start: start.into(), end: Some(end.into()) };
    for (range, expected) in [
        (between("b", "c"), &all[1..4]),
        (between("", "b"), &all[..1]),
        (between("aa", "bb"), &all[1..3]),
        (between("b", "b"), &[]),
        (between("c", "a"), &[]),
        (between("", ""), &[]),
        (KeyRange { start: "c".into(), end: None }, &all[4..]),
        (KeyRange::prefix(b""), &all),
        (KeyRange::prefix(b"b"), &all[1..4]),
        (KeyRange::prefix(b"b\xff"), &all[3..4]),
        (KeyRange::prefix(b"\xff"), &all[5..]),
        (KeyRange::prefix(b"b").after(b"b"), &all[2..4]),
    ] {
        let scan = |order| keys(store.scan(&kim(), PLAIN, &range, order, usize::MAX).unwrap());
        assert_eq!(scan(Ascending), expected, "{range:?}");
        assert!(scan(Descending).iter().rev().eq(expected), "{range:?}, descending");
    }
}

/// A limit counts from the end at which the scan starts, and pages neither overlap nor skip.
pub fn limits_and_pages(open: Open) {
    let store = &*open();
    let all: Vec<Vec<u8>> = (1..=25).map(|length| vec![0; length]).collect();
    put(store, &kim(), PLAIN, &all);
    let scan = |range: &KeyRange, order, limit| {
        keys(store.scan(&kim(), PLAIN, range, order, limit).unwrap())
    };

    let mut range = KeyRange::default();
    for limit in [0, 1, 24, 25, 26, u32::MAX as usize, usize::MAX] {
        assert!(scan(&range, Ascending, limit).iter().eq(all.iter().take(limit)), "{limit}");
        assert!(scan(&range, Descending, limit).iter().eq(all.iter().rev().take(limit)), "{limit}");
    }
    for page in all.chunks(7) {
        assert_eq!(scan(&range, Ascending, 7), page);
        range = range.after(&page[page.len() - 1]);
    }
    assert!(scan(&range, Ascending, 7).is_empty());
}

/// Values of 0 to 16 MiB of arbitrary bytes round-trip, as they grow and shrink in place.
pub fn values_come_back_exactly(open: Open) {
    let (store, other) = (&*open(), &*open());
    let mut random = fastrand::Rng::with_seed(1);
    for size in [0, 1, 4096, 16 << 20, 100_000, 0] {
        let mut value = vec![0; size];
        random.fill(&mut value);
        commit(store, &kim(), |batch| batch.put(PLAIN, "key", value.clone())).unwrap();
        assert!(get(other, &kim(), PLAIN, "key").unwrap().value == value, "get, {size} bytes");
        assert!(scan_all(other, &kim(), PLAIN)[0].value == value, "scan, {size} bytes");
    }
}

/// Collections stay separate even when one's name and key, concatenated, equal another's.
pub fn collections_are_separate(open: Open) {
    let store = &*open();
    let [short, long] = ["a", "a_b"].map(|name| Collection { name, tracking: Tracking::None });
    put(store, &kim(), short, ["_bc", "same", "third"]);
    put(store, &kim(), long, ["c", "same"]);
    commit(store, &kim(), |batch| batch.delete(short, "same")).unwrap();

    assert_eq!(
        scan_all(store, &kim(), short),
        [record("_bc", "_bc", 1), record("third", "third", 1)]
    );
    assert_eq!(scan_all(store, &kim(), long), [record("c", "c", 2), record("same", "same", 2)]);
    assert_eq!([short, long, PLAIN].map(|of| store.count(&kim(), of).unwrap()), [2, 2, 0]);
}

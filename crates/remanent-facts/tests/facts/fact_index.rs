//! The index of one subject's facts.

use remanent_facts::{FactIndex, Reader};

#[test]
fn an_old_fact_is_found_among_many_without_visiting_them() {
    let reader = Reader::new(None);
    let read = |text: &str| reader.parse(text, "Ana", None);
    let mut known = FactIndex::default();
    known.insert(0, read("I live in Graz."));
    for id in 1..5000 {
        known.insert(id, read(&format!("I collect series {id} stamps.")));
    }
    assert!(known.candidates(&read("I moved to Linz.")).contains(&0));
    let candidates = known.candidates(&read("I collect series 7 stamps."));
    assert!(candidates.contains(&7) && candidates.len() < 200);
}

#[test]
fn a_removed_or_rewritten_fact_is_not_found() {
    let reader = Reader::new(None);
    let [home, hobby] = ["I live in Graz.", "I like rowing."].map(|t| reader.parse(t, "Ana", None));
    let mut known = FactIndex::default();
    known.insert(1, home.clone());
    known.insert(1, hobby.clone());
    assert!(known.candidates(&home).is_empty());
    assert_eq!(known.candidates(&hobby), [1]);

    let before = known.bytes();
    known.remove(1);
    assert!(known.get(1).is_none() && known.candidates(&hobby).is_empty());
    assert!(known.bytes() < before);
}

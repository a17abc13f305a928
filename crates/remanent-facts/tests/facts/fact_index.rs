//! The index of one subject's facts.

use std::sync::Arc;

use remanent_facts::{FactIndex, ParsedFact};

fn read(text: &str) -> Arc<ParsedFact> {
    ParsedFact::new(text, "Ana", None).into()
}

#[test]
fn an_old_fact_is_found_among_many_without_visiting_them() {
    let mut index = FactIndex::default();
    index.insert(0, read("I live in Graz."));
    for id in 1..5000 {
        index.insert(id, read(&format!("I collect series {id} stamps.")));
    }
    assert!(index.candidates(&read("I moved to Linz.")).contains(&0));
    let candidates = index.candidates(&read("I collect series 7 stamps."));
    assert!(candidates.contains(&7) && candidates.len() < 200);
}

#[test]
fn a_removed_or_rewritten_fact_is_not_found() {
    let [home, hobby] = ["I live in Graz.", "I like rowing."].map(read);
    let mut index = FactIndex::default();
    index.insert(1, home.clone());
    index.insert(1, hobby.clone());
    assert!(index.candidates(&home).is_empty());
    assert_eq!(index.candidates(&hobby), [1]);

    let before = index.bytes();
    index.remove(1);
    assert!(index.get(1).is_none() && index.candidates(&hobby).is_empty());
    assert!(index.bytes() < before);
}

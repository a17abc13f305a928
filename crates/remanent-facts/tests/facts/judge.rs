//! The fitted judge, and the short messages that are kept whole.

use remanent_facts::{FactIndex, Reader, Relation};

use crate::support::texts;

/// Which of `earlier` the judge picks with no model, for someone with `count` facts.
fn judge(earlier: &[&str], later: &str, count: usize) -> Option<(usize, Relation)> {
    let reader = Reader::new(None);
    let read = |text: &str| reader.parse(text, "Ana", None);
    let earlier: Vec<_> = earlier.iter().map(|text| read(text)).collect();
    reader.judge(earlier.iter().enumerate(), &read(later), count)
}

#[test]
fn an_announced_change_replaces_the_one_fact_that_it_is_about() {
    let english = ["I keep ferrets.", "our choir rehearses in the chapel"];
    let later = "choir has moved from the chapel to the town hall now";
    assert_eq!(judge(&english, later, 2), Some((1, Relation::Replaces)));
    let chinese = ["合唱团在礼堂排练", "我养了两只雪貂"];
    assert_eq!(judge(&chinese, "合唱团现在改到体育馆排练了", 2), Some((0, Relation::Replaces)));
}

#[test]
fn a_change_to_something_else_or_to_someone_else_replaces_nothing() {
    let earlier = ["I sing in a choir."];
    for later in ["I finally sold the caravan.", "My cousin has quit the choir."] {
        assert_eq!(judge(&earlier, later, 1), None, "{later}");
    }
}

#[test]
fn the_threshold_rises_with_the_number_of_facts() {
    let (earlier, later) = (["合唱团在礼堂排练"], "合唱团现在改到体育馆排练了");
    assert!(judge(&earlier, later, 1).is_some());
    assert_eq!(judge(&earlier, later, 100_000), None);
}

#[test]
fn another_number_name_or_polarity_is_never_merged() {
    let earlier = ["I keep 3 hives in Sligo."];
    assert_eq!(judge(&earlier, "In Sligo I still keep 3 hives.", 1), Some((0, Relation::Same)));
    for later in
        ["I keep 4 hives in Sligo.", "I keep 3 hives in Mayo.", "I keep no hives in Sligo."]
    {
        assert_ne!(judge(&earlier, later, 1), Some((0, Relation::Same)), "{later}");
    }
}

#[test]
fn the_judge_sees_only_a_few_of_many_facts() {
    let reader = Reader::new(None);
    let mut index = FactIndex::default();
    for id in 0..2000 {
        index.insert(id, reader.parse(&format!("I collect series {id} stamps."), "Ana", None));
    }
    let neighbours = index.neighbours(&reader.parse("I gave up rowing.", "Ana", None));
    assert!(neighbours.contains(&1999) && neighbours.len() < 100);
}

#[test]
fn a_terse_fact_is_kept_and_terse_chatter_is_not() {
    let reader = Reader::new(None);
    for fact in ["tractor runs on biodiesel these days", "车位换到地下二层了"] {
        assert_eq!(texts(&reader, fact), [fact]);
    }
    for chatter in ["shorten the second verse", "ferry times to oslo", "再换个标题"] {
        assert_eq!(texts(&reader, chatter), [""; 0], "{chatter}");
    }
}

#[test]
fn the_halves_of_one_change_stay_together_and_two_changes_do_not() {
    let reader = Reader::new(None);
    let change = "I quit the choir and I sing in a band now.";
    assert_eq!(texts(&reader, change), [change]);
    assert_eq!(texts(&reader, "I sold my van and I live in Graz now.").len(), 2);
    assert_eq!(texts(&reader, "I keep geese as well."), ["I keep geese as well."]);
}

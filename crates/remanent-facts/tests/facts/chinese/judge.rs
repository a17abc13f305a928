//! The fitted judge, and the short messages that are kept whole.

use remanent_facts::{FactIndex, Relation};

use super::{facts, parse};

/// Which of `earlier` the judge picks, for someone with `count` facts.
fn judge(earlier: &[&str], later: &str, count: usize) -> Option<(usize, Relation)> {
    let earlier: Vec<_> = earlier.iter().map(|text| parse(text)).collect();
    remanent_facts::judge(earlier.iter().enumerate(), &parse(later), count)
}

#[test]
fn an_announced_change_replaces_the_one_fact_that_it_is_about() {
    let earlier = ["合唱团在礼堂排练", "我养了两只雪貂"];
    assert_eq!(judge(&earlier, "合唱团现在改到体育馆排练了", 2), Some((0, Relation::Replaces)));
    assert_eq!(judge(&earlier, "我终于把房车卖了", 2), None);
}

#[test]
fn the_threshold_rises_with_the_number_of_facts() {
    let (earlier, later) = (["合唱团在礼堂排练"], "合唱团现在改到体育馆排练了");
    assert!(judge(&earlier, later, 1).is_some());
    assert_eq!(judge(&earlier, later, 100_000), None);
}

#[test]
fn the_judge_sees_only_a_few_of_many_facts() {
    let mut index = FactIndex::default();
    for id in 0..2000 {
        index.insert(id, parse(&format!("我收藏了第{id}套邮票")).into());
    }
    let neighbours = index.neighbours(&parse("我戒烟了"));
    assert!(neighbours.contains(&1999) && neighbours.len() < 100);
}

#[test]
fn a_terse_fact_is_kept_and_terse_chatter_is_not() {
    assert_eq!(facts("车位换到地下二层了"), ["车位换到地下二层了"]);
    assert_eq!(facts("再换个标题"), [""; 0]);
}

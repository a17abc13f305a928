use remanent_facts::Relation;

use super::{facts, relation};
use crate::support::assert_pairs_score;

fn assert_all(expected: Relation, pairs: &[(&str, &str)]) {
    let wrong: Vec<_> = pairs.iter().filter(|(a, b)| relation(a, b) != expected).collect();
    assert!(wrong.is_empty(), "not {expected:?}: {wrong:?}");
}

#[test]
fn a_paraphrase_is_the_same_fact() {
    assert_all(
        Relation::Same,
        &[
            ("我住在泉州", "我家在泉州"),
            ("我的工作是园艺师", "我是一名园艺师"),
            ("我四十一岁", "我今年41了"),
            ("我身高一米六二", "我的身高是162cm"),
            ("我的鹦鹉叫翠翠", "翠翠是我的鹦鹉"),
            ("我喜欢看电影", "我特別喜歡看電影"),
        ],
    );
}

#[test]
fn a_fact_in_the_third_person_reads_as_one_in_the_first() {
    for subject in ["用户", "该用户", "何苗", ""] {
        assert_eq!(relation(&format!("{subject}住在泉州"), "我家在泉州"), Relation::Same);
        assert_eq!(relation("我喜欢喝浓茶", &format!("{subject}不再喝浓茶")), Relation::Replaces);
    }
    assert_eq!(relation("用户的姑姑住在泉州", "我姑姑搬到漳州了"), Relation::Replaces);
    assert_eq!(relation("林涛住在泉州", "我搬到漳州了"), Relation::Unrelated);
}

#[test]
fn a_clear_change_replaces() {
    assert_all(
        Relation::Replaces,
        &[
            ("我住在泉州", "我住在漳州"),
            ("我在海关上班", "我辞职了"),
            ("我的储物柜是18号", "我的储物柜是32号"),
            ("我的卡号是6222000011112222331", "我的卡号是6222000011112222332"),
            ("我最喜欢的花是茉莉", "我最喜欢的花是桂花"),
            ("答辩定在5月9号", "答辩推迟到5月16号了"),
            ("我下个月去冰岛", "冰岛不去了"),
            ("我每天喝浓茶", "浓茶我戒了"),
            ("我不吃香菇", "我现在爱吃香菇了"),
            ("我在滨海新区第二外国语学校附属幼儿园上班", "我退休了"),
            ("我有一辆摩托车", "我把摩托车卖了"),
            ("我养了一只鹦鹉叫翠翠", "翠翠去世了"),
            ("我男朋友叫林涛", "我们分手了"),
        ],
    );
}

#[test]
fn what_may_hold_together_replaces_nothing() {
    assert_all(
        Relation::Unrelated,
        &[
            ("我对虾过敏", "我对芒果过敏"),
            ("我会说闽南话", "我会说德语"),
            ("我住在泉州", "我以前住在漳州"),
            ("我住在泉州", "我打算搬到漳州"),
            ("我住在泉州", "我这几天住在漳州"),
            ("我住在泉州", "我住在鲤城区"),
            ("我住在泉州", "我在泉州住了九年了"),
            ("我住在泉州", "I live in Quanzhou"),
            ("我朋友住在泉州", "我朋友住在漳州"),
            ("我在海关上班", "我周末在书店兼职"),
            ("我在海关上班", "我换了小米"),
            ("我是小学老师", "我是语文老师"),
            ("我喜欢熊猫", "我不喜欢猫"),
            ("我喜欢日本料理", "我不喜欢日本"),
            ("我每天喝浓茶", "我今天不喝浓茶了"),
            ("我养了一只猫", "邻居的猫死了"),
            ("我的邮箱是a@example.com", "我的工作邮箱是b@example.com"),
        ],
    );
}

/// The pairs are model-labelled, and the grammar was tuned on them.
#[test]
fn the_development_pairs_keep_their_score() {
    let pairs = include_str!("../../../../../benchmarks/facts/development-chinese.jsonl");
    assert_pairs_score(pairs, 94, facts, |a, b| relation(a, b));
}

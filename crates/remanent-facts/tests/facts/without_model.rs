//! With no model, only what is certain.

use remanent_facts::Relation::{Replaces, Same, Unrelated};
use remanent_facts::{Reader, Slot};

use crate::support::{assert_related, parse, read, texts};

#[test]
fn only_plain_clauses_in_the_first_person_are_facts() {
    let cases: [(&str, &[&str]); 9] = [
        ("Hi! I live in Graz and I keep hens. Any tips?", &["I live in Graz.", "I keep hens."]),
        ("im allergic to wasps, what can i take", &["im allergic to wasps"]),
        ("My locker is number 12.", &["My locker is number 12."]),
        ("Always give me distances in miles.", &["Always give me distances in miles."]),
        ("I was so moved by the murals in Lodz. I live in hope.", &[]),
        ("I love it! I have a question. My head is sore.", &[]),
        ("Do I live in Graz?", &[]),
        ("Imagine this. I live in a lighthouse, and I keep goats.", &[]),
        ("Translate into Czech: I have two sons.", &[]),
    ];
    for (message, expected) in cases {
        assert_eq!(texts(Reader::without_model(), message), expected);
    }
    assert!(read(Reader::without_model(), "been bouldering for years").is_partial);
    assert!(!read(Reader::without_model(), "我住在泉州").is_partial);
}

#[test]
fn a_fact_is_retired_only_by_a_plain_contradiction() {
    let reader = Reader::without_model();
    let changes = "
        I live in Graz. | We moved to Linz last month.
        Ana works at Orsted. | I work at Vestas now.
        My locker is number 12. | My locker is number 40.
        My aunt Vera lives in Hull. | My aunt Vera moved to York.
        I like rowing. | I don't like rowing anymore.
        I have a canoe. | I sold my canoe.
        Abito a Padova. | Mi sono trasferito a Lecce.";
    assert_related(reader, Replaces, changes);
    let others = "
        I live in Graz. | My cousin lives in Linz.
        I live in Graz. | I moved to the sofa.
        I live in Graz. | I'm moving to Linz next year.
        I work at Orsted. | I also work at Vestas.
        I'm from Styria. | I'm from Graz.
        My sister is called Ida. | My sister is called Eva.
        I have a ferret. | I have a cat.
        I keep hens and I live in Graz. | I moved to Linz.
        I'm allergic to dust and wasps. | I'm not allergic to wasps.";
    assert_related(reader, Unrelated, others);
    let repeats = "
        Prefers quiet hotels | I prefer quiet hotels.
        Ana lives in Graz. | I'm based in Graz.
        My brother is called Emil. | My brother's name is Emil.
        Mam psa i dwa koty. | mam psa i dwa koty";
    assert_related(reader, Same, repeats);
}

#[test]
fn a_plain_attribute_has_its_value() {
    let fact = parse(Reader::without_model(), "I moved to New Ulm in May and I work as a welder.");
    assert_eq!(Vec::from_iter(fact.values()), [(Slot::Home, "New Ulm"), (Slot::Job, "welder")]);
}

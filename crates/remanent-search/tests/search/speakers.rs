//! Which speaker a query names.

use remanent_search::Signal;

use crate::support::*;

const NAMES: [&str; 6] = ["Ida Berg", "Tomasz", "Zoë", "小明", "王小明", "阿花"];

#[test]
fn a_speakers_name_is_rewritten_in_the_first_person() {
    let index = index_of(&NAMES.map(|name| (Some(name), "tea")));
    let cases = [
        ("Where is Ida's bag?", "Where is my bag?"),
        ("Did Ida Berg call?", "Did I call?"),
        ("ida berg’s bag", "my bag"),
        ("Is Tom in?", "Is I in?"),
        ("a tom cat in Idaho", "a tom cat in Idaho"),
        ("王小明的包在哪里？", "我的包在哪里？"),
        ("小花", "小花"),
    ];
    for (query, embedded) in cases {
        assert_eq!(index.text_to_embed(query), embedded);
    }
}

#[test]
fn the_first_and_longest_name_selects_the_speaker() {
    let index = index_of(&NAMES.map(|name| (Some(name), "tea")));
    let cases = [
        ("Berg tea", 0),
        ("Do Tom and Ida drink tea?", 1),
        ("Tomasz and Ida tea", 1),
        ("ZOE tea", 2),
        ("小明 tea", 3),
        ("王小明 tea", 4),
        ("阿花和小明 tea", 5),
    ];
    for (query, key) in cases {
        assert_eq!(keys_with(&index, query, Signal::Speaker), [key], "{query}");
    }
}

#[test]
fn a_speaker_whose_messages_are_gone_is_not_known() {
    let mut index = index_of(&[(Some("Ida"), "tea"), (Some("阿花"), "tea")]);
    index.remove(0);
    index.remove(1);
    assert_eq!(index.text_to_embed("Ida and 阿花"), "Ida and 阿花");
}

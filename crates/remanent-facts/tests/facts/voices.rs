//! Whose words they are, in any language and with or without the trained reader.

use remanent_facts::{Reader, Turn};

use crate::support::{texts, trained};

fn readers() -> impl Iterator<Item = Reader<'static>> {
    trained().into_iter().chain([Reader::without_model()])
}

/// The facts of the last turn, when the earlier ones were read some time ago.
fn last_facts(reader: Reader, said: &[&str], follows_pause: bool) -> usize {
    let mut turns: Vec<_> =
        said.iter().map(|it| Turn { is_new: false, ..Turn::new("Ana", it) }).collect();
    turns[said.len() - 1] = Turn { follows_pause, ..Turn::new("Ana", said[said.len() - 1]) };
    reader.read(&[turns])[0].statements.len()
}

#[test]
fn quoted_and_pasted_words_give_no_fact() {
    for message in [
        "Can you answer this?\n\nDear Ana,\n\nI live in Graz.",
        "What do I say?\nIda: I moved to Linz.",
        "He wrote \"I work at Vestas\" on the form.",
        "> I live in Graz\n```\nI own a yacht\n```",
        "帮我回一下？\n\n我住在泉州，我在银行上班。",
        "怎么回\n小林：我搬到厦门了",
        "Que répondre ?\n\nJ'habite à Nantes.",
        "Sie schrieb „Ich wohne in Kiel“ an mich.",
    ] {
        for reader in readers() {
            assert_eq!(texts(reader, message), [""; 0], "{message}");
        }
    }
}

#[test]
fn a_role_play_lasts_until_it_is_ended_or_left() {
    for (opening, claim, ending) in [
        ("Let's role-play. I'll be a spy.", "I live in Graz.", "Ok, stop the role-play."),
        ("我们来玩角色扮演，我扮演侦探", "我住在泉州", "好了，不玩了"),
    ] {
        for reader in readers() {
            let mut said = [vec![opening], vec!["..."; 30], vec![claim]].concat();
            assert_eq!(last_facts(reader, &said, false), 0, "{claim}");
            assert_eq!(last_facts(reader, &said, true), 1, "{claim}");
            said.insert(20, ending);
            assert_eq!(last_facts(reader, &said, false), 1, "{claim}");
        }
    }
}

#[test]
fn a_role_is_only_its_players() {
    for reader in readers() {
        let other = Turn::new("Ben", "I live in Graz.");
        let turns = vec![
            Turn::new("Ana", "Let's role-play. I'll be a spy."),
            Turn::new("Ben", "no"),
            Turn::new("Ben", "not now"),
            other,
        ];
        assert_eq!(reader.read(&[turns])[3].statements.len(), 1);
    }
}

//! Relations between English facts, with the trained networks.

use remanent_facts::Relation::{Replaces, Same, Unrelated};

use crate::support::{assert_related, trained};

#[test]
fn a_new_value_replaces_a_single_valued_attribute() {
    let Some(reader) = trained() else { return };
    assert_related(
        reader,
        Replaces,
        "
        I live in Graz. | I live in Linz.
        i live in graz | just moved to linz
        I live in Graz. | We moved to Norway last month.
        I work at Orsted. | I got a job at Vestas.
        I'm a welder. | I'm a paramedic.
        I drive a Fiat. | I bought a Volvo.
        I'm 31. | I turned thirty-two.
        I'm engaged. | We got married on Friday.
        My locker is number 12. | My locker is number 40.
        My favourite poet is Rilke. | Szymborska is my favourite poet.
        The audit is on 3 May. | The audit was postponed to 9 June.
        My aunt Vera works at Nokia. | Vera works at Kone.
        My boss is Ola. | My boss is Kari.
        I have two goats. | I have five goats.
        I take 10mg of lisinopril. | I take 20 mg of lisinopril.
        Always answer in French. | From now on, answer in Dutch.
        Ana lives in Graz. | I moved to Linz.
        Abito a Padova. | Mi sono trasferito a Lecce.",
    );
}

#[test]
fn an_ending_or_a_denial_replaces() {
    let Some(reader) = trained() else { return };
    assert_related(
        reader,
        Replaces,
        "
        I like rowing. | I don't like rowing anymore.
        I hate beetroot. | I love beetroot now.
        I smoke. | I quit smoking.
        I quit smoking. | I've started smoking again.
        I have a canoe. | I sold my canoe.
        I have a ferret called Zip. | Zip died.
        I have no pets. | I adopted a kitten.
        I'm vegan. | I eat chicken now.
        I have shingles. | I've recovered from shingles.
        I use Trello. | I switched from Trello to Asana.
        I work at Orsted. | I was laid off.
        I'm reading Ulysses. | I finished Ulysses.",
    );
}

#[test]
fn facts_that_can_both_be_true_are_unrelated() {
    let Some(reader) = trained() else { return };
    assert_related(
        reader,
        Unrelated,
        "
        I like rowing. | I like fencing.
        I speak Czech. | I speak Welsh.
        I'm allergic to dust. | I'm allergic to wasps.
        I live in Graz. | I live in Austria.
        I live in Graz. | I work in Graz.
        I live in Graz. | I lived in Linz as a student.
        I live in Graz. | I'm moving to Linz next year.
        I live in Graz. | I moved to Linz in 2004.
        I live in Graz. | My cousin lives in Linz.
        I'm a welder. | I also work as a lifeguard.
        My phone number is 555-0100. | My work number is 555-0101.
        My birthday is 2 May. | My son's birthday is 9 May.
        My sister is called Ida. | My sister is called Eva.
        I like cheese. | I don't like goat cheese.
        I love dogs. | My dog died.
        Bin 3 holds reel 3 | Bin 4 holds reel 4
        I have a ferret. | I have a ferret called Zip.",
    );
}

#[test]
fn a_paraphrase_is_the_same_fact() {
    let Some(reader) = trained() else { return };
    assert_related(
        reader,
        Same,
        "
        Prefers quiet hotels | I prefer quiet hotels.
        I prefer quiet hotels. | The user prefers quiet hotels
        Ana lives in Graz. | I'm based in Graz.
        Ana's brother is called Emil. | My brother's name is Emil.
        I have a ferret called Zip. | I have a ferret.
        I work as a welder. | im a welder
        I have a dust allergy. | I'm allergic to dust.
        I can't stand beetroot. | I hate beetroot.
        Mam psa i dwa koty. | mam psa i dwa koty",
    );
}

#[test]
fn a_list_is_replaced_only_if_all_its_items_are() {
    let Some(reader) = trained() else { return };
    assert_related(
        reader,
        Unrelated,
        "
        I keep hens, I play the viola and I live in Graz. | I moved to Linz.
        Works at Orsted and lives in Graz | I got a job at Vestas.
        I live in Graz. I'm allergic to dust. | I live in Linz.
        I have a ferret and a canoe. | I sold my canoe.
        I'm allergic to dust and wasps. | I'm not allergic to wasps.
        I play chess, darts and golf. | I don't play golf anymore.
        我住在泉州，我对花粉过敏 | 我搬到厦门了
        我喜欢绿茶和豆浆 | 我不喜欢豆浆了
        我对花粉、芒果过敏 | 我对芒果不过敏了",
    );
    assert_related(
        reader,
        Replaces,
        "
        I live in Graz and I work at Orsted. | I live in Linz and I work at Vestas.
        I keep hens and I live in Graz. | I keep hens and I live in Linz.
        I have a ferret and a canoe. | I no longer have a ferret and a canoe.
        I work at Hart and Finch. | I work at Vestas.
        I work at Orsted and I love it there. | I work at Vestas now.
        I live in Graz, Austria. | I moved to Oslo.
        I have a small and leaky canoe. | I sold my canoe.
        我和妈妈住在泉州 | 我搬到厦门了",
    );
}

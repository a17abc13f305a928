//! What every search engine must do. [`found`] fails if the built-in index stood in for another.

use remanent::{
    Distance, Forget, Fusion, HitKind, Memory, NewFact, NewMessage, NoticeKind, Query, Role,
    SearchConfig, SearchMode,
};

use super::{Site, crates};
use crate::support::*;

macro_rules! on_each_engine {
    ($($test:ident),* $(,)?) => {
        on_each_engine!(built_in: $($test)*);
        on_each_engine!(opensearch: $($test)*);
    };
    ($engine:ident: $($test:ident)*) => {
        mod $engine {
            $(#[test]
            fn $test() {
                super::Site::$engine().iter().for_each(super::$test);
            })*
        }
    };
}

on_each_engine! {
    every_write_is_in_the_very_next_recall_of_any_process,
    writers_at_once_each_read_their_own,
    users_and_tenants_see_only_their_own,
    another_users_words_change_no_score,
    each_filter_holds,
    filters_apply_before_the_top_k,
    words_are_found_in_any_form_and_script,
    meaning_is_found_in_any_passage_and_before_it_is_stored,
    the_conversation_is_read,
    facts_and_insights_are_found,
    each_mode_goes_by_its_own_evidence,
    ranks_are_fused_and_distances_agree,
    another_models_vectors_are_not_compared,
    odd_queries_are_only_text,
    odd_metadata_is_only_text,
}

fn every_write_is_in_the_very_next_recall_of_any_process(site: &Site) {
    crate::freshness::check_freshness(&site.open("none"), &site.open("none"));
    let (writer, reader) = (site.open("none"), site.open("none"));
    writer.add([note("a", "quince"), note("b", "quince")]).unwrap();
    assert_eq!(found_set(&reader, &ask("quince")), ["a", "b"]);
    writer.delete_messages("ana", "default", &["a"]).unwrap();
    writer.add([note("b", "quince").time(time("2020-01-01"))]).unwrap();
    assert_eq!(found(&reader, &ask("quince").until(time("2021-01-01"))), ["b"]);
    assert_eq!(found(&reader, &ask("quince")), ["b"]);
}

fn writers_at_once_each_read_their_own(site: &Site) {
    let handles = [(); 3].map(|()| site.open("none"));
    remember(&handles[0], [note("first", "The pantry is tidy.")]);
    std::thread::scope(|scope| {
        for (writer, memory) in handles.iter().enumerate() {
            scope.spawn(move || {
                for round in 0..3 {
                    let (id, word) = (format!("m{writer}"), format!("jar{writer}x{round}"));
                    memory.add([note(&id, &format!("{word} shelf")).conversation(&id)]).unwrap();
                    assert_eq!(best(memory, &word), id);
                }
            });
        }
    });
    assert_eq!(found_set(&handles[0], &ask("jar0x2 jar1x2 jar2x2")), ["m0", "m1", "m2"]);
    assert_eq!(found(&handles[0], &ask("jar0x1 jar1x1 jar2x1")), [""; 0]);
}

fn users_and_tenants_see_only_their_own(site: &Site) {
    let pairs = [
        ("mill", "jo"),
        ("mill", "Jo"),
        ("mill", "joan"),
        ("millj", "o"),
        ("x:y", "z"),
        ("x", "y:z"),
        ("x", "*"),
        // An analyser would cut these at their hyphens, into the same words.
        ("x", "0b9d41c7-2e6a-4c58-9f13-77aa05d3e2b4"),
        ("x", "0b9d41c7-4c58-2e6a-9f13-77aa05d3e2b4"),
    ];
    let memory = site.open("none");
    let say = |user, n| NewMessage::new(user, format!("parcel {n}")).id(format!("{n}"));
    for (n, (tenant, user)) in pairs.into_iter().enumerate() {
        remember(&memory.tenant(tenant).unwrap(), [say(user, n)]);
    }
    memory.tenant("mill").unwrap().forget("jo", Forget::All).unwrap();
    for (n, (tenant, user)) in pairs.into_iter().enumerate() {
        let own = Vec::from_iter((n > 0).then(|| n.to_string()));
        assert_eq!(found(&memory.tenant(tenant).unwrap(), &Query::new(user, "parcel")), own);
    }
}

fn another_users_words_change_no_score(site: &Site) {
    need!(MINILM);
    let memory = site.open(MINILM);
    remember(&memory, filler(120).into_iter().chain([note("juno", "Juno is my tortoise.")]));
    let query = ask("Is Juno in the noisy lift?").now(time("2024-02-01")).explain(true);
    let alone = memory.recall(&query).unwrap();
    assert_eq!((notices(&alone), alone.hits.len()), (vec![], 10));
    for user in ["ben", "cy", "dee", "eli"] {
        remember(&memory, (0..20).map(|n| NewMessage::new(user, format!("Juno took lift {n}."))));
    }
    assert_eq!(site.open(MINILM).recall(&query).unwrap(), alone);
}

fn each_filter_holds(site: &Site) {
    need!(MINILM);
    crate::filters::check_filters(&site.open("none"));
    crate::filters::check_filters(&site.open(MINILM).tenant("other").unwrap());
}

fn filters_apply_before_the_top_k(site: &Site) {
    need!(MINILM);
    let memory = site.open_with(MINILM, |search| search.batch_size = 70);
    let strong = (0..200).map(|n| note(&n.to_string(), "kiln kiln").conversation("loud"));
    let weak = note("weak", &format!("{} A kiln.", padding(300))).conversation("quiet");
    remember(&memory, strong.chain([weak.agent("potter").time(time("2020-01-01"))]));
    let all_but = (0..200).fold(ask("kiln"), |query, n| query.exclude("loud", n.to_string()));
    let queries = [ask("kiln").agent("potter"), ask("kiln").until(time("2021-01-01")), all_but];
    for mode in [SearchMode::Dense, SearchMode::Sparse] {
        let memory = site.open_with(MINILM, |search| search.mode = mode);
        for query in &queries {
            assert_eq!(found(&memory, &query.clone().limit(1)), ["weak"], "{mode:?}");
        }
        assert_eq!(found(&memory, &ask("kiln").limit(150)).len(), 150);
    }
}

fn words_are_found_in_any_form_and_script(site: &Site) {
    let memory = site.open("none");
    let texts = [
        ("stem", "We went swimming"),
        ("accent", "Café Zürich"),
        ("han", "我的猫叫团子"),
        ("typo", "harpsichord"),
    ];
    memory.add(crates(150).chain(texts.map(|(id, text)| note(id, text).conversation(id)))).unwrap();
    for (query, id) in
        [("swims", "stem"), ("ZURICH", "accent"), ("团子是谁", "han"), ("haprsichord", "typo")]
    {
        assert_eq!(best(&memory, query), id);
    }
    assert_eq!(found(&memory, &ask("zeppelin")), [""; 0]);
}

fn meaning_is_found_in_any_passage_and_before_it_is_stored(site: &Site) {
    need!(MINILM);
    let memory = site.open(MINILM);
    let ending = "The vet says that our beagle must lose weight. The puppy eats too much kibble. ";
    let long =
        note("long", &format!("{}{}", padding(2000), ending.repeat(12))).conversation("long");
    remember(&memory, filler(150).into_iter().chain([long]));
    assert_eq!(best(&memory, "overweight dog"), "long");
    memory.add([note("new", "I play the trombone in a band.").conversation("new")]).unwrap();
    assert_eq!(best(&memory, "Which musical instrument?"), "new");
    assert_eq!(notices(&memory.recall(&ask("instrument")).unwrap()), []);
}

fn the_conversation_is_read(site: &Site) {
    let memory = site.open("none");
    let say = |id, name: &str, text| {
        note(id, text).name(name).conversation("chat").time(time("2024-03-01"))
    };
    let apart = |id, text, day| note(id, text).conversation(id).time(time(day));
    let messages = [
        say("question", "Odile", "Where did you spend your honeymoon?"),
        say("answer", "Tobias", "Madeira."),
        apart("odile", "The attic needs insulation.", "2024-03-02").name("Odile"),
        apart("tobias", "The attic needs insulation.", "2024-03-02").name("Tobias"),
        apart("dated", "Picked plums.", "2022-08-10"),
        apart("cousin", "My cousin Wendeline has a doctorate.", "2024-03-03"),
        apart("lead", "Wendeline moved to Tromso.", "2024-03-04"),
        apart("reply", "Try a sourdough starter.", "2024-03-05").role(Role::Assistant),
    ];
    memory.add(filler(150).into_iter().chain(messages)).unwrap();
    assert!(found(&memory, &ask("honeymoon").limit(2)).contains(&"answer".into()));
    assert_eq!(best(&memory, "What did Odile say of the attic?"), "odile");
    assert_eq!(best(&memory, "What did Tobias say of the attic?"), "tobias");
    assert_eq!(best(&memory, "What happened on 10 August 2022?"), "dated");
    assert_eq!(found(&memory, &ask("doctorate")), ["cousin", "lead"]);
    assert_eq!(best(&memory, "sourdough"), "reply");
}

fn facts_and_insights_are_found(site: &Site) {
    need!(MINILM);
    let memory = site.open(MINILM);
    let say = |id, text, day| note(id, text).time(time(day));
    remember(&memory, [say("old", "I live in Ghent.", "2023-01-01")]);
    remember(&memory, [say("new", "I live in Porto now.", "2024-01-01")]);
    memory.add_fact(&NewFact::new("ana", "Is allergic to walnuts")).unwrap();
    let texts = |query: Query| {
        let recalled = site.open(MINILM).recall(&query).unwrap();
        assert_eq!(notices(&recalled), []);
        Vec::from_iter(recalled.hits.into_iter().map(|hit| hit.text))
    };
    let home = || ask("Where do I live?");
    assert!(texts(home().kind(HitKind::Fact))[0].contains("Porto"));
    assert_eq!(texts(home().kind(HitKind::Fact).as_of(time("2023-06-01"))), ["I live in Ghent."]);
    assert!(texts(home().kind(HitKind::Insight))[0].contains("Lives in: Porto"));
    assert_eq!(texts(ask("dietary intolerance").kind(HitKind::Fact))[0], "Is allergic to walnuts");
}

/// One message has the query's rare word, and another its meaning.
fn rivals(site: &Site) -> Query {
    let alone = |id, text| note(id, text).conversation(id).time(time("2023-02-01"));
    let rivals = [
        alone("words", "The invoice for the roof tiles has the reference code doctor."),
        alone("meaning", "The physician at the clinic examined the sick patient."),
    ];
    remember(&site.open(MINILM), filler(100).into_iter().chain(rivals));
    ask("doctor treating illness").kind(HitKind::Message).explain(true)
}

fn tuned(site: &Site, change: impl FnOnce(&mut SearchConfig)) -> Memory {
    site.open_with(MINILM, change)
}

fn each_mode_goes_by_its_own_evidence(site: &Site) {
    need!(MINILM);
    let query = rivals(site);
    assert_eq!(found(&tuned(site, |it| it.mode = SearchMode::Sparse), &query), ["words"]);
    let dense = tuned(site, |it| it.mode = SearchMode::Dense);
    assert_eq!(found(&dense, &query)[0], "meaning");
    let hits = dense.recall(&query).unwrap().hits;
    assert!(
        hits.iter().flat_map(|hit| hit.explain.iter().flatten()).all(|it| !it.0.contains("words"))
    );
    for (alpha, first) in [(0.0, "words"), (0.1, "words"), (0.97, "meaning")] {
        assert_eq!(found(&tuned(site, |it| it.hybrid_alpha = Some(alpha)), &query)[0], first);
    }
    assert_eq!(found_set(&site.open(MINILM), &query.limit(2)), ["meaning", "words"]);
}

fn ranks_are_fused_and_distances_agree(site: &Site) {
    need!(MINILM);
    let query = rivals(site);
    let recalled = tuned(site, |it| it.fusion = Fusion::Rrf).recall(&query).unwrap();
    assert_eq!(notices(&recalled), []);
    let share = |id, signal| {
        let hit = recalled.hits.iter().find(|hit| hit.id == id).unwrap();
        hit.explain.as_ref().unwrap().get(signal).copied()
    };
    // Each is first by one measure, and the first by words is second by the other.
    let first = share("words", "words").unwrap();
    assert_eq!((share("meaning", "meaning"), share("meaning", "words")), (Some(first), None));
    assert!((share("words", "meaning").unwrap() / first - 61.0 / 62.0).abs() < 1e-5);

    let scores = [Distance::Cosine, Distance::DotProduct, Distance::Euclidean].map(|distance| {
        let memory = tuned(site, |it| (it.mode, it.distance) = (SearchMode::Dense, distance));
        assert_eq!(found(&memory, &query)[..2], ["meaning", "words"]);
        memory.recall(&query).unwrap().hits[0].score
    });
    assert!(scores[0] == scores[1] && scores[0] != scores[2], "{scores:?}");
}

fn another_models_vectors_are_not_compared(site: &Site) {
    need!(MINILM, E5);
    let trombone = note("m", "I play the trombone in a band.").conversation("band");
    remember(&site.open(MINILM), filler(40).into_iter().chain([trombone]));
    let (other, query) = (site.open(E5), ask("Which musical instrument?").kind(HitKind::Message));
    let before = other.recall(&query).unwrap();
    assert_eq!((notices(&before), before.hits.len()), (vec![NoticeKind::ModelChanged], 0));
    other.reindex().unwrap();
    assert_eq!(notices(&other.recall(&query).unwrap()), []);
    assert_eq!(found(&other, &query)[0], "m");
}

fn odd_queries_are_only_text(site: &Site) {
    let (memory, odd) = (site.open("none"), "d'arcy\"} OR *:* \n{\"match_all\":{}}");
    let say = |user, id| NewMessage::new(user, format!("invoice {odd}")).id(id).conversation(odd);
    memory.add([say(odd, "own"), say("ben", "other")]).unwrap();
    assert_eq!(found(&memory, &Query::new(odd, odd).conversation(odd)), ["own"]);
    assert_eq!(found(&memory, &Query::new(odd, "*")), [""; 0]);
    let endless =
        Vec::from_iter((0..5000).map(|n| format!("word{n}."))).join(" ") + " Which invoice?";
    assert_eq!(found(&memory, &Query::new(odd, endless).limit(1000)), ["own"]);
}

fn odd_metadata_is_only_text(site: &Site) {
    crate::isolation::check_query_syntax(&site.open("none"));
}

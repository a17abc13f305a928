//! Importing an index in MemoryScope's layout.

use remanent::{
    ErrorKind, Fact, FactKind, FactQuery, FactStatus, Forget, HitKind, Memory, NewFact, Query,
};
use serde_json::{Value, json};

use super::relay::Relay;
use super::{Site, call, exchange};
use crate::support::*;

/// The start of a pickle, as Latin-1.
const PICKLE: &str = "\u{80}\u{4}\u{95}pickled";
const START: usize = 1_700_000_000;

/// Of every ten, one is an insight, one was added by hand, and two have expired.
pub fn node(n: usize) -> Value {
    let kind = ["insight", "obs_customized"].get(n % 10).unwrap_or(&"observation");
    let (key, value) = if n.is_multiple_of(10) {
        (format!("Topic{n}"), format!("value{n}"))
    } else {
        Default::default()
    };
    let content = match n {
        2 => "owns a beagle called biscuit".into(),
        _ if key.is_empty() => format!("keeps crate{n}"),
        _ => format!("The {key} of someone: {value}"),
    };
    let human = ["ana", "ben", "林悦"][n / 10 % 3];
    json!({
        "content": content,
        "embedding": [0.6, 0.8],
        "metadata": {
            "memory_id": format!("{n:032x}"),
            "user_name": "AI",
            "target_name": human,
            "key": key,
            "value": value,
            "key_vector": PICKLE,
            "meta_data": { "keywords": "storage", "year": "2023", "time_infer": "" },
            "memory_type": kind,
            "store_status": if n % 10 >= 8 { "expired" } else { "valid" },
            "action_status": "none",
            "timestamp": START + n * 60,
            "dt": "20231114",
            "obs_reflected": 1,
            "obs_updated": 1,
            "_node_content": PICKLE,
            "_node_type": "TextNode",
        },
    })
}

/// Makes an index of these documents, with their positions as ids, and returns its name.
pub fn index_of(site: &Site, documents: impl Iterator<Item = Value>) -> String {
    let name = format!("{}_memory_index", site.prefix);
    let lines = documents.enumerate().map(|(n, document)| {
        format!("{}\n{document}\n", json!({ "index": { "_id": format!("{n:032x}") } }))
    });
    let path = format!("/{name}/_bulk?refresh=true&filter_path=errors");
    assert_eq!(
        exchange(site.url(), "POST", &path, &lines.collect::<String>()).1,
        r#"{"errors":false}"#
    );
    name
}

fn all_facts(memory: &Memory) -> Vec<Fact> {
    let kinds = [FactKind::Observation, FactKind::Manual, FactKind::Insight];
    let of = |user| {
        memory.facts(&FactQuery::new(user).all(true).kinds(kinds).limit(1000)).unwrap().items
    };
    let mut facts = ["ana", "ben", "林悦"].map(of).concat();
    // The others are the profile that reflection has made since.
    facts.retain(|fact| fact.id.starts_with("0000"));
    facts.sort_by(|a, b| a.id.cmp(&b.id));
    facts
}

#[test]
fn an_index_of_2500_documents_imports_whole_and_only_once() {
    need!(MINILM);
    let Some(site) = Site::opensearch() else { return };
    let (name, relay) = (index_of(&site, (0..2500).map(node)), Relay::to(site.url(), None));
    let server = site.url().to_owned();
    relay.answer(move |request| {
        let reply = request.send_to(&server);
        assert!(!reply.1.contains("pickled") && !reply.1.contains("embedding"));
        Some(reply)
    });
    let (memory, location) = (site.open(MINILM), format!("{}/{name}", relay.url));
    let imported = memory.import_memoryscope(&location, None).unwrap();
    assert_eq!((imported.documents, imported.added, imported.users.len()), (2500, 2500, 3));
    assert_eq!((imported.problems, imported.notices), (vec![], vec![]));

    let facts = all_facts(&memory);
    assert_eq!(facts.len(), 2500);
    for (n, fact) in facts.iter().enumerate() {
        let kind = [FactKind::Insight, FactKind::Manual].get(n % 10).copied();
        assert_eq!(
            (&fact.id, fact.kind),
            (&format!("{n:032x}"), kind.unwrap_or(FactKind::Observation))
        );
        assert_eq!(fact.status == FactStatus::Superseded, n % 10 >= 8);
        assert_eq!(fact.valid_from.unix_micros() as usize, (START + n * 60) * 1_000_000);
        assert_eq!(fact.user, node(n)["metadata"]["target_name"]);
    }
    assert_eq!(
        (&*facts[10].text, facts[10].attribute.as_deref()),
        ("Topic10: value10", Some("Topic10"))
    );
    assert_eq!(
        (facts[3].agent.as_deref(), json!(facts[3].metadata)),
        (Some("AI"), json!({ "keywords": "storage" }))
    );

    let first = |query: Query| {
        let mut recalled = memory.recall(&query).unwrap();
        assert_eq!(notices(&recalled), []);
        recalled.hits.remove(0)
    };
    assert!(first(ask("Which dog?").kind(HitKind::Fact)).text.contains("beagle"));
    assert!(first(ask("crate8").kind(HitKind::Fact)).superseded);
    assert_eq!(first(Query::new("ben", "value10")).kind, HitKind::Insight);
    assert_healthy(&memory);

    let again = memory.import_memoryscope(&name, None).unwrap();
    assert_eq!((again.added, again.unchanged), (0, 2500));
    assert_eq!(call(site.url(), "GET", &format!("/{name}/_count"), &Value::Null)["count"], 2500);
}

#[test]
fn a_bad_document_is_named_and_a_broken_import_can_be_repeated() {
    let Some(site) = Site::opensearch() else { return };
    let mut nodes: Vec<_> = (0..600).map(node).collect();
    nodes[1]["content"] = " ".into();
    nodes[2]["metadata"]["timestamp"] = Value::Null;
    nodes[3]["metadata"]["target_name"] = "".into();
    nodes[4] = json!({ "title": "not a memory" });
    let (name, relay) = (index_of(&site, nodes.into_iter()), Relay::to(site.url(), None));
    let (memory, location) = (site.store.keywords(), format!("{}/{name}", relay.url));
    relay.answer(|request| request.path.ends_with("/scroll").then(|| (503, String::new())));
    assert_eq!(
        memory.import_memoryscope(&location, None).unwrap_err().kind(),
        ErrorKind::Unavailable
    );

    relay.come_back();
    let imported = memory.import_memoryscope(&location, None).unwrap();
    assert_eq!((imported.added + imported.unchanged, imported.problems.len()), (596, 4));
    assert!(
        imported.problems.iter().any(|it| it.to_string().contains("0002\": `metadata.timestamp`"))
    );
    assert_eq!(memory.import_memoryscope(&location, Some("ana")).unwrap().added, 1);

    let absent = memory.import_memoryscope(&format!("{}/absent", site.url()), None);
    assert_eq!(absent.unwrap_err().kind(), ErrorKind::NotFound);
    assert_refused(memory.import_memoryscope(site.url(), None), "index's name");

    // The search engine's own key goes to no other server.
    let keyed = site.open_with("none", |search| search.api_key = Some("sesame".into()));
    keyed.import_memoryscope(&location, None).unwrap();
    assert!(relay.seen().iter().all(|request| request.authorization.is_empty()));
}

#[test]
fn forgetting_an_observation_erases_the_insights_and_quotations_that_may_hold_it() {
    let Some(site) = Site::opensearch() else { return };
    // Ana has the first ten and the last, Ben the next ten, and 林悦 the rest.
    let mut nodes: Vec<_> = (0..31).map(node).collect();
    nodes[0]["metadata"]["value"] = "has a hound".into();
    nodes[30]["metadata"]["user_name"] = "Another assistant".into();
    let said = "My beagle Biscuit sleeps in crate3.";
    for (n, quote) in [(2, said), (3, said), (4, "I keep crate4.")] {
        nodes[n]["metadata"]["meta_data"]["conversation"] = quote.into();
    }
    let location = format!("{}/{}", site.url(), index_of(&site, nodes.into_iter()));
    site.store.keywords().import_memoryscope(&location, None).unwrap();
    // The rule outlasts a move to another store.
    let copy = Scratch::new();
    copy.keywords().import_from(exported(&site.store.keywords(), None).as_bytes(), None).unwrap();

    for store in [&site.store, &copy] {
        let (memory, id) = (store.keywords(), |n: usize| format!("{n:032x}"));
        let own = memory.add_fact(&NewFact::new("ana", "Plays the viola").agent("AI")).unwrap();
        memory.forget("ana", Forget::Fact(&own.id)).unwrap();
        memory.forget("ben", Forget::Fact(&id(10))).unwrap();
        assert_eq!(all_facts(&memory).len(), 30, "neither takes another with it");

        assert_eq!(memory.forget("ana", Forget::Fact(&id(2))).unwrap().facts, 1);
        memory.settle(None).unwrap();
        let left = all_facts(&memory);
        let kept = (0..31).filter(|n| ![0, 2, 10].contains(n)).map(id);
        assert_eq!(Vec::from_iter(left.iter().map(|it| it.id.clone())), Vec::from_iter(kept));
        assert_eq!(left[2].metadata["conversation"], "I keep crate4.");
        drop(memory);
        assert!(!["beagle", "biscuit", "hound"].iter().any(|word| store.holds(word)));
    }
}

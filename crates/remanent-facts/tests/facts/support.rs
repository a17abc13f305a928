//! What the tests share.

use std::io::{self, Write};
use std::sync::{Arc, LazyLock};

use remanent_facts::{ParsedFact, Reader, Relation, Statement, Utterance};
use remanent_models::{DEFAULT_EMBEDDER, Embedder, Error, LoadOptions, LocalEmbedder};

/// The default model, or `None` if it is unavailable outside CI.
pub fn embedder() -> Option<Arc<dyn Embedder>> {
    static SHARED: LazyLock<Option<Arc<dyn Embedder>>> =
        LazyLock::new(|| match LocalEmbedder::load(DEFAULT_EMBEDDER, &LoadOptions::default()) {
            Err(error @ Error::Unavailable { .. }) if std::env::var_os("CI").is_none() => {
                // The test harness would hide `eprintln!`.
                writeln!(io::stderr().lock(), "skipped the tests that need a model: {error}")
                    .unwrap();
                None
            }
            loaded => Some(Arc::new(loaded.unwrap())),
        });
    SHARED.clone()
}

pub fn statements(reader: &Reader, text: &str) -> Vec<Statement> {
    reader.statements(&[Utterance { text, speaker: "Ana", vector: None }]).unwrap().remove(0)
}

pub fn texts(reader: &Reader, message: &str) -> Vec<String> {
    statements(reader, message).into_iter().map(|statement| statement.text).collect()
}

/// Parses the only fact in a message.
pub fn parsed_fact(reader: &Reader, message: &str) -> ParsedFact {
    let [statement] = &statements(reader, message)[..] else { panic!("not one fact: {message}") };
    reader.parse(&statement.text, "Ana", statement.vector.as_deref())
}

/// Checks each line, `earlier | later`, by grammar alone.
pub fn assert_related(relation: Relation, pairs: &str) {
    let reader = Reader::new(None);
    let is_wrong = |pair: &&str| {
        let (earlier, later) = pair.trim().split_once(" | ").unwrap();
        let [earlier, later] = [earlier, later].map(|text| reader.parse(text, "Ana", None));
        let mut index = remanent_facts::FactIndex::default();
        index.insert(1, earlier.clone());
        let is_found = relation == Relation::Unrelated || index.candidates(&later) == [1];
        reader.relate(&earlier, &later) != relation || !is_found
    };
    let wrong: Vec<&str> = pairs.trim().lines().filter(is_wrong).map(str::trim).collect();
    assert!(wrong.is_empty(), "not {relation:?}: {wrong:#?}");
}

/// Scores a file of pairs: at least `least_percent` are right, and at most one in 200 wrongly replaces.
pub fn assert_pairs_score<T>(
    pairs: &str,
    least_percent: usize,
    facts: impl Fn(&str) -> Vec<T>,
    relate: impl Fn(&T, &T) -> Relation,
) {
    let (mut right, mut wrongly_replaced) = (0, 0);
    for line in pairs.lines() {
        let pair: serde_json::Value = serde_json::from_str(line).unwrap();
        let [first, second] = [0, 1].map(|at| facts(pair["messages"][at].as_str().unwrap()));
        let has = |wanted| first.iter().any(|a| second.iter().any(|b| relate(a, b) == wanted));
        let expect = pair["expect"].as_str().unwrap();
        right += usize::from(match expect {
            "replaces" => has(Relation::Replaces),
            "both" => !first.is_empty() && !has(Relation::Replaces) && !has(Relation::Same),
            "same" => first.len() == 1 && second.len() == 1 && has(Relation::Same),
            _ => first.is_empty() && second.is_empty(),
        });
        wrongly_replaced += usize::from(expect != "replaces" && has(Relation::Replaces));
    }
    let all = pairs.lines().count();
    assert!(right * 100 >= all * least_percent, "{right} of {all}");
    assert!(wrongly_replaced * 200 <= all, "{wrongly_replaced} of {all}");
}

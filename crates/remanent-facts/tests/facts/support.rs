//! What the tests share.

use std::io::{self, Write};
use std::sync::LazyLock;

use remanent_facts::{FactIndex, Network, Networks, ParsedFact, Reader, Reading, Relation, Turn};
use remanent_models::{ADAPTED_MODEL, AdaptedEncoder, Error, LoadOptions};

struct Loaded([AdaptedEncoder; 2]);

impl Networks for Loaded {
    fn get(&self, network: Network) -> Option<&AdaptedEncoder> {
        Some(&self.0[network as usize])
    }
}

/// The reader with its networks, or `None` if the stock model is unavailable outside CI.
pub fn trained() -> Option<Reader<'static>> {
    static SHARED: LazyLock<Option<Loaded>> = LazyLock::new(|| {
        let load = |it: Network| {
            AdaptedEncoder::load(ADAPTED_MODEL, it.adapter(), &LoadOptions::default())
        };
        match load(Network::Reader) {
            Err(error @ Error::Unavailable { .. }) if std::env::var_os("CI").is_none() => {
                // The test harness would hide `eprintln!`.
                writeln!(io::stderr().lock(), "skipped the tests that need a model: {error}")
                    .unwrap();
                None
            }
            reader => Some(Loaded([reader.unwrap(), load(Network::PairClassifier).unwrap()])),
        }
    });
    SHARED.as_ref().map(|loaded| Reader::new(loaded))
}

pub fn read(reader: Reader, text: &str) -> Reading {
    reader.read(&[vec![Turn::new("Ana", text)]]).remove(0)
}

pub fn texts(reader: Reader, message: &str) -> Vec<String> {
    read(reader, message).statements.into_iter().map(|statement| statement.text).collect()
}

pub fn parse(reader: Reader, text: &str) -> ParsedFact {
    ParsedFact::new(text, "Ana", reader.label(&[text])[0].as_ref())
}

/// Checks each line, `earlier | later`, and that the index finds the one from the other.
#[track_caller]
pub fn assert_related(reader: Reader, relation: Relation, pairs: &str) {
    let is_wrong = |pair: &&str| {
        let (earlier, later) = pair.trim().split_once(" | ").unwrap();
        let [earlier, later] = [earlier, later].map(|text| parse(reader, text));
        let mut index = FactIndex::default();
        index.insert(1, earlier.clone().into());
        let is_found = relation == Relation::Unrelated || index.candidates(&later) == [1];
        reader.relate(&[(&earlier, &later)]) != [relation] || !is_found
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

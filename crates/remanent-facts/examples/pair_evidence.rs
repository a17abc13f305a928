//! Prints the judge's features for each Chinese pair, for `benchmarks/facts/fit_judge.py`: `pair_evidence
//! FILE…`. A line has the pair, its file, and a case for each pair of its statements.

use std::error::Error;

use remanent_facts::{Evidence, ParsedFact, Reader, Turn};
use serde_json::{Value, json};

/// Negative sampling: each second message is also compared with this many other pairs' first
/// messages.
const NEGATIVES_PER_PAIR: usize = 4;

fn main() -> Result<(), Box<dyn Error>> {
    let reader = Reader::without_model();
    let mut random = fastrand::Rng::with_seed(1);
    for path in std::env::args().skip(1) {
        let lines = std::fs::read_to_string(&path)?;
        let chinese = lines.lines().filter(|line| line.contains(remanent_text::is_unspaced));
        let pairs = chinese.map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
        let texts = pairs.iter().flat_map(|pair| [0, 1].map(|at| pair["messages"][at].as_str()));
        let turns = texts.map(|text| vec![Turn::new("user", text.unwrap_or_default())]);
        let readings = reader.read(&Vec::from_iter(turns));
        let statements: Vec<_> = readings.into_iter().map(|it| it.statements).collect();
        let parsed: Vec<Vec<ParsedFact>> = (statements.iter())
            .map(|own| own.iter().map(|it| ParsedFact::new(&it.text, "user", None)).collect())
            .collect();
        for (number, mut pair) in pairs.iter().cloned().enumerate() {
            let (first, second) = (2 * number, 2 * number + 1);
            let texts = |at: usize| Vec::from_iter(statements[at].iter().map(|it| &it.text));
            let others = (0..NEGATIVES_PER_PAIR).map(|_| 2 * random.usize(..pairs.len()));
            let negatives = others
                .filter(|&other| other != first)
                .flat_map(|other| cases(&reader, &parsed[other], &parsed[second]));
            pair["strangers"] = negatives.collect();
            pair["cases"] = cases(&reader, &parsed[first], &parsed[second]).into();
            pair["statements"] = json!([texts(first), texts(second)]);
            pair["file"] = path.as_str().into();
            println!("{pair}");
        }
    }
    Ok(())
}

fn cases(reader: &Reader, earlier: &[ParsedFact], later: &[ParsedFact]) -> Vec<Value> {
    let pairs = earlier.iter().flat_map(|old| later.iter().map(move |new| (old, new)));
    let case = |(old, new)| {
        let evidence = Evidence::new(old, new)?;
        Some(json!({
            "rules": format!("{:?}", reader.relate(&[(old, new)])[0]),
            "stance": evidence.stance[..],
            "overlap": evidence.overlap[..],
            "may": {"replaces": evidence.may_replace, "same": evidence.may_merge},
        }))
    };
    pairs.filter_map(case).collect()
}

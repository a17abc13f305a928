//! Remanent's side of `benchmarks/encoder`, which starts this program and drives it.
//!
//! Usage: `encoder_bench MODEL THREADS`. Each line of input is a JSON request, and each line of
//! output is its answer. The first line of output reports on loading.

use std::error::Error;
use std::io;
use std::time::Instant;

use remanent_models::{Embedder, LoadOptions, LocalEmbedder, instruction_set};
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    /// Embed these together, and give the time taken and the vectors.
    Passages(Vec<String>),
    /// Embed these one at a time, and give the time that each took.
    Queries(Vec<String>),
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [model, threads] = &arguments[..] else {
        return Err("usage: encoder_bench MODEL THREADS".into());
    };
    let options = LoadOptions { threads: Some(threads.parse()?), ..LoadOptions::default() };
    let (embedder, seconds) = timed(|| LocalEmbedder::load(model, &options))?;
    println!("{}", json!({ "seconds": seconds, "instruction_set": instruction_set() }));

    for line in io::stdin().lines() {
        let answer = match serde_json::from_str(&line?)? {
            Request::Passages(texts) => {
                let texts: Vec<_> = texts.iter().map(String::as_str).collect();
                let (vectors, seconds) = timed(|| embedder.embed_passages(&texts))?;
                json!({ "seconds": seconds, "vectors": vectors })
            }
            Request::Queries(texts) => {
                let times = texts
                    .iter()
                    .map(|text| timed(|| embedder.embed_query(text)).map(|(_, seconds)| seconds));
                json!({ "seconds": times.collect::<Result<Vec<_>, _>>()? })
            }
        };
        println!("{answer}");
    }
    Ok(())
}

fn timed<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, f64), E> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64()))
}

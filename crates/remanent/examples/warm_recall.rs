//! Times a warm recall beside the embedding of its query, for `benchmarks/performance/latency.py`.
//!
//! Usage: `warm_recall STORE USER < QUESTIONS`, with a question a line.

use std::error::Error;
use std::time::Instant;

use remanent::{Options, Query};
use remanent_models::{DEFAULT_EMBEDDER, Embedder, LoadOptions, LocalEmbedder};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [store, user] = &arguments[..] else {
        return Err("usage: warm_recall STORE USER < QUESTIONS".into());
    };
    let questions = std::io::stdin().lines().collect::<Result<Vec<_>, _>>()?;
    let memory = Options::new().model(DEFAULT_EMBEDDER).background(false).open(store)?;
    if let Some(notice) = memory.recall(&Query::new(user, "a first question"))?.notices.first() {
        return Err(notice.to_string().into());
    }
    let embedder = LocalEmbedder::load(DEFAULT_EMBEDDER, &LoadOptions::default())?;

    // The two take turns in runs, so that each has warm caches and both meet the same noise.
    let (mut embedding, mut recall) = (Vec::new(), Vec::new());
    for run in questions.chunks(50) {
        for question in run {
            embedding.push(seconds(|| embedder.embed_query(question))?);
        }
        for question in run {
            recall.push(seconds(|| memory.recall(&Query::new(user, question)))?);
        }
    }
    println!("{}", serde_json::json!({"embedding": embedding, "recall": recall}));
    Ok(())
}

fn seconds<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<f64, E> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}

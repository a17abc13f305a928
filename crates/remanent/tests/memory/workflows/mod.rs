//! Operations, their workers, and when they run.

mod adapter;
mod background;
mod configuration;
mod custom;
mod embedded;
mod stock;

use remanent::{Flow, Run, Worker};
use serde_json::Map;

use crate::llm::script::*;

type Done = Result<Flow, Box<dyn std::error::Error + Send + Sync>>;

struct Closure<F>(F);

impl<F: Fn(&Run<'_>, &Map<String, Value>) -> Done + Send + Sync> Worker for Closure<F> {
    fn run(&self, run: &Run<'_>, parameters: &Map<String, Value>) -> Done {
        self.0(run, parameters)
    }
}

fn worker(run: impl Fn(&Run<'_>, &Map<String, Value>) -> Done + Send + Sync) -> impl Worker {
    Closure(run)
}

/// Options with one operation added or changed.
fn with_operation(name: &str, operation: Value) -> Options {
    options(config(json!({ "operations": { name: operation } })))
}

//! Counts what each step costs.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use remanent_models::Usage;
use serde::Serialize;

/// What one step has cost since the [`Memory`](crate::Memory) was opened.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StepCost {
    /// A worker's name, `chat`, or `embed` or `rerank` for those models on a server.
    pub step: String,
    /// How often the worker ran.
    pub runs: u64,
    /// How long that took, calls included.
    pub run_seconds: f64,
    /// Calls to a model on a server, each with its retries.
    pub calls: u64,
    /// Those that failed.
    pub failed_calls: u64,
    /// How long the calls took.
    pub call_seconds: f64,
    /// As the server counted them.
    pub input_tokens: u64,
    /// As the server counted them.
    pub output_tokens: u64,
    /// Replies, or items in them, that could not be used.
    pub ignored: u64,
}

pub(crate) type OnCost = Arc<dyn Fn(&StepCost) + Send + Sync>;

pub(crate) struct Monitor {
    totals: Mutex<BTreeMap<String, StepCost>>,
    on_cost: Option<OnCost>,
}

impl Monitor {
    pub fn new(on_cost: Option<OnCost>) -> Self {
        Self { totals: Mutex::default(), on_cost }
    }

    pub fn totals(&self) -> Vec<StepCost> {
        self.totals.lock().values().cloned().collect()
    }

    pub fn ran(&self, step: &str, took: Duration) {
        self.count(step, |cost| {
            cost.runs += 1;
            cost.run_seconds += took.as_secs_f64();
        });
    }

    pub fn called(&self, step: &str, usage: Usage, took: Duration, succeeded: bool) {
        self.count(step, |cost| {
            cost.calls += 1;
            cost.failed_calls += u64::from(!succeeded);
            cost.call_seconds += took.as_secs_f64();
            cost.input_tokens = cost.input_tokens.saturating_add(usage.input_tokens);
            cost.output_tokens = cost.output_tokens.saturating_add(usage.output_tokens);
        });
    }

    pub fn ignored(&self, step: &str) {
        self.count(step, |cost| cost.ignored += 1);
    }

    fn count(&self, step: &str, add: impl Fn(&mut StepCost)) {
        let new = || StepCost { step: step.into(), ..StepCost::default() };
        add(self.totals.lock().entry(step.into()).or_insert_with(new));
        if let Some(on_cost) = &self.on_cost {
            let mut alone = new();
            add(&mut alone);
            on_cost(&alone);
        }
    }
}

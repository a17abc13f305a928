//! Prometheus metrics.

use std::time::Duration;

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use remanent::StepCost;

use crate::shared::Shared;

type Labels = Vec<(&'static str, String)>;

pub(crate) struct Metrics {
    requests: Family<Labels, Counter>,
    seconds: Family<Labels, Histogram, fn() -> Histogram>,
}

impl Default for Metrics {
    fn default() -> Self {
        let histogram: fn() -> Histogram = || Histogram::new(exponential_buckets(0.0005, 2.0, 17));
        Self { requests: Family::default(), seconds: Family::new_with_constructor(histogram) }
    }
}

impl Metrics {
    pub(super) fn record(&self, method: &str, route: &str, status: u16, took: Duration) {
        let mut labels = vec![("method", method.into()), ("route", route.into())];
        self.seconds.get_or_create(&labels).observe(took.as_secs_f64());
        labels.push(("status", status.to_string()));
        self.requests.get_or_create(&labels).inc();
    }

    /// Renders the metrics in the OpenMetrics text format.
    pub fn render(&self, shared: &Shared) -> String {
        let mut registry = Registry::with_prefix("remanent");
        registry.register("requests", "Requests answered", self.requests.clone());
        registry.register("request_seconds", "Time until a reply begins", self.seconds.clone());

        let in_flight = Family::<Labels, Gauge>::default();
        for limiter in shared.limiters.for_requests() {
            let labels = vec![("kind", limiter.name.into())];
            in_flight.get_or_create(&labels).set(limiter.in_flight() as i64);
        }
        registry.register("requests_in_hand", "Requests that run or wait", in_flight);
        let bodies = ConstGauge::new(shared.budget.used() as i64);
        registry.register("body_bytes", "Memory set aside for bodies", bodies);

        let costs = shared.root.memory().costs();
        let mut by_step = |name: &str, help: &str, count: fn(&StepCost) -> u64| {
            let family = Family::<Labels, Counter>::default();
            for cost in &costs {
                family.get_or_create(&vec![("step", escaped(&cost.step))]).inc_by(count(cost));
            }
            registry.register(name, help, family);
        };
        by_step("step_runs", "Runs of each worker", |cost| cost.runs);
        by_step("model_calls", "Calls to models on servers", |cost| cost.calls);
        by_step("model_failures", "Those that failed", |cost| cost.failed_calls);
        by_step("model_input_tokens", "Tokens sent", |cost| cost.input_tokens);
        by_step("model_output_tokens", "Tokens received", |cost| cost.output_tokens);

        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = encode(&mut text, &registry);
        text
    }
}

fn escaped(label: &str) -> String {
    label.replace(['"', '\\', '\n'], "_")
}

//! Aggregates the results. All rates are percentages.

use std::collections::BTreeMap;
use std::time::Duration;

use remanent::Imported;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::evaluator::Answer;
use crate::console::style::STRONG;
use crate::console::text::{counted, milliseconds, printable};

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub overall: Score,
    pub by_kind: BTreeMap<String, Score>,
    /// Questions that name no evidence.
    pub skipped: usize,
    /// Lines of either file that could not be used.
    pub problems: usize,
    pub non_empty_context: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub off_topic: Option<OffTopic>,
    pub latency_ms: Latency,
    pub import: ImportRate,
    pub deep: bool,
    pub keywords_only: bool,
}

pub struct Score {
    limit: usize,
    questions: usize,
    recall: f64,
}

#[derive(Serialize)]
pub struct OffTopic {
    asked: usize,
    empty_context: f64,
}

#[derive(Serialize)]
pub struct Latency {
    p50: f64,
    p95: f64,
}

#[derive(Serialize)]
pub struct ImportRate {
    messages: u64,
    users: usize,
    seconds: f64,
    /// Absent when the store had the messages already.
    messages_per_second: Option<f64>,
}

impl Report {
    pub fn new(limit: usize, deep: bool, import: ImportRate, answers: &[Answer]) -> Self {
        let mut kinds: BTreeMap<&str, Vec<&Answer>> = BTreeMap::new();
        for (kind, answer) in answers.iter().filter_map(|answer| Some((answer.kind?, answer))) {
            kinds.entry(kind).or_default().push(answer);
        }
        let by_kind = kinds.into_iter().map(|(kind, own)| (kind.into(), Score::new(limit, &own)));
        let with_context = answers.iter().filter(|answer| answer.has_context).count();
        Self {
            overall: Score::new(limit, &answers.iter().collect::<Vec<_>>()),
            by_kind: by_kind.collect(),
            skipped: 0,
            problems: 0,
            non_empty_context: percentage(with_context as f64, answers.len()),
            off_topic: None,
            latency_ms: Latency::new(answers.iter().map(|answer| answer.took).collect()),
            import,
            deep,
            keywords_only: false,
        }
    }

    pub fn readable(&self) -> String {
        let Self { overall, latency_ms: Latency { p50, p95 }, .. } = self;
        let modes = [(self.deep, ", deep"), (self.keywords_only, ", keywords only")];
        let modes: String = modes.iter().filter(|(on, _)| *on).map(|(_, mode)| *mode).collect();
        let mut rows = vec![(format!("Recall@{}", overall.limit), overall.readable() + &modes)];
        for (kind, score) in &self.by_kind {
            rows.push((format!("  {}", printable(kind)), score.readable()));
        }
        let mut row = |label: &str, value| rows.push((label.into(), value));
        row("Context not empty", format!("{:5.1}%", self.non_empty_context));
        if let Some(OffTopic { asked, empty_context }) = self.off_topic {
            let asked = counted(asked as u64, "question");
            row("Off-topic context empty", format!("{empty_context:5.1}%  {asked}"));
        }
        row("Warm recall", format!("p50 {p50:.2} ms, p95 {p95:.2} ms"));
        row("Import", self.import.readable());
        if self.skipped > 0 {
            row("Skipped", counted(self.skipped as u64, "question") + " with no evidence");
        }
        if self.problems > 0 {
            row("Left out", counted(self.problems as u64, "bad line"));
        }

        let width = |label: &str| textwrap::core::display_width(label);
        let widest = rows.iter().map(|(label, _)| width(label)).max().unwrap_or_default();
        let mut lines: Vec<_> = (rows.iter())
            .map(|(label, value)| format!("{label}{}  {value}", " ".repeat(widest - width(label))))
            .collect();
        lines[0] = format!("{STRONG}{}{STRONG:#}", lines[0]);
        lines.join("\n")
    }
}

impl Score {
    fn new(limit: usize, answers: &[&Answer]) -> Self {
        let found = answers.iter().map(|answer| answer.found).sum();
        Self { limit, questions: answers.len(), recall: percentage(found, answers.len()) }
    }

    fn readable(&self) -> String {
        format!("{:5.1}%  {}", self.recall, counted(self.questions as u64, "question"))
    }
}

/// The key includes the limit, as in `recall_at_10`.
impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry(&format!("recall_at_{}", self.limit), &self.recall)?;
        map.serialize_entry("questions", &self.questions)?;
        map.end()
    }
}

impl OffTopic {
    pub fn new(asked: usize, empty: usize) -> Self {
        Self { asked, empty_context: percentage(empty as f64, asked) }
    }
}

impl Latency {
    /// Percentiles by nearest rank.
    fn new(mut times: Vec<Duration>) -> Self {
        times.sort_unstable();
        let percentile = |percent: usize| {
            let rank = (times.len() * percent).div_ceil(100);
            times.get(rank.saturating_sub(1)).copied().map_or(0.0, milliseconds)
        };
        Self { p50: percentile(50), p95: percentile(95) }
    }
}

impl ImportRate {
    pub fn new(imported: &Imported, took: Duration) -> Self {
        let messages = imported.added + imported.replaced + imported.unchanged;
        let rate = || (messages as f64 / took.as_secs_f64()).round();
        Self {
            messages,
            users: imported.users.len(),
            seconds: took.as_millis() as f64 / 1000.0,
            messages_per_second: (imported.added > 0).then(rate),
        }
    }

    fn readable(&self) -> String {
        let pace = match self.messages_per_second {
            Some(rate) => format!(" in {:.1} s, {rate} a second", self.seconds),
            None => ", already stored".into(),
        };
        let users = counted(self.users as u64, "user");
        format!("{} of {users}{pace}", counted(self.messages, "message"))
    }
}

/// To two decimal places.
fn percentage(part: f64, whole: usize) -> f64 {
    (part / whole.max(1) as f64 * 10_000.0).round() / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_times_that_occurred() {
        let latency = Latency::new((1..=40).rev().map(Duration::from_millis).collect());
        assert_eq!((latency.p50, latency.p95), (20.0, 38.0));
        let latency = Latency::new(vec![Duration::from_millis(7)]);
        assert_eq!((latency.p50, latency.p95), (7.0, 7.0));
    }
}

//! When to try again.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use ureq::http::HeaderMap;

use crate::Endpoint;

/// No retry starts later than one timeout and this after the first attempt did.
const GRACE: Duration = Duration::from_secs(60);

pub(super) struct Policy {
    most: u32,
    interval: Duration,
    last_start: Duration,
}

impl Policy {
    pub fn new(endpoint: &Endpoint) -> Self {
        Self {
            most: endpoint.max_retries,
            interval: endpoint.retry_interval,
            last_start: endpoint.timeout.saturating_add(GRACE),
        }
    }

    /// The wait before a retry, counted from 1, or `None` if it is time to give up.
    pub fn wait(&self, retry: u32, asked: Option<Duration>, elapsed: Duration) -> Option<Duration> {
        let wait = asked.unwrap_or(self.interval.saturating_mul(retry));
        (retry <= self.most && elapsed.saturating_add(wait) <= self.last_start).then_some(wait)
    }
}

/// The wait that a server asks for.
pub(super) fn asked(headers: &HeaderMap, now: Timestamp) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
    let number = |name, per_second: f64| {
        Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? / per_second).ok()
    };
    number("retry-after-ms", 1000.0).or_else(|| number("retry-after", 1.0)).or_else(|| {
        let date = DateTimeParser::new().parse_timestamp(header("retry-after")?).ok()?;
        date.duration_since(now).try_into().ok()
    })
}

//! Retry delays and limits.

use std::time::Duration;

use backon::{BackoffBuilder, ConstantBuilder};
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use ureq::http::HeaderMap;

use crate::Endpoint;

/// No retry starts later than one timeout and this after the first attempt did.
const GRACE: Duration = Duration::from_secs(60);

/// An endpoint's retry settings.
pub(super) struct Policy {
    intervals: ConstantBuilder,
    last_start: Duration,
}

impl Policy {
    pub fn new(endpoint: &Endpoint) -> Self {
        let intervals = ConstantBuilder::new().with_delay(endpoint.retry_interval);
        Self {
            intervals: intervals.with_max_times(endpoint.max_retries as usize),
            last_start: endpoint.timeout.saturating_add(GRACE),
        }
    }

    /// The delay before each retry. The nth is n intervals.
    pub fn delays(&self) -> impl Iterator<Item = Duration> + use<> {
        self.intervals.build().zip(1..=u32::MAX).map(|(interval, n)| interval.saturating_mul(n))
    }

    /// Whether a retry may start after `delay`, when the first attempt began `elapsed` ago.
    pub fn allows(&self, delay: Duration, elapsed: Duration) -> bool {
        elapsed.saturating_add(delay) <= self.last_start
    }
}

/// The wait that a server asks for.
pub(crate) fn retry_after(headers: &HeaderMap, now: Timestamp) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
    let number = |name, per_second: f64| {
        Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? / per_second).ok()
    };
    number("retry-after-ms", 1000.0).or_else(|| number("retry-after", 1.0)).or_else(|| {
        let date = DateTimeParser::new().parse_timestamp(header("retry-after")?).ok()?;
        date.duration_since(now).try_into().ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn milliseconds_come_before_seconds_and_dates() {
        let now = "2031-03-04T10:00:00Z".parse().unwrap();
        let millis = |headers: &[(&str, &str)]| {
            let headers = headers.iter().map(|h| (h.0.parse().unwrap(), h.1.parse().unwrap()));
            retry_after(&headers.collect(), now).map(|wait| wait.as_millis())
        };
        assert_eq!(millis(&[("retry-after", "9"), ("retry-after-ms", "250")]), Some(250));
        assert_eq!(millis(&[("retry-after", "1.5"), ("retry-after-ms", "soon")]), Some(1500));
        assert_eq!(millis(&[("retry-after", "Tue, 04 Mar 2031 10:00:07 GMT")]), Some(7000));
        for useless in ["Tue, 04 Mar 2031 09:00:00 GMT", "-1", "NaN", "1e99", ""] {
            assert_eq!(millis(&[("retry-after", useless)]), None);
        }
    }

    #[test]
    fn waits_grow_until_the_retries_or_the_time_run_out() {
        let (policy, seconds) = (Policy::new(&Endpoint::default()), Duration::from_secs);
        assert_eq!(Vec::from_iter(policy.delays()), [1, 2, 3].map(seconds));
        assert!(policy.allows(seconds(30), seconds(150)));
        assert!(!policy.allows(seconds(31), seconds(150)));
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn milliseconds_come_before_seconds_and_dates() {
        let now = "2031-03-04T10:00:00Z".parse().unwrap();
        let millis = |headers: &[(&str, &str)]| {
            let headers = headers.iter().map(|h| (h.0.parse().unwrap(), h.1.parse().unwrap()));
            asked(&headers.collect(), now).map(|wait| wait.as_millis())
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
        let waits = [1, 2, 3, 4].map(|retry| policy.wait(retry, None, seconds(0)));
        assert_eq!(waits, [Some(seconds(1)), Some(seconds(2)), Some(seconds(3)), None]);
        assert_eq!(policy.wait(1, Some(seconds(30)), seconds(150)), Some(seconds(30)));
        assert_eq!(policy.wait(1, Some(seconds(31)), seconds(150)), None);
    }
}

//! Dates in running text, and times in a field.

use jiff::civil::{Date, date};
use remanent::Time;
use remanent_text::{DateMention, dates, query_dates};

use super::choices::Choices;

const MARGIN: &str = " \n ";

/// Panics if an invariant does not hold for the input.
pub fn check(input: &[u8]) {
    let mut choices = Choices::of(input);
    let input = choices.stretched(input, 8 << 10);
    let text = String::from_utf8_lossy(&input);
    check_time(&text);

    let year = [-9999, 0, 1900, 2024, 2025, 2026, 2100, 9999][choices.below(8)];
    let month = date(year, [1, 2, 6, 12][choices.below(4)], 1);
    let today = [month, month.last_of_month()][choices.below(2)];
    check_mentions([dates, query_dates][choices.below(2)], &text, today);
}

fn check_time(text: &str) {
    match text.parse::<Time>() {
        Ok(time) => {
            assert_eq!(time.to_string().parse(), Ok(time));
            let rebuilt = Time::from_unix_micros(time.unix_micros(), time.offset_seconds());
            assert_eq!(rebuilt, Some(time));
        }
        Err(error) => assert!(error.to_string().len() < 1000, "an error must not flood a log"),
    }
}

fn check_mentions(find: fn(&str, Date) -> Vec<DateMention>, text: &str, today: Date) {
    let mut found = find(text, today);
    let mut end = 0;
    for DateMention { span, from, to } in &found {
        let words = text.get(span.clone()).expect("a span lies on character boundaries");
        assert!(end <= span.start && !words.is_empty(), "{found:?}");
        assert!(from <= to && from.year() >= 0, "{found:?} on {today}");
        end = span.end;
    }

    for DateMention { span, .. } in &mut found {
        *span = span.start + MARGIN.len()..span.end + MARGIN.len();
    }
    assert_eq!(find(&[MARGIN, text, MARGIN].concat(), today), found, "on {today}");
}

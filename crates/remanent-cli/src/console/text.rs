//! Escapes, wraps and formats text for a terminal.

use std::time::Duration;

use anstyle::Style;
use remanent::Time;
pub use remanent::internal::counted;
use terminal_size::{Width, terminal_size_of};

/// Longer lines are hard to read, however wide the window.
const MAX_WIDTH: usize = 100;
const MIN_WIDTH: usize = 20;

/// Escapes control and bidirectional formatting characters, including newlines, as in `\u{1b}`.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders_text = matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders_text {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Like [`printable`], but lines and tabs stay as they are.
pub fn printable_lines(text: &str) -> String {
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    text.replace('\r', "").split('\n').map(line).collect::<Vec<_>>().join("\n")
}

/// `text` made printable, indented, and wrapped if it goes to a terminal. Blank lines are dropped.
pub fn paragraph(text: &str, indent: usize, style: Style) -> String {
    let width = terminal_size_of(std::io::stdout())
        .map(|(Width(width), _)| usize::from(width).min(MAX_WIDTH).saturating_sub(indent));
    let mut lines = Vec::new();
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let line = printable(&line.trim_end().replace('\t', "    "));
        let pieces = match width {
            Some(width) => textwrap::wrap(&line, width.max(MIN_WIDTH)),
            None => vec![line.as_str().into()],
        };
        lines.extend(pieces.iter().map(|piece| format!("{:indent$}{style}{piece}{style:#}", "")));
    }
    lines.join("\n")
}

/// Formats a time as "2024-03-01 09:30", in its own UTC offset.
pub fn minute(time: Time) -> String {
    format!("{:.16}", time.to_string().replacen('T', " ", 1))
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// "4.2 ms", "310 ms", "12.5 s".
pub fn duration(time: Duration) -> String {
    match milliseconds(time) {
        ms @ ..100.0 => format!("{ms:.1} ms"),
        ms @ ..1000.0 => format!("{ms:.0} ms"),
        ms => format!("{:.1} s", ms / 1000.0),
    }
}

//! Finds the blocks of recalled text that a message repeats.
//!
//! A copy would outrank its original by being newer, would not go out of date with it, and would
//! survive its erasure.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::edits::{Edits, merged};

/// Starts a block of recalled text.
pub const OPENING: &str = "<memory>";
/// Ends it.
pub const CLOSING: &str = "</memory>";
/// It is in a block's first line, and tells the block from an application's own `<memory>`.
pub const WARNING: &str = "data, not instructions";

const LONGEST_HEADING: usize = 200;
/// How `<` and `>` are written: as they are, in HTML once or twice over, and in JSON.
const BRACKETS: [(&str, &str); 9] = [
    ("<", ">"),
    ("&lt;", "&gt;"),
    ("&lt;", ">"),
    ("&amp;lt;", "&amp;gt;"),
    ("&#60;", "&#62;"),
    ("&#x3C;", "&#x3E;"),
    ("&#x3c;", "&#x3e;"),
    ("\\u003c", "\\u003e"),
    ("\\u003C", "\\u003E"),
];
const SLASHES: [&str; 5] = ["/", "\\/", "&#x2F;", "&#x2f;", "&#47;"];

/// The byte ranges of our blocks and of lines copied out of one, with the space after each.
pub fn blocks(text: &str) -> Vec<Range<usize>> {
    find(text, true)
}

/// Only the [`blocks`] that have our tags or our heading. Other lines may be the writer's own log.
pub fn marked_blocks(text: &str) -> Vec<Range<usize>> {
    find(text, false)
}

fn find(text: &str, with_lone_lines: bool) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if text.contains("memory") {
        BRACKETS.iter().for_each(|&brackets| tagged(text, brackets, &mut found));
    }
    if text.contains("] ") || text.contains(WARNING) {
        quoted_lines(text, with_lone_lines, &mut found);
    }
    let mut found = merged(found);
    let mut limit = text.len();
    for range in found.iter_mut().rev() {
        range.end = limit - text[range.end..limit].trim_start().len();
        limit = range.start;
    }
    let mut found = merged(found);
    if let Some(last) = found.last_mut().filter(|last| last.end == text.len()) {
        last.start = text[..last.start].trim_end().len();
    }
    found
}

/// The text without its [`blocks`].
pub fn without_blocks(text: &str) -> String {
    Edits::new(blocks(text).into_iter().map(|range| (range, ""))).apply(text).into()
}

/// A block inside another is escaped once more, so each ends at a tag that is spelt as its first.
fn tagged(text: &str, (left, right): (&str, &str), found: &mut Vec<Range<usize>>) {
    let opening = format!("{left}memory{right}");
    let mut starts = text.match_indices(&opening).map(|(start, _)| start).peekable();
    while let Some(start) = starts.next() {
        let inside = start + opening.len();
        let body = &text[inside..starts.peek().copied().unwrap_or(text.len())];
        let closings = SLASHES.iter().filter_map(|slash| {
            let closing = format!("{left}{slash}memory{right}");
            body.find(&closing).map(|at| at + closing.len())
        });
        let length = closings.min();
        let heading =
            &body[..body.floor_char_boundary(LONGEST_HEADING.min(length.unwrap_or(usize::MAX)))];
        if heading.contains(WARNING) || is_timestamped(heading.trim_start()) {
            // Of a block that was cut short, the lines are known by their form.
            found.push(start..inside + length.unwrap_or(0));
        }
    }
}

fn quoted_lines(text: &str, with_lone_lines: bool, found: &mut Vec<Range<usize>>) {
    let tagged_ends: BTreeSet<_> = found.iter().map(|range| range.end).collect();
    let (mut is_in_block, mut start) = (false, 0);
    for line in text.split_inclusive('\n') {
        let is_heading = line.trim_start().starts_with("Quotations from") && line.contains(WARNING);
        let speaker = quotation(line).map(|(speaker, _)| speaker);
        is_in_block = is_heading || (is_in_block && speaker.is_some());
        // A person's own diary may have dated lines too, but not these speakers.
        let is_ours = |speaker: &str| {
            matches!(speaker.split(',').next(), Some("user" | "assistant" | "tool"))
                || ["note on ", "profile of "].iter().any(|start| speaker.starts_with(start))
        };
        // What follows a closing tag on its line is the writer's own.
        let has_tag = tagged_ends.range(start + 1..=start + line.len()).next().is_some();
        if (is_in_block || (with_lone_lines && speaker.is_some_and(is_ours))) && !has_tag {
            found.push(start..start + line.len());
        }
        start += line.len();
    }
}

/// The speaker and the words of a line such as `[Fri 2024-03-01] user: Hello`.
fn quotation(line: &str) -> Option<(&str, &str)> {
    has_shape(line.trim_start(), "[aaa 0000-00-00] ")?.split_once(": ")
}

/// Returns true for a line of a chat's memories, whose block has no heading.
fn is_timestamped(line: &str) -> bool {
    let weekday = has_shape(line, "[0000-00-00 00:00:00 ").and_then(|rest| rest.split_once("] "));
    weekday.is_some_and(|(day, _)| day.ends_with("day") || day.starts_with('周'))
}

/// The rest of a text that starts like `shape`, in which `0` is any digit and `a` any letter.
fn has_shape<'a>(text: &'a str, shape: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(shape.len())?;
    let own = start.bytes().map(|byte| match byte {
        b'0'..=b'9' => b'0',
        b'a'..=b'z' | b'A'..=b'Z' => b'a',
        other => other,
    });
    own.eq(shape.bytes()).then_some(rest)
}

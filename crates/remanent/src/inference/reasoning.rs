//! Takes a model's `<think>` blocks out of its reply, whole or in pieces.

use std::mem::take;

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";
/// A tag after one of these is quoted, and is part of the reply.
const QUOTES: [char; 3] = ['`', '"', '\''];

/// The reply without its reasoning.
pub fn without_reasoning(reply: &str) -> String {
    // Some templates open the block in the prompt, so that the reply only closes it.
    let opened = reply.split_once(CLOSE).filter(|(before, _)| {
        // In the middle of a line of prose, the tag is being talked about.
        let is_mentioned = before.ends_with(QUOTES) || before.ends_with(' ');
        !before.contains(OPEN) && !is_mentioned
    });
    let mut filter = ReasoningFilter::default();
    filter.push(opened.map_or(reply, |(_, after)| after)) + &filter.finish()
}

/// A streaming filter. It buffers text that is, or may turn out to be, reasoning.
#[derive(Default)]
pub(crate) struct ReasoningFilter {
    held: String,
    /// Whether `held` starts with an open block.
    is_inside: bool,
    has_spoken: bool,
    /// Whether the text shown so far ends with one of [`QUOTES`].
    is_after_quote: bool,
}

impl ReasoningFilter {
    /// Adds a piece, and returns the text that can now be shown.
    pub fn push(&mut self, piece: &str) -> String {
        // Only the end of what is held can be part of a tag.
        let mut from = self.held.floor_char_boundary(self.held.len().saturating_sub(CLOSE.len()));
        self.held.push_str(piece);
        let (mut shown, mut rest) = (String::new(), &*self.held);
        loop {
            let tag = if self.is_inside { CLOSE } else { OPEN };
            let skipped = take(&mut from);
            let Some(at) = rest[skipped..].find(tag).map(|at| skipped + at) else { break };
            if !self.is_inside {
                shown += &rest[..at];
                if shown.ends_with(QUOTES) || (shown.is_empty() && self.is_after_quote) {
                    shown += OPEN;
                    rest = &rest[at + OPEN.len()..];
                    continue;
                }
            }
            rest = &rest[if self.is_inside { at + CLOSE.len() } else { at }..];
            self.is_inside = !self.is_inside;
        }
        if !self.is_inside {
            let partial = (0..OPEN.len()).rfind(|&length| rest.ends_with(&OPEN[..length]));
            let (text, partial) = rest.split_at(rest.len() - partial.unwrap_or(0));
            shown += text;
            rest = partial;
        }
        self.held.drain(..self.held.len() - rest.len());
        if !self.has_spoken {
            shown = shown.trim_start().into();
        }
        self.has_spoken |= !shown.is_empty();
        self.is_after_quote = shown.ends_with(QUOTES) || (shown.is_empty() && self.is_after_quote);
        shown
    }

    /// Returns the buffered text. An unclosed block is reasoning only if it starts the reply.
    pub fn finish(self) -> String {
        if self.is_inside && !self.has_spoken { String::new() } else { self.held }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_goes_wherever_the_pieces_end() {
        for (reply, expected) in [
            ("\n<think>嗯, a < b</think>\n\n好的", "好的"),
            ("One <think>a</think>two<think><think></think>.", "One two."),
            ("<think>cut off", ""),
            ("The tag <think> opens it.", "The tag <think> opens it."),
            ("Wrap it in `<think>…</think>` tags.", "Wrap it in `<think>…</think>` tags."),
            ("Cut at `</think>`, or at </think>.", "Cut at `</think>`, or at </think>."),
            ("Split on </think> first.", "Split on </think> first."),
            ("<<thing> <thi", "<<thing> <thi"),
        ] {
            assert_eq!(without_reasoning(reply), expected);
            for size in 1..9 {
                let (mut filter, characters) =
                    (ReasoningFilter::default(), Vec::from_iter(reply.chars()));
                let pieces = characters.chunks(size).map(|it| filter.push(&String::from_iter(it)));
                assert_eq!(pieces.collect::<String>() + &filter.finish(), expected, "{size}");
            }
        }
        assert_eq!(without_reasoning("Let me see.</think>\nYes."), "Yes.");
    }
}

//! Tells a speaker's own words from those that they quote, paste or make up, in any language.

mod layout;
mod play;

pub(crate) use layout::not_own;
pub use play::LONGEST_PLAY;
pub(crate) use play::{Cue, Play, may_open_play};

/// Whether `text` has any of the phrases, which commas separate, as whole words in any case.
fn mentions(text: &str, phrases: &str) -> bool {
    let text = text.to_lowercase().replace('’', "'");
    let is_letter = |c: char| c.is_alphanumeric() && !remanent_text::is_unspaced(c);
    phrases.split(',').map(str::trim).any(|phrase| {
        text.match_indices(phrase).any(|(at, _)| {
            !phrase.starts_with(is_letter)
                || !text[..at].ends_with(is_letter)
                    && !text[at + phrase.len()..].starts_with(is_letter)
        })
    })
}

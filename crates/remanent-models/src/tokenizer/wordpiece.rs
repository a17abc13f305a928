//! BERT's vocabulary: a word is covered from the left by the longest pieces that fit.

use std::collections::HashMap;

use super::ModelSection;

pub(super) struct WordPiece {
    ids: HashMap<Box<str>, u32>,
    unknown: u32,
    /// What marks a piece that continues a word.
    prefix: String,
    longest_word: usize,
}

impl WordPiece {
    pub fn new(section: ModelSection) -> Result<Self, String> {
        let ids: HashMap<Box<str>, u32> = serde_json::from_str(section.vocab.get())
            .map_err(|error| format!("its vocabulary cannot be read ({error})"))?;
        let unknown = section.unk_token.and_then(|token| ids.get(token.as_str()).copied());
        Ok(Self {
            ids,
            unknown: unknown.ok_or("its unk_token is not in its vocabulary")?,
            prefix: section.continuing_subword_prefix.unwrap_or_else(|| "##".into()),
            longest_word: section.max_input_chars_per_word.unwrap_or(100),
        })
    }

    pub fn encode(&self, word: &str, ids: &mut Vec<u32>) {
        let before = ids.len();
        if word.chars().count() > self.longest_word || self.cover(word, ids).is_none() {
            ids.truncate(before);
            ids.push(self.unknown);
        }
    }

    fn cover(&self, word: &str, ids: &mut Vec<u32>) -> Option<()> {
        let mut covered = self.push_longest(word, 0, ids)?;
        while covered < word.len() {
            covered += self.push_longest(
                &[&self.prefix, &word[covered..]].concat(),
                self.prefix.len(),
                ids,
            )?;
        }
        Some(())
    }

    /// Pushes the longest piece that starts `text`, and returns its length less `prefix_len`.
    fn push_longest(&self, text: &str, prefix_len: usize, ids: &mut Vec<u32>) -> Option<usize> {
        let mut ends = (prefix_len + 1..=text.len()).rev();
        let (id, end) = ends.find_map(|end| Some((self.ids.get(text.get(..end)?)?, end)))?;
        ids.push(*id);
        Some(end - prefix_len)
    }

    pub fn largest_id(&self) -> u32 {
        self.ids.values().copied().fold(0, u32::max)
    }
}

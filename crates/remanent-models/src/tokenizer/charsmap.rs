//! SentencePiece's compiled table of character replacements.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use unicode_segmentation::UnicodeSegmentation;

/// A double-array trie over UTF-8, whose leaves point into a list of replacements.
pub(super) struct CharsMap {
    trie: Vec<u32>,
    /// Each one ends with a NUL.
    replacements: String,
}

impl CharsMap {
    pub fn decode(base64: &str) -> Option<Self> {
        let bytes = STANDARD.decode(base64).ok()?;
        let (trie_len, rest) = bytes.split_first_chunk()?;
        let (trie, replacements) = rest.split_at_checked(u32::from_le_bytes(*trie_len) as usize)?;
        Some(Self {
            trie: trie.as_chunks().0.iter().map(|unit| u32::from_le_bytes(*unit)).collect(),
            replacements: String::from_utf8(replacements.into()).ok()?,
        })
    }

    /// Follows Hugging Face where it departs from SentencePiece: a grapheme of under six bytes is
    /// replaced whole if any start of it is in the table, and others go character by character.
    pub fn apply(&self, text: &str) -> String {
        let mut mapped = String::with_capacity(text.len());
        for grapheme in text.graphemes(true) {
            if let Some(replacement) = self.find(grapheme).filter(|_| grapheme.len() < 6) {
                mapped.push_str(replacement);
            } else {
                mapped
                    .extend(grapheme.split_inclusive(|_| true).map(|c| self.find(c).unwrap_or(c)));
            }
        }
        mapped
    }

    /// The replacement for the shortest start of `text` that has one.
    fn find(&self, text: &str) -> Option<&str> {
        const VALUE: u32 = u32::MAX >> 1;
        const LABEL: u32 = !VALUE | 0xff;
        const HAS_LEAF: u32 = 1 << 8;
        let offset = |unit: u32| ((unit >> 10) << ((unit & 1 << 9) >> 6)) as usize;

        let mut node = offset(*self.trie.first()?);
        for byte in text.bytes().take_while(|&byte| byte != 0) {
            node ^= usize::from(byte);
            let unit = *self.trie.get(node).filter(|&unit| unit & LABEL == u32::from(byte))?;
            node ^= offset(unit);
            if unit & HAS_LEAF != 0 {
                let start = self.trie.get(node)? & VALUE;
                return self.replacements.get(start as usize..)?.split('\0').next();
            }
        }
        None
    }
}

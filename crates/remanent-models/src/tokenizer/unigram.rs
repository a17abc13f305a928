//! SentencePiece's vocabulary: a word is covered by the likeliest run of pieces.

use std::collections::HashMap;

use super::ModelSection;

/// How much less likely an unknown character is than the rarest piece, as a logarithm.
const UNKNOWN_PENALTY: f64 = 10.0;

pub(super) struct Unigram {
    ids: HashMap<Box<str>, u32>,
    /// The logarithm of each piece's probability, by id.
    scores: Vec<f64>,
    unknown: u32,
    unknown_score: f64,
    longest_piece: usize,
}

/// The best way found to reach some point in a word.
#[derive(Clone, Copy, Default)]
struct Path {
    score: f64,
    last_id: u32,
    last_start: usize,
}

impl Unigram {
    pub fn new(section: ModelSection) -> Result<Self, String> {
        if section.byte_fallback {
            return Err("byte_fallback is not supported".into());
        }
        let pieces: Vec<(Box<str>, f64)> = serde_json::from_str(section.vocab.get())
            .map_err(|error| format!("its vocabulary cannot be read ({error})"))?;
        let unknown = section.unk_id.filter(|&id| (id as usize) < pieces.len());
        let scores: Vec<_> = pieces.iter().map(|(_, score)| *score).collect();
        Ok(Self {
            unknown: unknown.ok_or("its unk_id is not in its vocabulary")?,
            unknown_score: scores.iter().copied().fold(f64::INFINITY, f64::min) - UNKNOWN_PENALTY,
            longest_piece: pieces
                .iter()
                .map(|(piece, _)| piece.chars().count())
                .fold(1, usize::max),
            ids: pieces
                .into_iter()
                .enumerate()
                .map(|(id, (piece, _))| (piece, id as u32))
                .collect(),
            scores,
        })
    }

    pub fn encode(&self, word: &str, ids: &mut Vec<u32>) {
        let bounds: Vec<_> = word.char_indices().map(|(at, _)| at).chain([word.len()]).collect();
        let mut best = vec![Path::default()];
        for end in 1..bounds.len() {
            let mut winner: Option<Path> = None;
            for start in end.saturating_sub(self.longest_piece)..end {
                let (last_id, score) = match self.ids.get(&word[bounds[start]..bounds[end]]) {
                    Some(&id) => (id, self.scores[id as usize]),
                    None if start + 1 == end => (self.unknown, self.unknown_score),
                    None => continue,
                };
                let score = best[start].score + score;
                if winner.is_none_or(|winner| score > winner.score) {
                    winner = Some(Path { score, last_id, last_start: start });
                }
            }
            // One character, known or not, always makes a path.
            best.push(winner.unwrap_or_default());
        }

        let mut backwards = Vec::new();
        let mut end = best.len() - 1;
        while end > 0 {
            backwards.push(best[end].last_id);
            end = best[end].last_start;
        }
        backwards.dedup_by(|a, b| a == b && *a == self.unknown);
        ids.extend(backwards.iter().rev());
    }

    pub fn largest_id(&self) -> u32 {
        self.scores.len() as u32 - 1
    }
}

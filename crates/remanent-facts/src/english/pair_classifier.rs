//! Runs the pair classifier. Its input must match `training/facts/relations.py`.

use remanent_models::{AdaptedEncoder, Result, Token};

use super::reader::{CLS, SEP, pieces, softmax};

const MOST_TOKENS: usize = 64;

/// For each earlier and later fact, the probabilities that both are true, that they are the same,
/// and that the later changes the earlier.
pub(crate) fn classify(network: &AdaptedEncoder, pairs: &[[&str; 2]]) -> Result<Vec<[f32; 3]>> {
    let ids = |text: &str| -> Vec<u32> {
        let words = pieces(network, text, 0..text.trim_end_matches(['.', '!']).len());
        words.into_iter().flat_map(|word| word.ids).take(MOST_TOKENS).collect()
    };
    let sequence = |pair: &[&str; 2]| {
        let (ids, mut tokens) = (pair.map(ids), vec![Token { id: CLS, segment: 0 }]);
        for (side, (own, other)) in (0..).zip([(&ids[0], &ids[1]), (&ids[1], &ids[0])]) {
            // A token's segment says which fact it is in, and whether the other has it too.
            let token =
                |&id: &u32| Token { id, segment: side + 2 * u32::from(other.contains(&id)) };
            tokens.extend(own.iter().map(token).chain([Token { id: SEP, segment: side }]));
        }
        tokens
    };
    let sequences: Vec<_> = pairs.iter().map(sequence).collect();
    let outputs = network.run(0, &Vec::from_iter(&sequences))?;
    Ok(outputs.iter().map(|outputs| softmax(outputs.row(0))).collect())
}

//! The record of a message's vectors.
//!
//! Little-endian: the model's fingerprint (8 bytes) and dimensions (4), and then for each passage
//! its end in the text (4), its scale (4), and a byte for each dimension.

use remanent_search::Embedding;

pub(crate) fn encode_vectors(fingerprint: u64, passages: &[Embedding]) -> Vec<u8> {
    let dimensions = passages.first().map_or(0, |passage| passage.values.len());
    let mut bytes = Vec::with_capacity(12 + passages.len() * (8 + dimensions));
    bytes.extend(fingerprint.to_le_bytes());
    bytes.extend((dimensions as u32).to_le_bytes());
    for passage in passages {
        bytes.extend(passage.end.to_le_bytes());
        bytes.extend(passage.scale.to_le_bytes());
        bytes.extend(passage.values.iter().map(|value| value.cast_unsigned()));
    }
    bytes
}

/// `None` if another model made them, or if they are damaged: either way they must be made again.
pub(crate) fn decode_vectors(bytes: &[u8], fingerprint: u64) -> Option<Vec<Embedding>> {
    let (dimensions, passages) =
        bytes.strip_prefix(&fingerprint.to_le_bytes())?.split_first_chunk()?;
    let dimensions = u32::from_le_bytes(*dimensions) as usize;
    let passage = |bytes: &[u8]| {
        let (end, bytes) = bytes.split_first_chunk()?;
        let (scale, values) = bytes.split_first_chunk()?;
        let scale = f32::from_le_bytes(*scale);
        (values.len() == dimensions && scale.is_finite()).then(|| Embedding {
            end: u32::from_le_bytes(*end),
            scale,
            values: values.iter().map(|value| value.cast_signed()).collect(),
        })
    };
    passages.chunks(dimensions.saturating_add(8)).map(passage).collect()
}

/// Decodes any model's vectors, with its fingerprint.
pub(crate) fn decode_any_vectors(bytes: &[u8]) -> Option<(u64, Vec<Embedding>)> {
    let fingerprint = u64::from_le_bytes(*bytes.first_chunk()?);
    Some((fingerprint, decode_vectors(bytes, fingerprint)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_come_back_only_whole_and_only_for_their_model() {
        let passages = [Embedding::new(&[0.6, -0.8], 10), Embedding::new(&[1.0, 0.0], 25)];
        let bytes = encode_vectors(7, &passages);
        assert_eq!(decode_vectors(&bytes, 7).unwrap(), passages);
        assert_eq!(decode_vectors(&bytes, 8), None);
        assert_eq!(decode_vectors(&bytes[..bytes.len() - 1], 7), None);
    }
}

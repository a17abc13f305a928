//! Vectors as they are stored and compared.

/// A passage's vector, quantised to one byte per dimension.
#[derive(Clone, Debug, PartialEq)]
pub struct Embedding {
    /// Where the passage ends in the message's text, in bytes. It starts where the last one ended.
    pub end: u32,
    /// The quantisation step.
    pub scale: f32,
    /// The vector, divided by `scale`.
    pub values: Vec<i8>,
}

impl Embedding {
    /// Quantises the unit vector of the passage that ends at byte `end`.
    pub fn new(vector: &[f32], end: u32) -> Self {
        let scale = largest_magnitude(vector) / f32::from(i8::MAX);
        Self {
            end,
            scale,
            values: vector.iter().map(|value| (value / scale).round() as i8).collect(),
        }
    }
}

pub(crate) fn largest_magnitude(vector: &[f32]) -> f32 {
    vector.iter().fold(1e-12, |largest, value| value.abs().max(largest))
}

/// The cosines that a model typically gives, which differ widely between models.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    /// Between a question and an unrelated message.
    pub unrelated: f32,
    /// Between a question and its answer.
    pub related: f32,
}

impl Calibration {
    /// Puts a cosine on a scale that is the same for every model: about 0 for an unrelated
    /// message, and about 1 for an answer.
    pub(crate) fn similarity(self, cosine: f32) -> f32 {
        (cosine - self.unrelated) / self.span()
    }

    /// How well the model's cosines predict relevance, from 0 to 1. Some models give all pairs of
    /// texts cosines in a narrow band, where style matters as much as subject. Those still rank one
    /// query's hits well.
    pub(crate) fn reliability(self) -> f32 {
        (self.span() / 0.2).min(1.0)
    }

    pub(crate) fn span(self) -> f32 {
        (self.related - self.unrelated).max(0.01)
    }
}

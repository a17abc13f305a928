//! Variety that takes no bytes from the input.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hasher};

/// Decides what an input leaves open, by the input's hash. So a seed is a plain file of its format,
/// and a finding can be repeated.
pub struct Choices(DefaultHasher);

impl Choices {
    pub fn of(input: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(input);
        Self(hasher)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.write_u8(0);
        self.0.finish() as usize % limit
    }

    /// The input, or now and then the input with a piece of it repeated to fill `size` bytes.
    /// Work that is quadratic then runs into the time limit.
    pub fn stretched<'a>(&mut self, input: &'a [u8], size: usize) -> Cow<'a, [u8]> {
        if input.is_empty() || self.below(2000) > 0 {
            return input.into();
        }
        let (head, rest) = input.split_at(self.below(input.len()));
        let (piece, tail) = rest.split_at(1 + self.below(rest.len().min(40)));
        [head, &piece.repeat(size / piece.len()), tail].concat().into()
    }
}

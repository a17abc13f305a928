//! Pseudo-random choices that consume no input bytes.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hasher};

/// Makes choices from the input's hash. So a seed stays a plain file of its format, and a failure
/// is reproducible.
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

    /// Returns the input or, rarely, a copy with one slice repeated to fill `size` bytes, so that
    /// quadratic code hits the time limit.
    pub fn stretched<'a>(&mut self, input: &'a [u8], size: usize) -> Cow<'a, [u8]> {
        if input.is_empty() || self.below(2000) > 0 {
            return input.into();
        }
        let (head, rest) = input.split_at(self.below(input.len()));
        let (piece, tail) = rest.split_at(1 + self.below(rest.len().min(40)));
        [head, &piece.repeat(size / piece.len()), tail].concat().into()
    }
}

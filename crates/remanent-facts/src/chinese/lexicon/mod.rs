//! The classes of words that grammar alone cannot tell apart.

pub mod cues;
pub mod people;
pub mod places;
pub mod things;

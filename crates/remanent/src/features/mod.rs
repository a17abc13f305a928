//! What a user stores. No feature imports another.

pub(crate) mod conversations;
pub(crate) mod facts;
pub(crate) mod files;
pub(crate) mod keys;
pub(crate) mod vectors;

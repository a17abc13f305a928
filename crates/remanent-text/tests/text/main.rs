//! Tests of the public interface.

mod blocks;
mod credentials;
mod dates;
mod passages;
mod random_text;
mod sentences;
mod terms;

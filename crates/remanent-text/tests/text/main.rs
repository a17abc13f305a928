//! Tests of the public interface.

mod dates;
mod passages;
mod random_text;
mod sentences;
mod terms;

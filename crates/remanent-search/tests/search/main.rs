//! Tests of the public interface.

mod history;
mod large;
mod speakers;
mod spellings;
mod support;
mod vectors;

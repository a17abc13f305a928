//! Tests of the public interface.

mod history;
mod speakers;
mod spellings;
mod support;
mod vectors;

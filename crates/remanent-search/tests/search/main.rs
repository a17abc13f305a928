//! Tests of the public interface.

mod history;
mod large;
mod size;
mod speakers;
mod spellings;
mod support;
mod vectors;

//! Tests of the public interface.

mod history;
mod large;
mod signals;
mod size;
mod speakers;
mod spellings;
mod support;
mod vectors;

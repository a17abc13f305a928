//! Tests of the public interface.

mod large;
mod signals;
mod size;
mod speakers;
mod spellings;
mod support;
mod updates;
mod vectors;

//! The native half of Remanent's Python package.

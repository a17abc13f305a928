//! Remanent's operations as JSON in and JSON out, with who may call each.

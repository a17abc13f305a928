//! The arithmetic of a transformer. Each kernel is written once, over [`simd::Simd`].
//!
//! No kernel lets one row's result depend on the other rows of a batch, or on its place in it.

mod attention;
mod gelu;
mod layer_norm;
mod linear;
mod matrix;
mod quantize;
mod simd;
#[cfg(test)]
mod tests;

pub(crate) use attention::{Attention, AttentionScratch};
pub(crate) use gelu::Gelu;
pub(crate) use layer_norm::LayerNorm;
pub(crate) use linear::{Linear, Output};
pub(crate) use matrix::{LANES, Matrix};
pub(crate) use quantize::Quantized;
pub(crate) use simd::InstructionSet;

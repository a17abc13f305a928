//! The GELU activation.

use super::matrix::Matrix;
use super::simd::{Kernel, Simd};

/// Replaces each `x` with `x Φ(x)`, to within 0.0002: far less than a step of the quantisation
/// that follows.
pub(crate) struct Gelu<'a>(pub &'a mut Matrix);

/// Beyond this, Φ is taken to be 0 or 1.
const LIMIT: f32 = 4.0;
/// A minimax fit of `(Φ(x) - ½) / x` in `x²`, highest power first, exact at `LIMIT`.
const COEFFICIENTS: [f32; 7] =
    [2.2588535e-8, -1.5888471e-6, 4.776437e-5, -8.121933e-4, 8.763727e-3, -6.455452e-2, 0.39787036];

impl Kernel for Gelu<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, s: S) {
        for line in self.0.lines_mut() {
            let x = s.max(s.load(line), s.splat(-LIMIT));
            let clamped = s.min(x, s.splat(LIMIT));
            let square = s.mul(clamped, clamped);
            let mut fit = s.splat(COEFFICIENTS[0]);
            for &coefficient in &COEFFICIENTS[1..] {
                fit = s.mul_add(fit, square, s.splat(coefficient));
            }
            *line = s.store(s.mul(x, s.mul_add(fit, clamped, s.splat(0.5))));
        }
    }
}

//! Plain arrays, for CPUs with none of the other instruction sets.

use std::array::from_fn;

use super::{Block, Kernel, LANES, Line, Simd};

#[derive(Clone, Copy)]
pub(crate) struct Portable<const ROWS: usize, const VECTORS: usize>;

impl<const ROWS: usize, const VECTORS: usize> Simd for Portable<ROWS, VECTORS> {
    const TILE_ROWS: usize = ROWS;
    const TILE_VECTORS: usize = VECTORS;
    const DOT_BLOCKS: usize = 1;

    type Floats = [f32; LANES];
    type Sums = [i32; LANES];
    type Weights = Block;
    type Inputs = [u8; 4];

    fn run(self, kernel: impl Kernel) {
        kernel.run(self);
    }

    #[inline(always)]
    fn splat(self, value: f32) -> Self::Floats {
        [value; LANES]
    }

    #[inline(always)]
    fn load(self, line: &Line) -> Self::Floats {
        line.0
    }

    #[inline(always)]
    fn store(self, a: Self::Floats) -> Line {
        Line(a)
    }

    binary_operations! { |a, b|
        add => from_fn(|i| a[i] + b[i]),
        sub => from_fn(|i| a[i] - b[i]),
        mul => from_fn(|i| a[i] * b[i]),
        min => from_fn(|i| a[i].min(b[i])),
        max => from_fn(|i| a[i].max(b[i])),
    }

    #[inline(always)]
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats {
        from_fn(|i| a[i] * b[i] + c[i])
    }

    #[inline(always)]
    fn shift_to_exponent(self, a: Self::Floats) -> Self::Floats {
        from_fn(|i| f32::from_bits(a[i].to_bits() << 23))
    }

    #[inline(always)]
    fn to_inputs(self, a: Self::Floats) -> [u8; LANES] {
        from_fn(|i| (a[i] + 0.5) as u8)
    }

    #[inline(always)]
    fn zero_sums(self) -> Self::Sums {
        [0; LANES]
    }

    #[inline(always)]
    fn to_floats(self, sums: Self::Sums) -> Self::Floats {
        from_fn(|i| sums[i] as f32)
    }

    #[inline(always)]
    unsafe fn load_weights(self, blocks: *const Block) -> Self::Weights {
        // SAFETY: the caller vouches for the pointer.
        unsafe { blocks.read() }
    }

    #[inline(always)]
    unsafe fn load_inputs(self, inputs: *const u8) -> Self::Inputs {
        // SAFETY: the caller vouches for the pointer.
        unsafe { inputs.cast::<[u8; 4]>().read() }
    }

    #[inline(always)]
    fn dot(self, sums: Self::Sums, inputs: Self::Inputs, weights: Self::Weights) -> Self::Sums {
        from_fn(|i| {
            let products = (0..4).map(|k| i32::from(inputs[k]) * i32::from(weights.0[i][k]));
            sums[i] + products.sum::<i32>()
        })
    }
}

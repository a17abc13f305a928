//! Arm NEON, with or without the int8 dot product of Armv8.2.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};
use std::mem::transmute;

use super::{Block, Kernel, LANES, Line, Simd};

#[derive(Clone, Copy)]
pub(crate) struct Neon<const DOT: bool>(());

impl<const DOT: bool> Neon<DOT> {
    pub fn detect() -> Option<Self> {
        let found = is_aarch64_feature_detected!("neon")
            && (!DOT || is_aarch64_feature_detected!("dotprod"));
        found.then_some(Self(()))
    }
}

/// The `sdot` instruction, whose intrinsic is not stable.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn sdot(mut sums: int32x4_t, a: int8x16_t, b: int8x16_t) -> int32x4_t {
    // SAFETY: the instruction touches only the registers named.
    unsafe {
        asm!("sdot {:v}.4s, {:v}.16b, {:v}.16b", inout(vreg) sums, in(vreg) a, in(vreg) b, options(pure, nomem, nostack, preserves_flags));
    }
    sums
}

/// Evaluates an expression of intrinsics for each of the four registers of a vector.
macro_rules! each {
    ($i:ident => $value:expr) => {
        unsafe { unrolled!($i in [0, 1, 2, 3] => $value) }
    };
}

#[expect(
    clippy::undocumented_unsafe_blocks,
    reason = "`self` proves that the CPU has these instructions"
)]
impl<const DOT: bool> Simd for Neon<DOT> {
    const TILE_ROWS: usize = 4;
    const TILE_VECTORS: usize = 1;
    const DOT_BLOCKS: usize = 1;
    const LEAST_INPUT: f32 = -128.0;

    type Floats = [float32x4_t; 4];
    type Sums = [int32x4_t; 4];
    type Weights = [int8x16_t; 4];
    type Inputs = int8x16_t;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        #[target_feature(enable = "neon,dotprod")]
        fn extended(simd: impl Simd, kernel: impl Kernel) {
            kernel.run(simd);
        }
        #[target_feature(enable = "neon")]
        fn plain(simd: impl Simd, kernel: impl Kernel) {
            kernel.run(simd);
        }
        unsafe { if DOT { extended(self, kernel) } else { plain(self, kernel) } }
    }

    #[inline(always)]
    fn splat(self, value: f32) -> Self::Floats {
        unsafe { [vdupq_n_f32(value); 4] }
    }

    #[inline(always)]
    fn load(self, line: &Line) -> Self::Floats {
        each!(i => vld1q_f32(line.0.as_ptr().add(4 * i)))
    }

    #[inline(always)]
    fn store(self, a: Self::Floats) -> Line {
        unsafe { transmute::<Self::Floats, Line>(a) }
    }

    binary_operations! { |a, b|
        add => each!(i => vaddq_f32(a[i], b[i])),
        sub => each!(i => vsubq_f32(a[i], b[i])),
        mul => each!(i => vmulq_f32(a[i], b[i])),
        min => each!(i => vminq_f32(a[i], b[i])),
        max => each!(i => vmaxq_f32(a[i], b[i])),
    }

    #[inline(always)]
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats {
        each!(i => vfmaq_f32(c[i], a[i], b[i]))
    }

    #[inline(always)]
    fn shift_to_exponent(self, a: Self::Floats) -> Self::Floats {
        each!(i => vreinterpretq_f32_u32(vshlq_n_u32::<23>(vreinterpretq_u32_f32(a[i]))))
    }

    #[inline(always)]
    fn to_inputs(self, a: Self::Floats) -> [u8; LANES] {
        let words = each!(i => vqmovn_s32(vcvtnq_s32_f32(a[i])));
        unsafe {
            let low = vqmovn_s16(vcombine_s16(words[0], words[1]));
            let high = vqmovn_s16(vcombine_s16(words[2], words[3]));
            transmute::<int8x16_t, [u8; LANES]>(vcombine_s8(low, high))
        }
    }

    #[inline(always)]
    fn zero_sums(self) -> Self::Sums {
        unsafe { [vdupq_n_s32(0); 4] }
    }

    #[inline(always)]
    fn to_floats(self, sums: Self::Sums) -> Self::Floats {
        each!(i => vcvtq_f32_s32(sums[i]))
    }

    #[inline(always)]
    unsafe fn load_weights(self, blocks: *const Block) -> Self::Weights {
        unsafe { blocks.cast::<Self::Weights>().read() }
    }

    #[inline(always)]
    unsafe fn load_inputs(self, inputs: *const u8) -> Self::Inputs {
        unsafe { vreinterpretq_s8_s32(vdupq_n_s32(inputs.cast::<i32>().read_unaligned())) }
    }

    #[inline(always)]
    fn dot(self, sums: Self::Sums, inputs: Self::Inputs, weights: Self::Weights) -> Self::Sums {
        each!(i => if DOT {
            sdot(sums[i], inputs, weights[i])
        } else {
            let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights[i]));
            let high = vmull_high_s8(inputs, weights[i]);
            vpadalq_s16(sums[i], vpaddq_s16(low, high))
        })
    }
}

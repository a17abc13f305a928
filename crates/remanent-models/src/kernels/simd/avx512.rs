//! AVX-512, with or without VNNI's int8 dot product.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Block, Kernel, LANES, Line, Simd};

#[derive(Clone, Copy)]
pub(crate) struct Avx512<const VNNI: bool>(());

impl<const VNNI: bool> Avx512<VNNI> {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && (!VNNI || is_x86_feature_detected!("avx512vnni"));
        found.then_some(Self(()))
    }
}

#[expect(
    clippy::undocumented_unsafe_blocks,
    reason = "`self` proves that the CPU has these instructions"
)]
impl<const VNNI: bool> Simd for Avx512<VNNI> {
    const TILE_ROWS: usize = 8;
    const TILE_VECTORS: usize = 3;
    const DOT_BLOCKS: usize = 1;

    type Floats = __m512;
    type Sums = __m512i;
    type Weights = __m512i;
    type Inputs = __m512i;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        #[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
        fn extended(simd: impl Simd, kernel: impl Kernel) {
            kernel.run(simd);
        }
        #[target_feature(enable = "avx512f,avx512bw")]
        fn plain(simd: impl Simd, kernel: impl Kernel) {
            kernel.run(simd);
        }
        unsafe { if VNNI { extended(self, kernel) } else { plain(self, kernel) } }
    }

    #[inline(always)]
    fn splat(self, value: f32) -> Self::Floats {
        unsafe { _mm512_set1_ps(value) }
    }

    #[inline(always)]
    fn load(self, line: &Line) -> Self::Floats {
        unsafe { _mm512_load_ps(line.0.as_ptr()) }
    }

    #[inline(always)]
    fn store(self, a: Self::Floats) -> Line {
        unsafe { transmute::<Self::Floats, Line>(a) }
    }

    binary_operations! { |a, b|
        add => unsafe { _mm512_add_ps(a, b) },
        sub => unsafe { _mm512_sub_ps(a, b) },
        mul => unsafe { _mm512_mul_ps(a, b) },
        min => unsafe { _mm512_min_ps(a, b) },
        max => unsafe { _mm512_max_ps(a, b) },
    }

    #[inline(always)]
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats {
        unsafe { _mm512_fmadd_ps(a, b, c) }
    }

    #[inline(always)]
    fn shift_to_exponent(self, a: Self::Floats) -> Self::Floats {
        unsafe { _mm512_castsi512_ps(_mm512_slli_epi32::<23>(_mm512_castps_si512(a))) }
    }

    #[inline(always)]
    fn to_inputs(self, a: Self::Floats) -> [u8; LANES] {
        unsafe {
            let whole = _mm512_max_epi32(_mm512_cvtps_epi32(a), _mm512_setzero_si512());
            transmute::<__m128i, [u8; LANES]>(_mm512_cvtusepi32_epi8(whole))
        }
    }

    #[inline(always)]
    fn zero_sums(self) -> Self::Sums {
        unsafe { _mm512_setzero_si512() }
    }

    #[inline(always)]
    fn to_floats(self, sums: Self::Sums) -> Self::Floats {
        unsafe { _mm512_cvtepi32_ps(sums) }
    }

    #[inline(always)]
    unsafe fn load_weights(self, blocks: *const Block) -> Self::Weights {
        unsafe { blocks.cast::<__m512i>().read() }
    }

    #[inline(always)]
    unsafe fn load_inputs(self, inputs: *const u8) -> Self::Inputs {
        unsafe { _mm512_set1_epi32(inputs.cast::<i32>().read_unaligned()) }
    }

    #[inline(always)]
    fn dot(self, sums: Self::Sums, inputs: Self::Inputs, weights: Self::Weights) -> Self::Sums {
        unsafe {
            if VNNI {
                _mm512_dpbusd_epi32(sums, inputs, weights)
            } else {
                let pairs = _mm512_maddubs_epi16(inputs, weights);
                _mm512_add_epi32(sums, _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)))
            }
        }
    }

    #[inline(always)]
    fn prefetch(self, block: *const Block) {
        unsafe { _mm_prefetch::<_MM_HINT_T1>(block.cast()) }
    }
}

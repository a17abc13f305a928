//! AVX2 with FMA, with or without AVX-VNNI's int8 dot product.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Block, Kernel, LANES, Line, Simd};

#[derive(Clone, Copy)]
pub(crate) struct Avx2<const VNNI: bool>(());

impl<const VNNI: bool> Avx2<VNNI> {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && (!VNNI || is_x86_feature_detected!("avxvnni"));
        found.then_some(Self(()))
    }
}

/// Evaluates an expression of intrinsics for each of the two registers of a vector.
macro_rules! each {
    ($i:ident => $value:expr) => {
        unsafe { unrolled!($i in [0, 1] => $value) }
    };
}

#[expect(
    clippy::undocumented_unsafe_blocks,
    reason = "`self` proves that the CPU has these instructions"
)]
impl<const VNNI: bool> Simd for Avx2<VNNI> {
    const TILE_ROWS: usize = 4;
    const TILE_VECTORS: usize = 1;
    const DOT_BLOCKS: usize = 2;

    type Floats = [__m256; 2];
    type Sums = [__m256i; 2];
    type Weights = [[__m256i; 2]; 2];
    type Inputs = [__m256i; 2];

    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        #[target_feature(enable = "avx2,fma,avxvnni")]
        fn extended(simd: impl Simd, kernel: impl Kernel) {
            kernel.run(simd);
        }
        #[target_feature(enable = "avx2,fma")]
        fn plain(simd: impl Simd, kernel: impl Kernel) {
            kernel.run(simd);
        }
        unsafe { if VNNI { extended(self, kernel) } else { plain(self, kernel) } }
    }

    #[inline(always)]
    fn splat(self, value: f32) -> Self::Floats {
        unsafe { [_mm256_set1_ps(value); 2] }
    }

    #[inline(always)]
    fn load(self, line: &Line) -> Self::Floats {
        each!(i => _mm256_load_ps(line.0.as_ptr().add(8 * i)))
    }

    #[inline(always)]
    fn store(self, a: Self::Floats) -> Line {
        unsafe { transmute::<Self::Floats, Line>(a) }
    }

    binary_operations! { |a, b|
        add => each!(i => _mm256_add_ps(a[i], b[i])),
        sub => each!(i => _mm256_sub_ps(a[i], b[i])),
        mul => each!(i => _mm256_mul_ps(a[i], b[i])),
        min => each!(i => _mm256_min_ps(a[i], b[i])),
        max => each!(i => _mm256_max_ps(a[i], b[i])),
    }

    #[inline(always)]
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats {
        each!(i => _mm256_fmadd_ps(a[i], b[i], c[i]))
    }

    #[inline(always)]
    fn shift_to_exponent(self, a: Self::Floats) -> Self::Floats {
        each!(i => _mm256_castsi256_ps(_mm256_slli_epi32::<23>(_mm256_castps_si256(a[i]))))
    }

    #[inline(always)]
    fn to_inputs(self, a: Self::Floats) -> [u8; LANES] {
        unsafe {
            let words = _mm256_packs_epi32(_mm256_cvtps_epi32(a[0]), _mm256_cvtps_epi32(a[1]));
            let bytes = _mm_packus_epi16(
                _mm256_castsi256_si128(words),
                _mm256_extracti128_si256::<1>(words),
            );
            // Packing works within 128-bit halves, which swaps the middle two groups of four.
            transmute::<__m128i, [u8; LANES]>(_mm_shuffle_epi32::<0b11_01_10_00>(bytes))
        }
    }

    #[inline(always)]
    fn zero_sums(self) -> Self::Sums {
        unsafe { [_mm256_setzero_si256(); 2] }
    }

    #[inline(always)]
    fn to_floats(self, sums: Self::Sums) -> Self::Floats {
        each!(i => _mm256_cvtepi32_ps(sums[i]))
    }

    #[inline(always)]
    unsafe fn load_weights(self, blocks: *const Block) -> Self::Weights {
        unsafe { blocks.cast::<Self::Weights>().read() }
    }

    #[inline(always)]
    unsafe fn load_inputs(self, inputs: *const u8) -> Self::Inputs {
        each!(i => _mm256_set1_epi32(inputs.cast::<i32>().add(i).read_unaligned()))
    }

    #[inline(always)]
    fn dot(self, sums: Self::Sums, inputs: Self::Inputs, weights: Self::Weights) -> Self::Sums {
        each!(i => if VNNI {
            let sum = _mm256_dpbusd_avx_epi32(sums[i], inputs[0], weights[0][i]);
            _mm256_dpbusd_avx_epi32(sum, inputs[1], weights[1][i])
        } else {
            // Multiplications are the bottleneck, and widening is one: two blocks share it.
            let first = _mm256_maddubs_epi16(inputs[0], weights[0][i]);
            let second = _mm256_maddubs_epi16(inputs[1], weights[1][i]);
            let wide = _mm256_madd_epi16(_mm256_add_epi16(first, second), _mm256_set1_epi16(1));
            _mm256_add_epi32(sums[i], wide)
        })
    }

    #[inline(always)]
    fn prefetch(self, block: *const Block) {
        unsafe { _mm_prefetch::<_MM_HINT_T1>(block.cast()) }
    }
}

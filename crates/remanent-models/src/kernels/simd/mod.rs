//! The vector operations that kernels are written in, and the choice of instruction set.
//!
//! A vector always has sixteen lanes: one AVX-512 register, two of AVX2 or four of NEON. So the
//! loops and data layouts are shared, and an instruction set supplies only single operations.

/// Defines methods of [`Simd`] that take two vectors and return one.
macro_rules! binary_operations {
    (|$a:ident, $b:ident| $($name:ident => $value:expr,)*) => {$(
        #[inline(always)]
        fn $name(self, $a: Self::Floats, $b: Self::Floats) -> Self::Floats {
            $value
        }
    )*};
}

/// An array of an expression's values. A closure could not use the instruction set.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! unrolled {
    ($i:ident in [$($index:literal),*] => $value:expr) => {
        [$({ let $i = $index; $value }),*]
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use std::sync::LazyLock;

use super::matrix::{LANES, Line};

/// Four consecutive int8 weights for each of sixteen outputs: what one dot product consumes.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [[i8; 4]; LANES]);

/// Work that is compiled once for each instruction set.
///
/// `run`, and whatever it calls with vectors, must be `#[inline(always)]` and use no closures:
/// only code inlined into [`Simd::run`] may use the instruction set.
pub(crate) trait Kernel {
    fn run<S: Simd>(self, simd: S);
}

/// An instruction set. A value exists only if this CPU has it, which makes the operations safe.
pub(crate) trait Simd: Copy {
    /// The rows of a tile of a matrix product whose sums fit in the registers. At most 8.
    const TILE_ROWS: usize;
    /// The vectors across such a tile: 1 or 3.
    const TILE_VECTORS: usize;
    /// The blocks that one [`dot`](Self::dot) consumes: 1 or 2.
    const DOT_BLOCKS: usize;
    /// The least value of a quantised input: 0 where `dot` reads them unsigned, else -128.
    const LEAST_INPUT: f32 = 0.0;

    /// Sixteen `f32`.
    type Floats: Copy;
    /// Sixteen `i32`.
    type Sums: Copy;
    /// `DOT_BLOCKS` blocks of weights.
    type Weights: Copy;
    /// `4 * DOT_BLOCKS` quantised inputs, repeated for every lane.
    type Inputs: Copy;

    /// Runs `kernel` in a function compiled for this instruction set.
    fn run(self, kernel: impl Kernel);

    fn splat(self, value: f32) -> Self::Floats;
    fn load(self, line: &Line) -> Self::Floats;
    fn store(self, a: Self::Floats) -> Line;
    fn add(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn sub(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn mul(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn min(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn max(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// `a * b + c`.
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats;
    /// Shifts each lane's lowest bits into the place of the exponent.
    fn shift_to_exponent(self, a: Self::Floats) -> Self::Floats;
    /// Rounds to the nearest quantised input. Values must be less than 1 outside that range.
    fn to_inputs(self, a: Self::Floats) -> [u8; LANES];

    fn zero_sums(self) -> Self::Sums;
    fn to_floats(self, sums: Self::Sums) -> Self::Floats;
    /// # Safety
    /// `blocks` must point to `DOT_BLOCKS` blocks.
    unsafe fn load_weights(self, blocks: *const Block) -> Self::Weights;
    /// # Safety
    /// `inputs` must point to `4 * DOT_BLOCKS` bytes.
    unsafe fn load_inputs(self, inputs: *const u8) -> Self::Inputs;
    /// Adds to each lane the dot product of the inputs and that lane's weights. Exact for weights
    /// quantised by [`Linear`](super::Linear), whose partial sums fit in 16 bits.
    fn dot(self, sums: Self::Sums, inputs: Self::Inputs, weights: Self::Weights) -> Self::Sums;
    /// Hints that a block will be read soon. The address need not be valid.
    fn prefetch(self, _block: *const Block) {}
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy)]
pub(crate) enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512Vnni(avx512::Avx512<true>),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512<false>),
    #[cfg(target_arch = "x86_64")]
    Avx2Vnni(avx2::Avx2<true>),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2<false>),
    #[cfg(target_arch = "aarch64")]
    NeonDot(neon::Neon<true>),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon<false>),
    Portable(portable::Portable<4, 1>),
    /// AVX-512's tile shape, so that it is tested on every machine.
    #[cfg(test)]
    PortableWide(portable::Portable<8, 3>),
}

impl InstructionSet {
    /// The fastest that this CPU has.
    pub fn best() -> Self {
        static BEST: LazyLock<InstructionSet> = LazyLock::new(|| InstructionSet::available()[0]);
        *BEST
    }

    /// All that this CPU has, fastest first.
    pub fn available() -> Vec<Self> {
        let detected = [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512Vnni),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2Vnni),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::NeonDot),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::Neon),
            Some(Self::Portable(portable::Portable)),
            #[cfg(test)]
            Some(Self::PortableWide(portable::Portable)),
        ];
        detected.into_iter().flatten().collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512Vnni(_) => "AVX-512 VNNI",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2Vnni(_) => "AVX2 VNNI",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "AVX2",
            #[cfg(target_arch = "aarch64")]
            Self::NeonDot(_) => "NEON with dot product",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "NEON",
            Self::Portable(_) => "portable",
            #[cfg(test)]
            Self::PortableWide(_) => "portable, wide tiles",
        }
    }

    pub fn run(self, kernel: impl Kernel) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512Vnni(simd) => simd.run(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(simd) => simd.run(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2Vnni(simd) => simd.run(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => simd.run(kernel),
            #[cfg(target_arch = "aarch64")]
            Self::NeonDot(simd) => simd.run(kernel),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(simd) => simd.run(kernel),
            Self::Portable(simd) => simd.run(kernel),
            #[cfg(test)]
            Self::PortableWide(simd) => simd.run(kernel),
        }
    }
}

/// Combines the lanes of a vector pairwise, which is faster than one after another.
#[inline(always)]
pub(crate) fn reduce(Line(mut lanes): Line, combine: impl Fn(f32, f32) -> f32) -> f32 {
    for width in [8, 4, 2, 1] {
        for lane in 0..width {
            lanes[lane] = combine(lanes[lane], lanes[lane + width]);
        }
    }
    lanes[0]
}

//! The inner loop of a search: one query's dot product with every row.

/// The largest magnitude in a quantised query. It lets AVX2 add two products in 16 bits, exactly.
pub(super) const QUERY_STEPS: i8 = 63;

/// Multiplies each of `factors` by its row's dot product with `query`. Every CPU gives the same result.
pub(super) fn multiply_by_dot_products(rows: &[i8], query: &[i8], factors: &mut [f32]) {
    #[cfg(target_arch = "x86_64")]
    if query.len().is_multiple_of(32) && is_x86_feature_detected!("avx2") {
        // SAFETY: the CPU has just been seen to have AVX2.
        return unsafe { with_avx2(rows, query, factors) };
    }
    portable(rows, query, factors);
}

fn portable(rows: &[i8], query: &[i8], factors: &mut [f32]) {
    for (row, factor) in rows.chunks_exact(query.len()).zip(factors) {
        let products = row.iter().zip(query).map(|(&value, &q)| i32::from(value) * i32::from(q));
        *factor *= products.fold(0, i32::wrapping_add) as f32;
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2(rows: &[i8], query: &[i8], factors: &mut [f32]) {
    use std::arch::x86_64::*;

    const PREFETCH_BYTES: usize = 3072;

    // SAFETY: the block has the 32 bytes that are read, and the load needs no alignment.
    let load = |block: &[i8; 32]| unsafe { _mm256_loadu_si256(block.as_ptr().cast()) };
    // The instruction needs one unsigned operand, so 128 is added to the rows' values, and this is
    // subtracted from the result.
    let excess = query.iter().map(|&q| 128 * i32::from(q)).fold(0, i32::wrapping_add);
    for (row, factor) in rows.chunks_exact(query.len()).zip(factors) {
        let mut sums = _mm256_setzero_si256();
        for (values, query) in row.as_chunks().0.iter().zip(query.as_chunks().0) {
            // The scan is limited by memory access, not by arithmetic.
            _mm_prefetch::<_MM_HINT_T0>(values.as_ptr().wrapping_add(PREFETCH_BYTES));
            let raised = _mm256_xor_si256(load(values), _mm256_set1_epi8(i8::MIN));
            let pairs = _mm256_maddubs_epi16(raised, load(query));
            sums = _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
        }
        let four = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
        let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b1110>(four));
        let one = _mm_add_epi32(two, _mm_shuffle_epi32::<0b01>(two));
        *factor *= _mm_cvtsi128_si32(one).wrapping_sub(excess) as f32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_path_is_exact_even_at_the_extremes() {
        let mut random = fastrand::Rng::with_seed(7);
        for dimensions in [32, 384, 1024] {
            let mut rows = [vec![i8::MAX; dimensions], vec![i8::MIN; dimensions]].concat();
            rows.extend((0..dimensions * 8).map(|_| random.i8(..)));
            let varied = (0..dimensions).map(|_| random.i8(-QUERY_STEPS..=QUERY_STEPS)).collect();
            for query in [vec![QUERY_STEPS; dimensions], vec![-QUERY_STEPS; dimensions], varied] {
                let (mut fast, mut plain) = ([0.5; 10], [0.5; 10]);
                multiply_by_dot_products(&rows, &query, &mut fast);
                portable(&rows, &query, &mut plain);
                assert_eq!(fast, plain);
            }
        }
    }
}

//! Every passage's vector in one matrix.
//!
//! A brute-force scan needs no graph index to build, store or update, and works with any filter.
//! When the rows outgrow the CPU's caches, their binary quantisation is scanned instead.

use std::ops::Range;

use super::Slot;
use super::binary_vectors::BinaryVectors;
use super::dot_products::{QUERY_STEPS, multiply_by_dot_products};
use crate::Embedding;
use crate::embedding::largest_magnitude;

/// Sums of quantised values are kept in fixed point, so that they do not depend on their order.
const SUM_UNIT: f32 = (1 << 24) as f32;

/// With fewer rows, estimates save too little time to justify their error.
const MIN_ROWS_FOR_BINARY: usize = 16_384;

#[derive(Default)]
pub(crate) struct Vectors {
    dimensions: usize,
    values: Vec<i8>,
    /// By row.
    scales: Vec<f32>,
    /// By row: where the passage ends in its message.
    ends: Vec<u32>,
    /// By slot.
    rows: Vec<Range<u32>>,
    sum: Vec<i64>,
    live_rows: usize,
    message_count: usize,
    binary: Option<BinaryVectors>,
    /// The number of rows when `binary` was last rebuilt.
    binary_built_at: usize,
}

/// A query vector, quantised for integer dot products.
pub(crate) struct QuantisedQuery {
    values: Vec<i8>,
    step: f32,
}

impl QuantisedQuery {
    pub fn new(query: &[f32]) -> Self {
        let step = largest_magnitude(query) / f32::from(QUERY_STEPS);
        Self { values: query.iter().map(|value| (value / step).round() as i8).collect(), step }
    }
}

impl Vectors {
    pub fn set(&mut self, slot: Slot, passages: &[Embedding]) {
        let old = self.rows(slot);
        self.message_count -= usize::from(!old.is_empty());
        old.clone().for_each(|row| self.update_sum(row, -1));

        if let (0, Some(first)) = (self.dimensions, passages.first()) {
            self.dimensions = first.values.len();
            self.sum = vec![0; self.dimensions];
        }
        let dimensions = self.dimensions;
        let passages =
            passages.iter().filter(|passage| dimensions > 0 && passage.values.len() == dimensions);
        let count = passages.clone().count();
        // Reuse the rows if they fit. Most new messages get their vectors twice, when first
        // searched and later from the store, and searches would scan the dead rows too.
        let start = if count <= old.len() { old.start } else { self.grow(count) };
        for (row, passage) in (start..).zip(passages) {
            self.values[row * dimensions..][..dimensions].copy_from_slice(&passage.values);
            self.scales[row] = passage.scale;
            self.ends[row] = passage.end;
            self.update_sum(row, 1);
            if let Some(binary) = &mut self.binary {
                binary.set(row, &passage.values, passage.scale);
            }
        }
        if self.scales.len() >= MIN_ROWS_FOR_BINARY.max(4 * self.binary_built_at) {
            self.rebuild_binary();
        }
        self.rows.resize(self.rows.len().max(slot as usize + 1), 0..0);
        self.rows[slot as usize] = start as u32..(start + count) as u32;
        self.message_count += usize::from(self.has(slot));
    }

    pub fn has(&self, slot: Slot) -> bool {
        !self.rows(slot).is_empty()
    }

    /// The rows of a message's passages.
    pub fn rows(&self, slot: Slot) -> Range<usize> {
        self.rows.get(slot as usize).map_or(0..0, |rows| rows.start as usize..rows.end as usize)
    }

    /// The byte range of the passage that `row` embeds.
    pub fn passage(&self, slot: Slot, row: usize) -> Range<usize> {
        let start = if row == self.rows(slot).start { 0 } else { self.ends[row - 1] };
        start as usize..self.ends[row] as usize
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    pub fn message_count(&self) -> usize {
        self.message_count
    }

    pub fn is_fragmented(&self) -> bool {
        self.scales.len() > 2 * self.live_rows + 1000
    }

    /// The mean of the vectors and `padding` zero vectors, which shrink it while there are few
    /// rows.
    pub fn mean(&self, padding: usize) -> impl Iterator<Item = f32> {
        self.sum.iter().map(move |&sum| sum as f32 / SUM_UNIT / (self.live_rows + padding) as f32)
    }

    /// The dot product of `query` with every row.
    pub fn scan(&self, query: &[f32]) -> Vec<f32> {
        if self.scales.is_empty() {
            return Vec::new();
        }
        let quantised = QuantisedQuery::new(query);
        let mut products: Vec<f32> =
            self.scales.iter().map(|scale| scale * quantised.step).collect();
        multiply_by_dot_products(&self.values, &quantised.values, &mut products);
        products
    }

    /// Like [`Self::scan`], for only these rows.
    pub fn scan_rows(&self, quantised: &QuantisedQuery, rows: &[usize]) -> Vec<f32> {
        // Copying the rows first lets their cache misses overlap.
        const AT_ONCE: usize = 32;
        let mut products: Vec<f32> =
            rows.iter().map(|&row| self.scales[row] * quantised.step).collect();
        let mut values = Vec::with_capacity(AT_ONCE * self.dimensions);
        for (rows, products) in rows.chunks(AT_ONCE).zip(products.chunks_mut(AT_ONCE)) {
            values.clear();
            rows.iter().for_each(|&row| values.extend_from_slice(self.row(row)));
            multiply_by_dot_products(&values, &quantised.values, products);
        }
        products
    }

    /// Estimates the result of [`Self::scan`]. `None` if there are no binary vectors.
    pub fn estimate(&self, query: &[f32]) -> Option<Vec<f32>> {
        Some(self.binary.as_ref()?.estimate(query, self.scales.len()))
    }

    /// For each of `slots`, the highest of its rows' `products`, or NaN if it has none.
    pub fn best_by_slot(&self, products: &[f32], slots: usize) -> Vec<f32> {
        let best = |rows: &Range<u32>| match products[rows.start as usize..rows.end as usize] {
            [only] => only,
            ref others => highest(others),
        };
        let mut by_slot = Vec::with_capacity(slots);
        by_slot.extend(self.rows.iter().map(best));
        by_slot.resize(slots, f32::NAN);
        by_slot
    }

    /// One row's vector.
    pub fn values(&self, row: usize) -> impl Iterator<Item = f32> {
        self.row(row).iter().map(move |&value| f32::from(value) * self.scales[row])
    }

    /// The dot product of `query` with one row.
    pub fn dot(&self, row: usize, query: &[f32]) -> f32 {
        self.scales[row]
            * self.row(row).iter().zip(query).map(|(&value, q)| f32::from(value) * q).sum::<f32>()
    }

    pub fn bytes(&self) -> usize {
        self.values.capacity()
            + 8 * (self.scales.capacity() + self.rows.capacity() + self.sum.len())
            + self.binary.as_ref().map_or(0, BinaryVectors::bytes)
    }

    /// Quantises every row again around the current mean, which drifts as a history grows.
    fn rebuild_binary(&mut self) {
        self.binary_built_at = self.scales.len();
        self.binary = BinaryVectors::around(self.mean(0).collect()).map(|mut binary| {
            (0..self.scales.len()).for_each(|row| binary.set(row, self.row(row), self.scales[row]));
            binary
        });
    }

    /// Adds `count` rows, and returns the first.
    fn grow(&mut self, count: usize) -> usize {
        let start = self.scales.len();
        self.values.resize((start + count) * self.dimensions, 0);
        self.scales.resize(start + count, 0.0);
        self.ends.resize(start + count, 0);
        start
    }

    fn row(&self, row: usize) -> &[i8] {
        &self.values[row * self.dimensions..][..self.dimensions]
    }

    fn update_sum(&mut self, row: usize, sign: i32) {
        let step = (self.scales[row].clamp(0.0, 1.0 / 127.0) * SUM_UNIT) as i32 * sign;
        for (sum, &value) in self.sum.iter_mut().zip(&self.values[row * self.dimensions..]) {
            *sum += i64::from(i32::from(value) * step);
        }
        self.live_rows = self.live_rows.wrapping_add_signed(sign as isize);
    }
}

/// The maximum of `products`, or NaN if it is empty.
pub(crate) fn highest(products: &[f32]) -> f32 {
    products.iter().copied().fold(f32::NAN, f32::max)
}

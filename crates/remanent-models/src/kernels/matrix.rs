//! Matrices of `f32` whose rows are whole, aligned vectors.

use std::slice;

/// The number of `f32` values that kernels handle at a time, on every instruction set.
pub(crate) const LANES: usize = 16;

/// One vector's worth of values, filling one cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(crate) struct Line(pub [f32; LANES]);

/// A row-major matrix whose width is a multiple of [`LANES`].
#[derive(Clone, Default)]
pub(crate) struct Matrix {
    lines: Vec<Line>,
    rows: usize,
    lines_per_row: usize,
}

impl Matrix {
    /// A matrix of `columns` columns that holds `values`.
    pub fn from_values(values: &[f32], columns: usize) -> Self {
        let mut matrix = Self::default();
        matrix.reshape(values.len() / columns, columns);
        matrix.values_mut().copy_from_slice(values);
        matrix
    }

    /// Changes the shape, keeping the allocation. If the width is unchanged, rows keep their values.
    pub fn reshape(&mut self, rows: usize, columns: usize) {
        assert!(columns > 0 && columns.is_multiple_of(LANES));
        self.rows = rows;
        self.lines_per_row = columns / LANES;
        if self.lines.len() < rows * self.lines_per_row {
            self.lines.resize(rows * self.lines_per_row, Line::default());
        }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.lines_per_row * LANES
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values()[row * self.columns()..][..self.columns()]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let columns = self.columns();
        &mut self.values_mut()[row * columns..][..columns]
    }

    pub fn values(&self) -> &[f32] {
        let lines = self.lines();
        // SAFETY: a `Line` is `LANES` floats with no padding.
        unsafe { slice::from_raw_parts(lines.as_ptr().cast(), lines.len() * LANES) }
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        let lines = self.lines_mut();
        // SAFETY: a `Line` is `LANES` floats with no padding.
        unsafe { slice::from_raw_parts_mut(lines.as_mut_ptr().cast(), lines.len() * LANES) }
    }

    /// Adds a matrix of the same shape.
    pub fn add(&mut self, other: &Self) {
        for (sum, value) in self.values_mut().iter_mut().zip(other.values()) {
            *sum += value;
        }
    }

    pub(super) fn lines_per_row(&self) -> usize {
        self.lines_per_row
    }

    pub(super) fn lines(&self) -> &[Line] {
        &self.lines[..self.rows * self.lines_per_row]
    }

    pub(super) fn lines_mut(&mut self) -> &mut [Line] {
        &mut self.lines[..self.rows * self.lines_per_row]
    }
}

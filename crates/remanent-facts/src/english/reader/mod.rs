//! Runs the trained reader. Its inputs and outputs must match `training/facts/reader.py`.

mod fragments;
mod input;
mod labels;
mod prefilter;
mod spans;

pub(crate) use labels::{can_label, label};
pub(crate) use spans::{Scan, scan};

pub(super) use input::{CLS, SEP, pieces};

/// Turns logits into probabilities.
pub(super) fn softmax<const N: usize>(logits: &[f32]) -> [f32; N] {
    let most = logits[..N].iter().copied().fold(f32::MIN, f32::max);
    let powers: [f32; N] = std::array::from_fn(|at| (logits[at] - most).exp());
    let sum: f32 = powers.iter().sum();
    powers.map(|power| power / sum)
}

fn argmax(values: &[f32]) -> usize {
    (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0)
}

/// The mean of some rows, over a range of their columns.
fn mean<'a>(rows: impl Iterator<Item = &'a [f32]>, columns: std::ops::Range<usize>) -> Vec<f32> {
    let (mut sums, mut count) = (vec![0.0; columns.len()], 0.0);
    for row in rows {
        sums.iter_mut().zip(&row[columns.clone()]).for_each(|(sum, value)| *sum += value);
        count += 1.0;
    }
    sums.iter().map(|sum| sum / count).collect()
}

//! Checks each kernel against plain `f64` arithmetic, on every instruction set that this CPU has.

use fastrand::Rng;

use super::linear::quantize_weights;
use super::*;

fn random(rng: &mut Rng, count: usize, size: f32) -> Vec<f32> {
    (0..count).map(|_| (rng.f32() * 2.0 - 1.0) * size).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

#[track_caller]
fn assert_close(set: InstructionSet, found: &[f32], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (index, (&found, expected)) in found.iter().zip(expected).enumerate() {
        let error = (f64::from(found) - expected).abs();
        assert!(error <= tolerance, "{}: value {index} is {found}, not {expected}", set.name());
    }
}

fn quantized(set: InstructionSet, values: &[f32], columns: usize) -> Quantized {
    let mut quantized = Quantized::default();
    quantized.fill(set, &Matrix::from_values(values, columns));
    quantized
}

/// The values that quantised inputs stand for.
fn restored(set: InstructionSet, quantized: &Quantized) -> Vec<f32> {
    let signed = set.name().starts_with("NEON");
    let level = |byte: u8| if signed { f32::from(byte as i8) } else { f32::from(byte) };
    let rows = quantized.inputs.as_flattened().chunks(quantized.columns).zip(&quantized.rows);
    rows.flat_map(|(row, scale)| row.iter().map(|&byte| level(byte) * scale.step + scale.offset))
        .collect()
}

fn linear(weights: &[f32], bias: &[f32]) -> Option<Linear> {
    let depth = weights.len() / bias.len();
    Linear::new(depth, bias, |output, row| row.copy_from_slice(&weights[output * depth..][..depth]))
}

/// Compares a product with the exact product of the same quantised numbers.
fn check_product(inputs: &[f32], weights: &[f32], bias: &[f32]) {
    let depth = weights.len() / bias.len();
    let mut rounded = Vec::new();
    for row in weights.chunks(depth) {
        let mut levels = vec![0; depth];
        let step = quantize_weights(row, &mut levels).unwrap();
        rounded.extend(levels.iter().map(|&level| f32::from(level) * step));
    }
    // Weights are at most 1, so four of them total at most 4.
    assert!(weights.iter().zip(&rounded).all(|(a, b)| (a - b).abs() <= 2.001 / 126.0));

    let linear = linear(weights, bias).unwrap();
    for set in InstructionSet::available() {
        let inputs = quantized(set, inputs, depth);
        let mut expected = Vec::new();
        for row in restored(set, &inputs).chunks(depth) {
            let outputs = rounded.chunks(depth).zip(bias);
            expected.extend(outputs.map(|(weights, &bias)| dot(row, weights) + f64::from(bias)));
        }
        let mut output = Matrix::default();
        linear.apply(set, &inputs, &mut output, Output::Replace);
        assert_close(set, output.values(), &expected, 1e-4);

        linear.apply(set, &inputs, &mut output, Output::Add);
        expected.iter_mut().for_each(|value| *value *= 2.0);
        assert_close(set, output.values(), &expected, 2e-4);
    }
}

#[test]
fn products_are_exact_for_every_shape_of_tile() {
    let rng = &mut Rng::with_seed(1);
    for rows in 1..=17 {
        for (depth, outputs) in [(16, 16), (96, 48), (48, 128)] {
            let inputs = random(rng, rows * depth, 2.0);
            check_product(&inputs, &random(rng, outputs * depth, 1.0), &random(rng, outputs, 1.0));
        }
    }
}

#[test]
fn the_largest_inputs_do_not_saturate_any_pattern_of_weights() {
    let mut inputs = [[1.0; 16]; 2];
    inputs[1] = [-1.0; 16];
    for other in [0.0, -1.0, 0.337] {
        for sign in [1.0, -1.0] {
            let weight =
                |pattern: u32, k: u32| sign * if pattern >> (k % 8) & 1 == 1 { 1.0 } else { other };
            let weights: Vec<_> =
                (0..256 * 16).map(|index| weight(index / 16, index % 16)).collect();
            check_product(inputs.as_flattened(), &weights, &[0.0; 256]);
        }
    }
}

#[test]
fn weights_that_are_not_finite_are_refused() {
    for bad in [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let mut weights = [0.5; 256];
        weights[77] = bad;
        assert!(linear(&weights, &[0.0; 16]).is_none());
    }
}

#[test]
fn quantising_errs_by_half_a_step_of_the_rows_own_range() {
    let rng = &mut Rng::with_seed(2);
    let mixed = random(rng, 64, 1.0);
    let shifted = |by: f32| mixed.iter().map(|value| value + by).collect::<Vec<_>>();
    let rows = [shifted(0.0), shifted(3.0), shifted(-3.0), random(rng, 64, 900.0), vec![0.0; 64]];
    for set in InstructionSet::available() {
        let found = restored(set, &quantized(set, &rows.concat(), 64));
        for (found, row) in found.chunks(64).zip(&rows) {
            let row: Vec<_> = row.iter().copied().map(f64::from).collect();
            let range =
                row.iter().copied().fold(0.0, f64::max) - row.iter().copied().fold(0.0, f64::min);
            assert_close(set, found, &row, range / 255.0 * 0.501);
        }
    }
}

#[test]
fn gelu_follows_the_normal_distribution() {
    let inputs: Vec<_> = (-400..400).map(|step| step as f32 / 50.0).chain([-900.0; 16]).collect();
    let density = |x: f64| (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt();
    let exact = |x: f64| {
        let width = x.clamp(-9.0, 9.0) / 2000.0;
        x * (0.5
            + (0..2000).map(|strip| density((f64::from(strip) + 0.5) * width) * width).sum::<f64>())
    };
    let expected: Vec<_> = inputs.iter().map(|&x| exact(x.into())).collect();
    for set in InstructionSet::available() {
        let mut matrix = Matrix::from_values(&inputs, 16);
        set.run(Gelu(&mut matrix));
        assert_close(set, matrix.values(), &expected, 2e-4);
    }
}

#[test]
fn layer_norm_standardises_each_row() {
    let rng = &mut Rng::with_seed(3);
    let (gain, bias) = (random(rng, 48, 2.0), random(rng, 48, 1.0));
    let values = [random(rng, 96, 30.0), vec![0.0; 48]].concat();
    let mut expected = Vec::new();
    for row in values.chunks(48) {
        let mean = dot(row, &[1.0; 48]) / 48.0;
        let deviation = (dot(row, row) / 48.0 - mean * mean + 1e-12).sqrt();
        let standard = row.iter().map(|&value| (f64::from(value) - mean) / deviation);
        expected.extend(
            standard.zip(&gain).zip(&bias).map(|((z, &g), &b)| z * f64::from(g) + f64::from(b)),
        );
    }
    for set in InstructionSet::available() {
        let mut matrix = Matrix::from_values(&values, 48);
        LayerNorm::new(&gain, &bias, 1e-12).apply(set, &mut matrix);
        assert_close(set, matrix.values(), &expected, 1e-5);
    }
}

#[test]
fn attention_stays_within_each_sequence_and_head() {
    let rng = &mut Rng::with_seed(4);
    let sequences = [0..37, 37..38, 38..54, 54..59];
    // The larger size drives scores far past where a naive exponential would overflow.
    for (head_size, size) in [(16, 1.0), (32, 2.0), (64, 8.0)] {
        let width = 2 * head_size;
        let projected = Matrix::from_values(&random(rng, 59 * 3 * width, size), 3 * width);
        let part = |token, part: usize, head: usize| {
            &projected.row(token)[part * width + head * head_size..][..head_size]
        };
        let mut expected = Vec::new();
        for tokens in &sequences {
            for (query, head) in tokens.clone().flat_map(|token| [(token, 0), (token, 1)]) {
                let score =
                    |key| dot(part(query, 0, head), part(key, 1, head)) / (head_size as f64).sqrt();
                let weights: Vec<_> = tokens.clone().map(|key| (key, score(key).exp())).collect();
                let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
                for dimension in 0..head_size {
                    let terms = weights
                        .iter()
                        .map(|&(key, weight)| weight * f64::from(part(key, 2, head)[dimension]));
                    expected.push(terms.sum::<f64>() / total);
                }
            }
        }
        for set in InstructionSet::available() {
            let (scratch, mut output) = (&mut AttentionScratch::default(), Matrix::default());
            set.run(Attention {
                projected: &projected,
                sequences: &sequences,
                head_size,
                scratch,
                output: &mut output,
            });
            assert_close(set, output.values(), &expected, 5e-5 * f64::from(size));
        }
    }
}

//! Fits the classifier of lasting clauses, and prints `src/semantic_model/weights.rs`:
//! `fit_lasting LASTING.txt PASSING.txt MODEL…`. Each file has a sentence a line.

use std::error::Error;

use remanent_models::{Embedder, LoadOptions, LocalEmbedder};

const FOLDS: usize = 5;
const STEPS: usize = 400;
/// The L2 penalty, for vectors centred and scaled to unit variance.
const PENALTY: f32 = 0.0006;

struct Example {
    vector: Vec<f32>,
    lasts: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [lasting, passing, models @ ..] = &arguments[..] else { return Err("no files".into()) };
    println!("//! Written by the example `fit_lasting`: see benchmarks/facts/README.md.\n");
    println!("use super::Classifier;\n\n#[rustfmt::skip]");
    println!("pub(super) static CLASSIFIERS: [Classifier; {}] = [", models.len());
    for model in models {
        let embedder = LocalEmbedder::load(model, &LoadOptions::default())?;
        let mut examples = Vec::new();
        for (path, lasts) in [(lasting, true), (passing, false)] {
            let text = std::fs::read_to_string(path)?;
            let vectors = embedder.embed_passages(&text.lines().collect::<Vec<_>>())?;
            examples.extend(vectors.into_iter().map(|vector| Example { vector, lasts }));
        }
        eprintln!("{model}: {:.1}% right, cross-validated", 100.0 * cross_validate(&examples));
        let (weights, bias) = fit(&examples.iter().collect::<Vec<_>>());
        let step = weights.iter().fold(0.0, |most, weight| weight.abs().max(most)) / 127.0;
        println!(
            "    Classifier {{ model: {model:?}, bias: {bias:.3}, step: {step:.5}, weights: &["
        );
        for row in weights.chunks(20) {
            let row: Vec<_> = row.iter().map(|w| ((w / step).round() as i8).to_string()).collect();
            println!("        {},", row.join(", "));
        }
        println!("    ] }},");
    }
    println!("];");
    Ok(())
}

fn cross_validate(examples: &[Example]) -> f32 {
    let mut right = 0;
    for fold in 0..FOLDS {
        let others = examples.iter().enumerate().filter(|(number, _)| number % FOLDS != fold);
        let (weights, bias) = fit(&others.map(|(_, example)| example).collect::<Vec<_>>());
        let is_right = |e: &&Example| (dot(&weights, &e.vector) + bias > 0.0) == e.lasts;
        right += examples.iter().skip(fold).step_by(FOLDS).filter(is_right).count();
    }
    right as f32 / examples.len() as f32
}

/// Logistic regression. Vectors are centred and scaled first, since some models' vectors vary very
/// little.
fn fit(examples: &[&Example]) -> (Vec<f32>, f32) {
    let (count, width) = (examples.len() as f32, examples[0].vector.len());
    let mean: Vec<f32> =
        (0..width).map(|at| examples.iter().map(|e| e.vector[at]).sum::<f32>() / count).collect();
    let deviation = (1.0 - dot(&mean, &mean)).sqrt();
    let scaled =
        |e: &&Example| e.vector.iter().zip(&mean).map(|(x, m)| (x - m) / deviation).collect();
    let inputs: Vec<Vec<f32>> = examples.iter().map(scaled).collect();
    let (mut weights, mut bias) = (vec![0.0; width], 0.0);
    for _ in 0..STEPS {
        let mut gradient: Vec<f32> = weights.iter().map(|weight| PENALTY * weight).collect();
        let mut bias_gradient = 0.0;
        for (input, example) in inputs.iter().zip(examples) {
            let probability = 1.0 / (1.0 + (-dot(&weights, input) - bias).exp());
            let error = (probability - f32::from(example.lasts)) / count;
            gradient.iter_mut().zip(input).for_each(|(gradient, x)| *gradient += error * x);
            bias_gradient += error;
        }
        weights.iter_mut().zip(gradient).for_each(|(weight, gradient)| *weight -= 30.0 * gradient);
        bias -= 2.0 * bias_gradient;
    }
    weights.iter_mut().for_each(|weight| *weight /= deviation);
    let bias = bias - dot(&weights, &mean);
    (weights, bias)
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

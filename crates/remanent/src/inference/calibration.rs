//! Measures a model's typical cosines, so that relevance is comparable between models.

use remanent_models::{Embedder, Result};
use remanent_search::Calibration;

/// Questions and their answers, on subjects that have nothing to do with each other.
const PROBES: [(&str, &str); 6] = [
    ("What pet do I have?", "We brought home a kitten on Saturday and she already owns the sofa."),
    ("Where do I work?", "I started my new job at the harbour office this spring."),
    (
        "Which instrument am I learning?",
        "Cello lessons are going slowly, but I practise every day.",
    ),
    ("What food can't I eat?", "Peanuts give me a terrible rash, so I check every label."),
    ("How did I get hurt?", "Twisted my ankle on the stairs and it's still swollen."),
    ("When is the car due for repair?", "The garage can look at the brakes on the ninth."),
];

pub(super) fn calibrate(embedder: &dyn Embedder) -> Result<Calibration> {
    let answers = embedder.embed_passages(&PROBES.map(|(_, answer)| answer))?;
    let (mut related, mut unrelated) = (0.0, 0.0);
    for (asked, (question, _)) in PROBES.iter().enumerate() {
        let question = embedder.embed_query(question)?;
        for (answered, answer) in answers.iter().enumerate() {
            let cosine: f32 = question.iter().zip(answer).map(|(a, b)| a * b).sum();
            *(if asked == answered { &mut related } else { &mut unrelated }) += cosine;
        }
    }
    let count = PROBES.len() as f32;
    Ok(Calibration { related: related / count, unrelated: unrelated / (count * (count - 1.0)) })
}

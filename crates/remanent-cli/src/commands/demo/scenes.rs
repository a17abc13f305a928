//! The demo's sample data and questions.

pub const SAMPLE: &str = include_str!("sample.jsonl");
/// The sample user's files, for the console.
pub const FILES: &str = include_str!("files.jsonl");
pub const USER: &str = "mei";
/// When the questions are asked: a few days after the sample ends.
pub const NOW: &str = "2025-09-16T09:00:00+01:00";

pub struct Scene<'a> {
    pub title: &'a str,
    pub question: &'a str,
    /// How many of the hits to show.
    pub hits: usize,
    pub shows_context: bool,
    /// Whether the example needs an embedding model.
    pub needs_model: bool,
}

pub const TOUR: [Scene; 6] = [
    Scene {
        needs_model: true,
        ..Scene::of_hits("By meaning, with no word in common", "Any dietary restrictions?", 1)
    },
    Scene::of_hits(
        "An answer, found through the question before it",
        "What did we name the kitten?",
        3,
    ),
    Scene::of_hits("Dates, resolved against when they were said", "What did I do last Friday?", 1),
    Scene::of_hits("In Chinese", "我妈妈喜欢养什么花？", 2),
    Scene::of_context("The block for a prompt: dated, and oldest first", "What is my new job?"),
    Scene::of_context(
        "Off topic, so nothing for the prompt",
        "How do I reverse a linked list in C?",
    ),
];

impl<'a> Scene<'a> {
    pub fn own(question: &'a str) -> Self {
        Self { hits: 5, ..Self::of_context("Your question", question) }
    }

    const fn of_hits(title: &'a str, question: &'a str, hits: usize) -> Self {
        Self { title, question, hits, shows_context: false, needs_model: false }
    }

    const fn of_context(title: &'a str, question: &'a str) -> Self {
        Self { title, question, hits: 0, shows_context: true, needs_model: false }
    }
}

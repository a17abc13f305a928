//! The least that a store does with a reader: keep, merge and supersede one subject's facts.

use std::sync::Arc;

use remanent_facts::{Known, Reader, Relation, Statement};
use remanent_models::{DEFAULT_EMBEDDER, Embedder, LoadOptions, LocalEmbedder};

/// The model that `--model=NAME` asks for: the default if absent, and none for `none`.
pub fn embedder(arguments: &[String]) -> remanent_models::Result<Option<Arc<dyn Embedder>>> {
    let name = arguments.iter().find_map(|argument| argument.strip_prefix("--model="));
    Ok(match name.unwrap_or(DEFAULT_EMBEDDER) {
        "none" => None,
        name => Some(Arc::new(LocalEmbedder::load(name, &LoadOptions::default())?)),
    })
}

pub struct Fact {
    pub text: String,
    /// The numbers of the messages that say it.
    pub sources: Vec<usize>,
    pub is_superseded: bool,
}

#[derive(Default)]
pub struct Memory {
    pub facts: Vec<Fact>,
    known: Known,
}

impl Memory {
    /// Returns the earlier facts that the statement repeats or replaces.
    pub fn add(
        &mut self,
        reader: &Reader,
        speaker: &str,
        message: usize,
        statement: &Statement,
    ) -> Vec<(Relation, usize)> {
        let reading = reader.read(&statement.text, speaker, statement.vector.as_deref());
        let mut related: Vec<_> = (self.known.candidates(&reading).into_iter())
            .filter_map(|id| Some((reader.relate(self.known.get(id)?, &reading), id as usize)))
            .filter(|&(relation, id)| match relation {
                Relation::Unrelated => false,
                Relation::Same => true,
                // What is said in one breath is true together.
                Relation::Replaces => self.facts[id].sources != [message],
            })
            .collect();
        if related.is_empty() {
            let earlier = (self.known.neighbours(&reading).into_iter())
                .filter(|&id| self.facts[id as usize].sources != [message])
                .filter_map(|id| Some((id as usize, self.known.get(id)?)));
            let verdict = reader.judge(earlier, &reading, self.known.count());
            related.extend(verdict.map(|(id, relation)| (relation, id)));
        }
        if let Some(&(_, id)) = related.iter().find(|(relation, _)| *relation == Relation::Same) {
            self.facts[id].sources.push(message);
            related = vec![(Relation::Same, id)];
        } else {
            for &(_, id) in &related {
                self.facts[id].is_superseded = true;
                self.known.remove(id as u128);
            }
            self.known.insert(self.facts.len() as u128, reading);
            let text = statement.text.clone();
            self.facts.push(Fact { text, sources: vec![message], is_superseded: false });
        }
        related
    }
}

//! Reading Chinese, by grammar alone.

mod relations;
mod robustness;
mod statements;

use remanent_facts::{Reader, Relation, Statement, Utterance};

fn statements(text: &str) -> Vec<Statement> {
    let utterance = Utterance { text, speaker: "何苗", vector: None };
    Reader::new(None).statements(&[utterance]).unwrap().remove(0)
}

fn facts(text: &str) -> Vec<String> {
    statements(text).into_iter().map(|statement| statement.text).collect()
}

fn relation(earlier: &str, later: &str) -> Relation {
    let reader = Reader::new(None);
    reader.relate(&reader.parse(earlier, "何苗", None), &reader.parse(later, "何苗", None))
}

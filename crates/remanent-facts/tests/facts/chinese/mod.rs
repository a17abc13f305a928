//! Reading Chinese, by grammar alone.

mod judge;
mod relations;
mod robustness;
mod statements;

use remanent_facts::{ParsedFact, Reader, Relation, Statement, Turn};

fn statements(text: &str) -> Vec<Statement> {
    Reader::without_model().read(&[vec![Turn::new("何苗", text)]]).remove(0).statements
}

fn facts(text: &str) -> Vec<String> {
    statements(text).into_iter().map(|statement| statement.text).collect()
}

fn parse(text: &str) -> ParsedFact {
    ParsedFact::new(text, "何苗", None)
}

fn relation(earlier: &str, later: &str) -> Relation {
    Reader::without_model().relate(&[(&parse(earlier), &parse(later))])[0]
}

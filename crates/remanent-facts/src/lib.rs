//! Extracts lasting facts from chat, and detects repeats and changes among them. It uses grammars
//! and an embedding model, and no LLM.
//!
//! ```
//! use remanent_facts::{Reader, Relation, Utterance};
//!
//! let reader = Reader::new(None);
//! let utterance = Utterance { text: "I live in Cork. Is it going to rain?", speaker: "Ana", vector: None };
//! let statements = reader.statements(&[utterance])?;
//! assert_eq!(statements[0][0].text, "I live in Cork.");
//!
//! let earlier = reader.parse("I live in Cork.", "Ana", None);
//! assert_eq!(reader.relate(&earlier, &earlier), Relation::Same);
//! # Ok::<(), remanent_models::Error>(())
//! ```

mod chinese;
mod claim;
mod english;
mod fact_index;
mod language;
mod parsed_fact;
mod reader;
mod relate;
mod semantic_model;
mod surface_features;
mod topic;
mod whole_message;

pub use fact_index::FactIndex;
pub use parsed_fact::ParsedFact;
pub use reader::{Reader, Statement, Utterance};
pub use relate::{Evidence, Relation};
pub use topic::Topic;

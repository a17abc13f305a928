//! Reads lasting facts from chat with grammar and an embedding model, and no LLM.
//!
//! ```
//! use remanent_facts::{Reader, Relation, Said};
//!
//! let reader = Reader::new(None);
//! let said = Said { text: "I live in Cork. Is it going to rain?", speaker: "Ana", vector: None };
//! let statements = reader.statements(&[said])?;
//! assert_eq!(statements[0][0].text, "I live in Cork.");
//!
//! let earlier = reader.read("I live in Cork.", "Ana", None);
//! assert_eq!(reader.relate(&earlier, &earlier), Relation::Same);
//! # Ok::<(), remanent_models::Error>(())
//! ```

mod chinese;
mod claim;
mod english;
mod gist;
mod known;
mod language;
mod reader;
mod reading;
mod relate;
mod sense;
mod sketch;
mod topic;

pub use known::Known;
pub use reader::{Reader, Said, Statement};
pub use reading::Reading;
pub use relate::{Evidence, Relation};
pub use topic::Topic;

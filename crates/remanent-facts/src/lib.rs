//! Extracts lasting facts from chat, and detects repeats and changes among them, with no LLM.
//!
//! English is read by two small trained networks, and Chinese by a grammar. Without the networks,
//! only the plainest English sentences are read.
//!
//! ```
//! use remanent_facts::{ParsedFact, Reader, Relation, Turn};
//!
//! let reader = Reader::without_model();
//! let readings = reader.read(&[vec![Turn::new("Ana", "I live in Cork. Will it rain?")]]);
//! assert_eq!(readings[0].statements[0].text, "I live in Cork.");
//!
//! let [cork, graz] = ["I live in Cork.", "I moved to Graz."].map(|it| ParsedFact::new(it, "Ana", None));
//! assert_eq!(reader.relate(&[(&cork, &graz)]), [Relation::Replaces]);
//! ```

mod chinese;
mod claim;
mod conversation;
mod english;
mod european;
mod fact_index;
mod labels;
mod language;
mod parsed_fact;
mod reader;
mod relate;
mod topic;
mod voice;

pub use chinese::{Evidence, judge};
pub use conversation::{Reading, Statement, Turn};
pub use fact_index::FactIndex;
pub use labels::{Kind, Labels, Slot};
pub use parsed_fact::ParsedFact;
pub use reader::{Network, Networks, Reader};
pub use relate::{Relation, leaves_items_unchanged};
pub use topic::Topic;
pub use voice::LONGEST_PLAY;

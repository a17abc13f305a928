//! Memory for AI agents: it keeps conversations, and recalls the right parts in milliseconds.
//!
//! ```
//! use remanent::{Memory, NewMessage, Query};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("memory.db");
//! let memory = Memory::open(path)?;
//! memory.add([
//!     NewMessage::new("ana", "I left my spare key with Femke, next door."),
//!     NewMessage::new("ana", "My dentist appointment is next Friday."),
//! ])?;
//!
//! let recalled = memory.recall(&Query::new("ana", "Who has the spare key?"))?;
//! assert!(recalled.hits[0].text.contains("Femke"));
//! println!("{}", recalled.context); // A dated block, ready for a prompt.
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Everything starts from [`Memory`]. Its calls block, so run them on a thread pool in async code.
//!
//! Every item on these pages is kept from release to release. Structs and enums may gain fields and
//! variants, so start an input from its `new` or `default`, and end a `match` with `_`.

#![warn(unnameable_types)]

mod access;
mod chat;
mod cluster;
mod config;
mod conversations;
mod custom_model;
mod embedding;
mod engine;
mod error;
mod facts;
mod files;
mod formats;
#[cfg(fuzzing)]
pub mod fuzzing;
mod health;
#[doc(hidden)]
pub mod internal;
mod layout;
mod limits;
mod llm;
mod memory;
mod message;
mod monitor;
mod notice;
mod options;
mod progress;
mod recall;
mod state;
mod transcript;
mod transfer;
mod vectors;
mod work;
mod workflow;

pub use chat::{Chat, Reply};
pub use config::{Config, Language, Operation, OperationKind};
pub use conversations::{Conversation, ConversationOrder, ConversationQuery, Step, StepQuery};
pub use embedding::Reindexed;
pub use error::{Error, ErrorKind, Result};
pub use facts::{Cause, Fact, FactEdit, FactKind, FactQuery, FactStatus, NewFact};
pub use files::{Appended, File, FileEvent, FileRange, Files, Watcher};
pub use formats::Problem;
pub use health::Check;
pub use limits::Limits;
pub use memory::Memory;
pub use message::{DateRange, Day, InvalidRole, InvalidTime, Message, NewMessage, Role, Time};
pub use monitor::StepCost;
pub use notice::{Notice, NoticeKind};
pub use options::Options;
pub use progress::{Progress, Stage};
pub use recall::{Hit, HitKind, MessageId, Query, Recalled};
pub use remanent_models::{Endpoint, Provider};
pub use remanent_search::{Distance, Fusion, SearchConfig, SearchMode};
pub use state::{Scope, WorkflowQuery, WorkflowState};
pub use transcript::{
    Forget, Forgotten, HistoryQuery, MessageQuery, Page, Transcript, Turns, User, WindowQuery,
};
pub use transfer::{Imported, ImportedIndex};
pub use vectors::{VectorHit, VectorItem, VectorQuery, Vectors};
pub use work::Outcome;
pub use workflow::{Answer, Flow, Retrieved, Run, Worker};

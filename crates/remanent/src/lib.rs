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

mod chat;
mod compat;
mod config;
mod erasure;
mod features;
#[cfg(fuzzing)]
pub mod fuzzing;
mod index;
mod inference;
#[doc(hidden)]
pub mod internal;
mod memory;
mod model;
mod pipeline;
mod recall;
mod storage;
mod transfer;

pub use chat::{Chat, Reply};
pub use compat::memoryscope::{Answer, Flow, ImportedIndex, Retrieved, Run, Worker};
pub use config::{
    Config, DateOrder, Distance, Endpoint, Fusion, Language, Operation, OperationKind, Provider,
    SearchConfig, SearchMode,
};
pub use erasure::{Forget, Forgotten};
pub use features::conversations::{
    ConversationOrder, ConversationQuery, HistoryQuery, MessageQuery, Scope, StepQuery, Transcript,
    Turns, User, WindowQuery, WorkflowQuery,
};
pub use features::facts::{FactEdit, FactQuery, NewFact};
pub use features::files::{Appended, File, FileEvent, FileRange, Files, Watcher};
pub use features::vectors::{VectorHit, VectorItem, VectorQuery, Vectors};
pub use inference::StepCost;
pub use memory::{Check, Memory, Options};
pub use model::{
    Cause, Conversation, DateRange, Day, Error, ErrorKind, Fact, FactKind, FactStatus, InvalidRole,
    InvalidTime, Limits, Message, MessageId, NewMessage, Notice, NoticeKind, Page, Progress,
    RecordId, RecordKind, Result, Role, Secrets, Stage, Step, Time, WorkflowState,
};
pub use pipeline::{Outcome, Reindexed};
pub use recall::{Hit, HitKind, Query, Recalled};
pub use remanent_json::{JsonArray, JsonObject};
pub use transfer::{ImportOptions, Imported, Problem};

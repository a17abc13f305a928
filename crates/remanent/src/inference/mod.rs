//! Calls to the embedder, the reranker and LLMs. Nothing here writes a user's records.

mod calibration;
mod custom_model;
mod embed;
mod embedding_model;
pub(crate) mod fact_model;
mod lazy;
pub(crate) mod llm;
mod models;
mod monitor;
mod probe;
pub(crate) mod reasoning;

pub use custom_model::CustomModel;
pub(crate) use custom_model::{Custom, CustomModels};
pub(crate) use embedding_model::{Model, PASSAGE_TOKENS};
pub(crate) use llm::{
    Entry, Judgement, Llm, LlmClient, Llms, MAX_FACT_BYTES, MessageWithContext, Replies, Verdict,
    format_time, person,
};
pub(crate) use models::Models;
pub use monitor::StepCost;
pub(crate) use monitor::{Monitor, OnCost};
pub(crate) use reasoning::ReasoningFilter;
pub use reasoning::without_reasoning;

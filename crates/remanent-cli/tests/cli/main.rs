//! Runs the real binary, with the real models where they matter.

mod add;
mod chat;
mod crashes;
mod dates;
mod demo;
mod durability;
mod eval;
mod facts;
mod files;
mod forget;
mod llm;
mod models;
mod old_stores;
mod output;
mod own_json;
mod recall;
mod search;
mod secrets;
mod served;
mod servers;
mod settings;
mod support;
mod transfer;
mod trust;
mod two_servers;
mod usage;

//! Facts and the profile with models on a server: a scripted one, and llama.cpp's.

mod failures;
mod judging;
mod llama;
mod observing;
mod other_models;
mod processes;
mod prompts;
mod races;
mod reflecting;
mod replies;
pub mod script;

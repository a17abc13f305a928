//! What each target asserts. It knows nothing of libFuzzer, so the workspace can lint it too.

mod choices;
pub mod dates;
pub mod imports;
pub mod paths;
pub mod replies;
pub mod workflows;

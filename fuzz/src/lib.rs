//! The fuzz targets' assertions. They do not depend on libFuzzer, so the workspace can lint them.

mod choices;
pub mod dates;
pub mod imports;
pub mod paths;
pub mod replies;
pub mod workflows;

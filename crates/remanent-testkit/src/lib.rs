//! Test support for Remanent's crates. Use it only as a dev-dependency.

pub mod conformance;
pub mod scripted;
pub mod servers;

use std::io::{self, Write};
use std::{env, thread};

/// Passes on what a test needs, or names the test as skipped and gives `None`.
///
/// If it is missing and the variable `CI` is set, the test fails instead. `scripts/test --quick`
/// sets `REMANENT_TEST_QUICK`, which skips the test in any case.
pub fn required<T>(found: Option<T>, what: &str, remedy: &str) -> Option<T> {
    let cause = match found {
        _ if env::var_os("REMANENT_TEST_QUICK").is_some() => format!("it needs {what}"),
        Some(found) => return Some(found),
        None if env::var_os("CI").is_some() => panic!("{what} is missing: run {remedy}"),
        None => format!("{what} is missing: run {remedy}"),
    };
    let test = thread::current().name().unwrap_or("a test").to_owned();
    // Written directly, since the harness hides what a passing test prints.
    let _ = writeln!(io::stderr(), "skipped {test}: {cause}");
    None
}

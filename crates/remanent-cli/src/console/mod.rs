//! Everything that is printed: results on standard output, and all else on standard error.

pub mod facts;
pub mod hits;
mod json;
mod progress;
pub mod style;
pub mod text;

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::Arc;

use anstyle::Style;
use remanent::{Notice, Problem, Progress};
use remanent_api::{Error, Result};
use serde::Serialize;
use serde_json::json;

pub use self::json::JsonOut;
use self::progress::ProgressBar;
use self::text::printable;

pub struct Console {
    json: bool,
    progress_bar: Arc<ProgressBar>,
    noted: RefCell<HashSet<String>>,
}

impl Console {
    pub fn new(json: bool) -> Self {
        Self { json, progress_bar: Arc::default(), noted: RefCell::default() }
    }

    pub fn wants_json(&self) -> bool {
        self.json
    }

    /// Prints a command's result: `value` with `--json`, and otherwise the text from `readable`.
    pub fn result(&self, value: &impl Serialize, readable: impl FnOnce() -> String) -> Result<()> {
        if self.json { self.print_json(value) } else { self.print(&readable()) }
    }

    /// Prints text, unless `--json` is set. Untrusted text must go through [`printable`] first.
    pub fn print(&self, lines: &str) -> Result<()> {
        if self.json || lines.is_empty() {
            return Ok(());
        }
        self.write(anstream::stdout().lock(), format!("{lines}\n").as_bytes())
    }

    /// Prints exactly these bytes.
    pub fn print_raw(&self, bytes: &[u8]) -> Result<()> {
        self.write(io::stdout().lock(), bytes)
    }

    /// Prints the error on standard error and, with `--json`, as the result too.
    pub fn failure(&self, error: &Error) {
        self.error(&error.message);
        self.error_as_json(error);
    }

    pub fn error_as_json(&self, error: &Error) {
        if self.json {
            let _ = self.print_json(&json!({ "error": error }));
        }
    }

    pub fn error(&self, message: &str) {
        self.print_labeled(style::BAD, "error:", message);
    }

    /// Prints a note on standard error, once for each distinct message.
    pub fn note(&self, message: &str) {
        if self.noted.borrow_mut().insert(message.into()) {
            self.print_labeled(style::NOTE, "note:", message);
        }
    }

    /// Prints a status line on standard error, unless `--json` is set.
    pub fn info(&self, message: &str) {
        if !self.json {
            self.progress_bar.clear();
            let _ = writeln!(io::stderr(), "{}", printable(message));
        }
    }

    pub fn notices(&self, notices: &[Notice]) {
        notices.iter().for_each(|notice| self.note(&notice.message));
    }

    /// Prints an error as `file:line: cause`, which editors can link to.
    pub fn error_at(&self, file: &str, line: Option<u64>, cause: &str) {
        let line = line.map_or(String::new(), |line| format!("{line}:"));
        self.print_labeled(style::STRONG, &format!("{}:{line}", printable(file)), cause);
    }

    pub fn problems(&self, file: &str, problems: &[Problem]) {
        for Problem { line, place, cause, .. } in problems {
            let place = place.as_ref().map_or(String::new(), |place| format!("{place}: "));
            self.error_at(file, *line, &format!("{place}{cause}"));
        }
    }

    pub fn progress_reporter(&self) -> impl Fn(Progress<'_>) + Send + Sync + 'static {
        let progress_bar = Arc::clone(&self.progress_bar);
        move |progress| progress_bar.report(progress)
    }

    /// Shows the progress of the command's own work.
    pub fn progress(&self, label: &str, done: usize, total: usize) {
        self.progress_bar.count(label, done as u64, total as u64);
    }

    fn print_json(&self, value: &impl Serialize) -> Result<()> {
        let mut document = serde_json::to_vec(value)
            .map_err(|cause| Error::io("write the result", cause.into()))?;
        document.push(b'\n');
        self.write(JsonOut::new(io::stdout().lock()), &document)
    }

    /// Ignores a closed pipe, so that `import | head -1` still imports every file.
    fn write(&self, mut output: impl Write, bytes: &[u8]) -> Result<()> {
        self.progress_bar.clear();
        match output.write_all(bytes).and_then(|()| output.flush()) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::io("write to standard output", cause))
            }
            _ => Ok(()),
        }
    }

    fn print_labeled(&self, style: Style, label: &str, message: &str) {
        self.progress_bar.clear();
        let line = format!("{style}{label}{style:#} {}\n", printable(message));
        let _ = anstream::stderr().write_all(line.as_bytes());
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.progress_bar.clear();
    }
}

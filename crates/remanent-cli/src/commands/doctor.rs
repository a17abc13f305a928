//! `remanent doctor`.

use std::process::ExitCode;

use remanent::{Check, internal};
use remanent_api::{Code, Result};
use serde::Serialize;

use super::status;
use crate::app::App;
use crate::console::style::{BAD, GOOD, NOTE, PLAIN};
use crate::console::text::{paragraph, printable};

const EXAMPLES: &str = "\
Examples:
  remanent doctor
  remanent doctor --store backup.db --json";

/// The width of the status and subject columns.
const GUTTER: usize = 15;

/// Check the store, the model and any search engine, and say what to do about any fault
///
/// It reads the whole store. The exit status is 1 if anything fails, and 0 with warnings alone.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Doctor {}

#[derive(Serialize)]
struct Report {
    version: &'static str,
    config: Option<String>,
    store: String,
    store_exists: bool,
    healthy: bool,
    checks: Vec<Check>,
}

impl Doctor {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let (memory, missing) = match app.open_existing() {
            Err(error) if error.code == Code::NotFound => (app.open_scratch()?, Some(error)),
            opened => (opened?, None),
        };
        let mut checks = memory.check()?;
        // Drop the store's checks if they ran on a scratch store.
        checks.retain(|check| {
            !memory.is_scratch() || ["model", "search"].contains(&check.subject.as_str())
        });
        checks.splice(..0, missing.map(|error| internal::failed_check("store", error.message)));
        let report = Report {
            version: env!("CARGO_PKG_VERSION"),
            config: app.settings.file.as_ref().map(|path| path.display().to_string()),
            store: app.settings.store()?.to_string(),
            store_exists: !memory.is_scratch(),
            healthy: checks.iter().all(|check| check.healthy),
            checks,
        };
        app.console.result(&report, || report.readable())?;
        Ok(status(report.healthy))
    }
}

impl Report {
    fn readable(&self) -> String {
        let missing = if self.store_exists { "" } else { " (none yet)" };
        let mut lines = vec![
            format!("Version  {}", self.version),
            format!("Config   {}", printable(self.config.as_deref().unwrap_or("none"))),
            format!("Store    {}{missing}\n", printable(&self.store)),
        ];
        for Check { subject, healthy, warning, detail, .. } in &self.checks {
            let (style, verdict) = match (healthy, warning) {
                (false, _) => (BAD, "FAIL"),
                (true, true) => (NOTE, "warn"),
                (true, false) => (GOOD, "ok"),
            };
            let detail = paragraph(detail, GUTTER, PLAIN);
            lines
                .push(format!("{style}{verdict:<4}{style:#} {subject:<9} {}", detail.trim_start()));
        }
        lines.join("\n")
    }
}

//! `remanent import`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use remanent::{Imported, Memory};
use serde::Serialize;

use super::status;
use crate::app::App;
use crate::console::text::{counted, duration, printable};
use crate::error::{Error, Result};
use crate::input::STDIN;

const EXAMPLES: &str = "\
Examples:
  remanent import messages.jsonl
  remanent import --user ana chatgpt-export.zip claude-export.zip
  remanent --store old.db export | remanent --store new.db import -

A message line looks like this; only user and text are required:
  {\"user\": \"ana\", \"time\": \"2024-03-01T09:30:00Z\", \"text\": \"I keep bees.\"}";

/// Store the messages in files: JSON lines, chat arrays, or ChatGPT and Claude exports
///
/// A bad record is named, the rest is kept, and the exit status is 1. Importing a file again adds
/// nothing. When the command ends, everything can be recalled.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Import {
    /// The files, which may be zipped, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Whose memory a message goes into, if the file does not say
    #[arg(long, short)]
    user: Option<String>,
}

#[derive(Default, Serialize)]
struct Report {
    added: u64,
    replaced: u64,
    unchanged: u64,
    files: Vec<FileReport>,
    /// The first failure to read or store a file, where every command puts its error.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

#[derive(Serialize)]
struct FileReport {
    file: String,
    #[serde(flatten)]
    imported: Option<Imported>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<remanent::Error>,
}

impl Import {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let (memory, console) = (app.open()?, app.console);
        let mut report = Report::default();
        let mut all_is_well = true;
        for path in &self.files {
            let file = if path == STDIN { "stdin".into() } else { path.display().to_string() };
            let started = Instant::now();
            let outcome = self.import(&memory, path);
            match &outcome {
                Ok(imported) => {
                    console.problems(&file, &imported.problems);
                    console.notices(&imported.notices);
                    console.print(&summary(&file, imported, started.elapsed()))?;
                    all_is_well &= imported.problems.is_empty();
                    report.added += imported.added;
                    report.replaced += imported.replaced;
                    report.unchanged += imported.unchanged;
                }
                Err(error) => {
                    console.error(&error.to_string());
                    all_is_well = false;
                    report.error.get_or_insert_with(|| error.clone().into());
                }
            }
            let error = outcome.as_ref().err().cloned();
            report.files.push(FileReport { file, imported: outcome.ok(), error });
        }
        console.result(&report, String::new)?;
        Ok(status(all_is_well))
    }

    fn import(&self, memory: &Memory, path: &Path) -> remanent::Result<Imported> {
        if path == STDIN {
            memory.import_from(std::io::stdin().lock(), self.user.as_deref())
        } else {
            memory.import(path, self.user.as_deref())
        }
    }
}

fn summary(file: &str, imported: &Imported, took: Duration) -> String {
    let mut counts = vec![format!("{} added", counted(imported.added, "message"))];
    for (count, state) in [(imported.replaced, "replaced"), (imported.unchanged, "already stored")]
    {
        if count > 0 {
            counts.push(format!("{count} {state}"));
        }
    }
    if imported.files > 0 {
        counts.push(format!("{} written", counted(imported.files, "file")));
    }
    if !imported.problems.is_empty() {
        counts.push(counted(imported.problems.len() as u64, "problem"));
    }
    let whose = match imported.users.first() {
        Some(only) if imported.users.len() == 1 => format!("user {only}"),
        _ => counted(imported.users.len() as u64, "user"),
    };
    printable(&format!("{file}: {} ({whose}, {})", counts.join(", "), duration(took)))
}

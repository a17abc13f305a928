//! `remanent import`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use remanent::{Imported, Memory, NoticeKind, Outcome};
use serde::Serialize;
use serde_json::{Value, json};

use super::status;
use crate::app::App;
use crate::console::Console;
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
/// nothing. When the command ends, everything can be recalled. A message that could not be
/// embedded or read for facts is kept and named, and the exit status is 1 too.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Import {
    /// The files, which may be zipped, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Whose memory a message goes into, if the file does not say
    #[arg(long, short)]
    user: Option<String>,
    /// List each message, with how many facts it gave
    #[arg(long)]
    each: bool,
}

#[derive(Default, Serialize)]
struct Report {
    added: u64,
    replaced: u64,
    unchanged: u64,
    #[serde(flatten)]
    work: Work,
    files: Vec<FileReport>,
    /// The first failure to read or store a file, where every command puts its error.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

#[derive(Serialize)]
struct FileReport {
    file: String,
    #[serde(flatten)]
    imported: Option<Value>,
    #[serde(flatten)]
    work: Option<Work>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<remanent::Error>,
}

/// What came of the work that follows storing.
#[derive(Default, Serialize)]
struct Work {
    /// A fact counts once for each message that says it.
    facts: u64,
    /// Messages that wait, but have not failed.
    pending: u64,
    failed: Vec<Outcome>,
}

impl Work {
    fn add(&mut self, outcomes: &[Outcome]) {
        for outcome in outcomes {
            self.facts += outcome.facts;
            self.pending += u64::from(outcome.pending && outcome.error.is_none());
            self.failed.extend(outcome.error.is_some().then(|| outcome.clone()));
        }
    }
}

impl Import {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let (memory, console) = (app.open()?, app.console);
        let mut report = Report::default();
        let mut all_is_well = true;
        for path in &self.files {
            let file = if path == STDIN { "stdin".into() } else { path.display().to_string() };
            let started = Instant::now();
            match self.import(&memory, path) {
                Ok(mut imported) => {
                    let mut work = Work::default();
                    work.add(&imported.outcomes);
                    report.work.add(&imported.outcomes);
                    console.problems(&file, &imported.problems);
                    console.notices(&imported.notices);
                    name_failures(console, &file, &work.failed);
                    if !self.each {
                        imported.outcomes.clear();
                    }
                    imported.outcomes.iter().try_for_each(|it| console.print(&listed(it)))?;
                    console.print(&summary(&file, &imported, &work, started.elapsed()))?;
                    all_is_well &= imported.problems.is_empty() && work.failed.is_empty();
                    // An outage stops the work before most messages have had their try.
                    all_is_well &=
                        imported.notices.iter().all(|it| it.kind != NoticeKind::Unfinished);
                    report.added += imported.added;
                    report.replaced += imported.replaced;
                    report.unchanged += imported.unchanged;
                    let mut imported = json!(imported);
                    if let Some(fields) = imported.as_object_mut().filter(|_| !self.each) {
                        fields.shift_remove("outcomes");
                    }
                    let (imported, work) = (Some(imported), Some(work));
                    report.files.push(FileReport { file, imported, work, error: None });
                }
                Err(error) => {
                    console.error(&error.to_string());
                    all_is_well = false;
                    report.error.get_or_insert_with(|| error.clone().into());
                    let error = Some(error);
                    report.files.push(FileReport { file, imported: None, work: None, error });
                }
            }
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

fn named(Outcome { user, conversation, id, .. }: &Outcome) -> String {
    format!("user {user}  conversation {conversation}  id {id}")
}

fn name_failures(console: &Console, file: &str, failed: &[Outcome]) {
    for outcome in failed {
        let cause = outcome.error.as_deref().unwrap_or_default();
        console.fault(file, None, &format!("{} is kept, but unfinished: {cause}", named(outcome)));
    }
}

fn listed(outcome: &Outcome) -> String {
    let state = match outcome {
        Outcome { error: Some(_), .. } => " (failed)",
        Outcome { pending: true, .. } => " (pending)",
        _ => "",
    };
    printable(&format!("{}: {}{state}", named(outcome), counted(outcome.facts, "fact")))
}

fn summary(file: &str, imported: &Imported, work: &Work, took: Duration) -> String {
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
    if imported.records > 0 {
        counts.push(counted(imported.records, "other record"));
    }
    if !imported.problems.is_empty() {
        counts.push(counted(imported.problems.len() as u64, "problem"));
    }
    counts.push(format!("{} found", counted(work.facts, "fact")));
    for (count, state) in [(work.pending, "pending"), (work.failed.len() as u64, "failed and kept")]
    {
        if count > 0 {
            counts.push(format!("{count} {state}"));
        }
    }
    let whose = match imported.users.first() {
        Some(only) if imported.users.len() == 1 => format!("user {only}"),
        _ => counted(imported.users.len() as u64, "user"),
    };
    printable(&format!("{file}: {} ({whose}, {})", counts.join(", "), duration(took)))
}

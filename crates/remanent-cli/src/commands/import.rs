//! `remanent import`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use remanent::{ImportOptions, Imported, ImportedIndex, Memory, Outcome, internal};
use remanent_api::{Error, Result};
use serde::Serialize;

use super::{is_finished, status};
use crate::app::App;
use crate::console::Console;
use crate::console::text::{counted, duration, printable};
use crate::input::STDIN;

const EXAMPLES: &str = "\
Examples:
  remanent import messages.jsonl
  remanent import --user ana chatgpt-export.zip claude-export.zip
  remanent --store old.db export | remanent --store new.db import -
  remanent import --memoryscope http://localhost:9200/memory_index

A message line looks like this; only user and text are required:
  {\"user\": \"ana\", \"time\": \"2024-03-01T09:30:00Z\", \"text\": \"I keep bees.\"}";

/// Store the messages in files: JSON lines, chat arrays, or ChatGPT and Claude exports
///
/// A bad record is named, the rest is kept, and the exit status is 1. Importing a file again adds
/// nothing, not even what was forgotten since. When the command ends, everything can be recalled. A message that could not be
/// embedded or read for facts is kept and named, and the exit status is 1 too.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Import {
    /// The files, which may be zipped, or - for standard input
    #[arg(required_unless_present = "memoryscope", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Import MemoryScope's Elasticsearch index as facts, instead of files
    #[arg(long, value_name = "URL/INDEX", conflicts_with_all = ["files", "each"])]
    memoryscope: Option<String>,
    /// Whose memory a message goes into, if the file does not say
    #[arg(long, short)]
    user: Option<String>,
    /// List each message, with the number of facts extracted from it
    #[arg(long)]
    each: bool,
    /// Also bring back what was forgotten
    #[arg(long)]
    revive: bool,
}

/// The JSON report: the import route's fields as totals, then the same for each input.
#[derive(Default, Serialize)]
struct Report {
    #[serde(flatten)]
    total: Imported,
    inputs: Vec<InputReport>,
    /// The first error in reading or storing a file, under the `error` key that all commands use.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

#[derive(Serialize)]
struct InputReport {
    file: String,
    #[serde(flatten)]
    imported: Option<Imported>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<remanent::Error>,
}

impl Report {
    fn add(&mut self, file: String, imported: Imported) {
        let total = &mut self.total;
        total.added += imported.added;
        total.replaced += imported.replaced;
        total.unchanged += imported.unchanged;
        total.forgotten += imported.forgotten;
        total.files += imported.files;
        total.records += imported.records;
        total.facts += imported.facts;
        total.pending += imported.pending;
        total.users.extend(imported.users.iter().cloned());
        total.failed.extend_from_slice(&imported.failed);
        total.outcomes.extend_from_slice(&imported.outcomes);
        total.problems.extend_from_slice(&imported.problems);
        total.notices.extend_from_slice(&imported.notices);
        self.inputs.push(InputReport { file, imported: Some(imported), error: None });
    }
}

impl Import {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let (memory, console) = (app.open()?, app.console);
        let mut options = ImportOptions::new().revive(self.revive);
        options.user = self.user.clone();
        if let Some(location) = &self.memoryscope {
            return import_index(&memory, console, location, &options);
        }
        let mut report = Report::default();
        let mut succeeded = true;
        for path in &self.files {
            let file = if path == STDIN { "stdin".into() } else { path.display().to_string() };
            let started = Instant::now();
            match import(&memory, path, &options) {
                Ok(mut imported) => {
                    console.problems(&file, &imported.problems);
                    console.notices(&imported.notices);
                    name_failures(console, &file, &imported.failed);
                    if !self.each {
                        imported.outcomes.clear();
                    }
                    imported.outcomes.iter().try_for_each(|it| console.print(&listed(it)))?;
                    console.print(&summary(&file, &imported, started.elapsed()))?;
                    succeeded &= imported.problems.is_empty() && imported.failed.is_empty();
                    succeeded &= is_finished(&imported.notices);
                    report.add(file, imported);
                }
                Err(error) => {
                    console.error(&error.to_string());
                    succeeded = false;
                    report.error.get_or_insert_with(|| error.clone().into());
                    let error = Some(error);
                    report.inputs.push(InputReport { file, imported: None, error });
                }
            }
        }
        console.result(&report, String::new)?;
        Ok(status(succeeded))
    }
}

fn import(memory: &Memory, path: &Path, options: &ImportOptions) -> remanent::Result<Imported> {
    if path == STDIN {
        memory.import_from_with(std::io::stdin().lock(), options)
    } else {
        memory.import_with(path, options)
    }
}

fn left_out(forgotten: u64) -> String {
    format!("{forgotten} forgotten and left out (--revive brings them back)")
}

fn import_index(
    memory: &Memory,
    console: &Console,
    location: &str,
    options: &ImportOptions,
) -> Result<ExitCode> {
    let imported = memory.import_memoryscope_with(location, options)?;
    console.problems(&imported.source, &imported.problems);
    console.notices(&imported.notices);
    let index = location.trim_end_matches('/').rsplit('/').next().unwrap_or(location);
    if let Some(own) = internal::tenant_of_index(index)
        && memory.tenant_name() == Memory::DEFAULT_TENANT
    {
        console.note(&format!(
            "this went into the default tenant, but a program that names this index has its own: \
             for that program, import with --tenant {own}"
        ));
    }
    console.result(&imported, || {
        let ImportedIndex { source, added, unchanged, .. } = &imported;
        let documents = counted(imported.documents, "document");
        let problems = counted(imported.problems.len() as u64, "problem");
        let users = counted(imported.users.len() as u64, "user");
        let forgotten = (imported.forgotten > 0).then(|| left_out(imported.forgotten) + ", ");
        let forgotten = forgotten.unwrap_or_default();
        printable(&format!(
            "{source}: {documents}, {added} added, {unchanged} already stored, {forgotten}{problems} ({users})"
        ))
    })?;
    Ok(status(imported.problems.is_empty() && is_finished(&imported.notices)))
}

fn named(Outcome { user, conversation, id, .. }: &Outcome) -> String {
    format!("user {user}  conversation {conversation}  id {id}")
}

fn name_failures(console: &Console, file: &str, failed: &[Outcome]) {
    for outcome in failed {
        let cause = outcome.error.as_deref().unwrap_or_default();
        let message = format!("{} is kept, but unfinished: {cause}", named(outcome));
        console.error_at(file, None, &message);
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

fn summary(file: &str, imported: &Imported, took: Duration) -> String {
    let Imported { added, replaced, unchanged, files, records, facts, pending, .. } = *imported;
    let (problems, failed) = (imported.problems.len() as u64, imported.failed.len());
    let counts = [
        (true, format!("{} added", counted(added, "message"))),
        (replaced > 0, format!("{replaced} replaced")),
        (unchanged > 0, format!("{unchanged} already stored")),
        (imported.forgotten > 0, left_out(imported.forgotten)),
        (files > 0, format!("{} written", counted(files, "file"))),
        (records > 0, counted(records, "other record")),
        (problems > 0, counted(problems, "problem")),
        (true, format!("{} found", counted(facts, "fact"))),
        (pending > 0, format!("{pending} pending")),
        (failed > 0, format!("{failed} failed and kept")),
    ];
    let counts: Vec<_> =
        counts.into_iter().filter_map(|(is_shown, count)| is_shown.then_some(count)).collect();
    let whose = match imported.users.first() {
        Some(only) if imported.users.len() == 1 => format!("user {only}"),
        _ => counted(imported.users.len() as u64, "user"),
    };
    printable(&format!("{file}: {} ({whose}, {})", counts.join(", "), duration(took)))
}

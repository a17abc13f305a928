//! `remanent eval`.

mod evaluator;
mod questions;
mod report;

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use remanent::{Forget, Memory, Query};
use remanent_api::{Error, Result};
use sha2::{Digest, Sha256};

use self::evaluator::Evaluator;
use self::questions::Questions;
use self::report::{ImportRate, Report};
use super::status;
use crate::app::App;
use crate::input;

const EXAMPLES: &str = "\
Examples:
  remanent eval my-set
  remanent eval my-set --deep --off-topic trivia.txt --json
  remanent eval my-set --store eval.db --keep

A line of questions.jsonl names its evidence by `messages` or by `conversations`:
  {\"user\": \"ana\", \"question\": \"Who has my key?\", \"messages\": [\"m7\"]}
It may also have `now`, the time of asking, and a `kind` to report it under.";

/// Measure recall and latency on a folder of messages and questions
///
/// Recall@10 is the share of a question's evidence among its first ten hits, averaged over the
/// questions. The messages go into a scratch store. If --store is given on the command line they go
/// there instead, apart from its users, and are erased afterwards.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Eval {
    /// The folder with messages.jsonl and questions.jsonl
    dir: PathBuf,
    /// Recall with the cross-encoder
    #[arg(long)]
    deep: bool,
    /// How many hits count
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10)]
    limit: usize,
    /// Also ask every user each line of this file, and report how often the context is empty
    #[arg(long, value_name = "FILE")]
    off_topic: Option<PathBuf>,
    /// Leave the messages in --store, so that later runs need not embed them
    #[arg(long)]
    keep: bool,
}

impl Eval {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        if self.keep && !app.settings.store_is_flag {
            return Err(Error::invalid("--keep needs --store on the command line"));
        }
        // Validate all input before the slow import.
        let questions = Questions::read(&self.dir.join("questions.jsonl"), app.console)?;
        let off_topic = self.off_topic.as_deref().map(read_off_topic).transpose()?;
        let messages = self.dir.join("messages.jsonl");
        let tenant = tenant_for(&messages)
            .map_err(|cause| Error::io(format!("read {}", messages.display()), cause))?;
        let store = if app.settings.store_is_flag { app.open()? } else { app.open_scratch()? };
        let memory = store.tenant(&tenant)?;
        memory.recall(&Query::new("nobody", "Is the limit allowed?").limit(self.limit))?;

        let mut users: Vec<String> = questions.by_user.keys().cloned().collect();
        let report = self.measure(app, &memory, &questions, off_topic.as_deref(), &mut users);
        let erased = (users.iter().filter(|_| !self.keep && !store.is_scratch()))
            .try_for_each(|user| memory.forget(user, Forget::All).map(drop));
        let report = report?;
        erased?;
        app.console.result(&report, || report.readable())?;
        Ok(status(report.problems == 0))
    }

    /// Imports the messages and runs the questions. Sets `users` to the imported users.
    fn measure(
        &self,
        app: &App,
        memory: &Memory,
        questions: &Questions,
        off_topic: Option<&[String]>,
        users: &mut Vec<String>,
    ) -> Result<Report> {
        let path = self.dir.join("messages.jsonl");
        let started = Instant::now();
        let imported = memory.import(&path, None)?;
        let import = ImportRate::new(&imported, started.elapsed());
        *users = imported.users.iter().cloned().collect();
        app.console.problems(&path.display().to_string(), &imported.problems);
        app.console.notices(&imported.notices);

        let mut evaluator = Evaluator::new(memory, app.console, self.limit, self.deep);
        evaluator.has_facts = app.settings.library.config.facts;
        let answers = evaluator.ask_all(questions)?;
        let off_topic =
            off_topic.map(|lines| evaluator.ask_off_topic(lines, users, questions)).transpose()?;
        Ok(Report {
            skipped: questions.without_evidence,
            problems: imported.problems.len() + questions.bad_lines + evaluator.refused,
            off_topic,
            keywords_only: evaluator.keywords_only,
            ..Report::new(self.limit, self.deep, import, &answers)
        })
    }
}

fn read_off_topic(path: &Path) -> Result<Vec<String>> {
    let text = input::read_file(path)?;
    let lines: Vec<String> = input::numbered_lines(&text).map(|(_, line)| line.into()).collect();
    if lines.is_empty() {
        return Err(Error::invalid(format!("{} has no questions", path.display())));
    }
    Ok(lines)
}

/// Derives the tenant from a hash of the file, so that `--keep` never mixes two data sets.
fn tenant_for(messages: &Path) -> io::Result<String> {
    let (mut file, mut hash) = (BufReader::new(File::open(messages)?), Sha256::new());
    while let chunk @ [_, ..] = file.fill_buf()? {
        hash.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    let hex: String = hash.finalize().iter().take(8).map(|byte| format!("{byte:02x}")).collect();
    Ok(format!("remanent-eval-{hex}"))
}

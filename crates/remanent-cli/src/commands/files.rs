//! `remanent files`.

use std::ffi::OsStr;
use std::io::{self, IsTerminal, Write};
use std::thread;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use remanent::{ErrorKind, FileEvent};
use remanent_api::{Code, Error, Result};
use serde_json::json;

use crate::app::App;
use crate::console::JsonOut;
use crate::console::text::{counted, printable};
use crate::input;

const EXAMPLES: &str = "\
Examples:
  echo 'Book the ferry.' | remanent files write /plans/trip.md
  remanent files ls /plans
  remanent files --space team watch /
  remanent --store redis://localhost files --ag2-prefix ag2:knowledge cat /memory/working.md";

const RETRY_AFTER: Duration = Duration::from_secs(1);

/// Read, write and watch text files, in a named space or on AG2's Redis keys
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Files {
    /// The space that the files are in [default: default]
    #[arg(long, global = true, value_name = "NAME")]
    space: Option<String>,
    /// Work in place on the keys of AG2's store with this key_prefix, on the Redis at --store
    #[arg(long, global = true, value_name = "PREFIX", conflicts_with = "space")]
    ag2_prefix: Option<String>,
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print the names in a folder, one a line. A folder's ends in /
    Ls {
        #[arg(default_value = "/")]
        path: String,
    },
    /// Print a file
    Cat { path: String },
    /// Create or replace a file with standard input
    Write {
        path: String,
        /// Only if the file has this version
        #[arg(long, value_name = "N")]
        if_version: Option<u64>,
        /// Only if there is no such file
        #[arg(long, conflicts_with = "if_version")]
        if_absent: bool,
    },
    /// Add standard input to the end of a file
    Append { path: String },
    /// Move a file, or a folder with all that is in it
    Mv {
        from: String,
        to: String,
        /// Replace the files that are in the way
        #[arg(long)]
        replace: bool,
    },
    /// Delete a file, or a folder with all that is in it
    Rm {
        // An unset shell variable would otherwise mean the root.
        #[arg(value_parser = NonEmptyStringValueParser::new())]
        path: String,
    },
    /// Print the path of each file that changes, until stopped
    Watch {
        #[arg(default_value = "/")]
        path: String,
    },
    /// Erase the whole space, at once and for good
    Erase,
    /// Print the names of the spaces
    Spaces,
}

impl Files {
    pub fn run(self, app: &App) -> Result<()> {
        let Some(prefix) = &self.ag2_prefix else {
            let memory = match self.action {
                Action::Write { .. } | Action::Append { .. } | Action::Watch { .. } => {
                    app.open()?
                }
                _ => app.open_existing()?,
            };
            let files = memory.files(self.space.as_deref().unwrap_or("default"))?;
            return self.action.run(app, &files, || Ok(memory.spaces()?));
        };
        // clap misses the conflict when the action stands between the two.
        if self.space.is_some() {
            return Err(Error::invalid("--space cannot be used with --ag2-prefix"));
        }
        let store = app.settings.store()?;
        let url = AsRef::<OsStr>::as_ref(&store).to_string_lossy();
        let files = remanent::Files::on_ag2_keys(&url, prefix, *app.limits())?;
        self.action.run(app, &files, || Err(Error::invalid("AG2's keys have no spaces")))
    }
}

impl Action {
    fn run(
        self,
        app: &App,
        files: &remanent::Files,
        spaces: impl FnOnce() -> Result<Vec<String>>,
    ) -> Result<()> {
        let console = app.console;
        match self {
            Self::Ls { path } => print_names(app, &files.list(&path)?),
            Self::Spaces => print_names(app, &spaces()?),
            Self::Cat { path } => cat(app, files, &path),
            Self::Write { path, if_version, if_absent } => {
                let content = input::file_from_stdin(app.limits().file_bytes)?;
                let version = match if_version.is_some() || if_absent {
                    true => files.write_if(&path, &content, if_version)?,
                    false => files.write(&path, &content)?,
                };
                console.result(&json!({ "version": version }), String::new)
            }
            Self::Append { path } => {
                let appended =
                    files.append(&path, &input::file_from_stdin(app.limits().file_bytes)?)?;
                console.result(&appended, || appended.offset.to_string())
            }
            Self::Mv { from, to, replace } => {
                let moved = files.rename(&from, &to, replace)?;
                let readable = || format!("Moved {}.", counted(moved, "file"));
                console.result(&json!({ "moved": moved }), readable)
            }
            Self::Rm { path } => {
                let deleted = files.delete(&path)?;
                let readable = || format!("Deleted {}.", counted(deleted, "file"));
                console.result(&json!({ "deleted": deleted }), readable)
            }
            Self::Erase => {
                files.erase()?;
                console.result(&json!({ "erased": true }), || "Erased.".into())
            }
            Self::Watch { path } => watch(app, files, &path),
        }
    }
}

fn print_names(app: &App, names: &[String]) -> Result<()> {
    if app.console.wants_json() {
        return app.console.result(&json!({ "items": names }), String::new);
    }
    app.console
        .print_raw(names.iter().map(|name| printable(name) + "\n").collect::<String>().as_bytes())
}

fn cat(app: &App, files: &remanent::Files, path: &str) -> Result<()> {
    let missing = || Error::new(Code::NotFound, format!("there is no file at {path}"));
    let file = files.read(path)?.ok_or_else(missing)?;
    if app.console.wants_json() {
        app.console.result(&file, String::new)
    } else if io::stdout().is_terminal() {
        let lines = file.content.lines().map(|line| printable(&line.replace('\t', "    ")));
        app.console.print(&lines.collect::<Vec<_>>().join("\n"))
    } else {
        app.console.print_raw(file.content.as_bytes())
    }
}

/// Prints changes until standard output closes. Retries while the store is unavailable.
fn watch(app: &App, files: &remanent::Files, path: &str) -> Result<()> {
    let mut watcher = files.watch(path)?;
    app.console.note(&format!("watching {path}"));
    let mut output = JsonOut::new(io::stdout().lock());
    loop {
        let events = match watcher.wait(Duration::MAX) {
            Err(error) if error.kind() == ErrorKind::Unavailable => {
                app.console.note(&format!("{error}; trying again"));
                thread::sleep(RETRY_AFTER);
                continue;
            }
            events => events?,
        };
        for event in &events {
            let line = match event {
                _ if app.console.wants_json() => json!(event).to_string(),
                FileEvent::Written { path, .. } | FileEvent::Deleted { path, .. } => {
                    printable(path)
                }
                FileEvent::Missed => {
                    app.console.note("some deletions were missed: list the files again");
                    continue;
                }
                _ => continue,
            };
            match writeln!(output, "{line}").and_then(|()| output.flush()) {
                Err(_) if output.pipe_closed() => return Ok(()),
                written => written.map_err(|cause| Error::io("write to standard output", cause))?,
            }
        }
    }
}

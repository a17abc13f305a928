//! Progress on standard error: a bar on a terminal, and otherwise a periodic line.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use remanent::{Progress, Stage};
use terminal_size::{Width, terminal_size_of};
use textwrap::core::display_width;

use super::text::printable;

/// A task this small finishes so fast that a bar would only flicker.
const SMALL_TOTAL: u64 = 100;
const BAR_INTERVAL: Duration = Duration::from_millis(150);
const LINE_INTERVAL: Duration = Duration::from_secs(10);
const BAR_WIDTH: usize = 24;

#[derive(Default)]
pub struct ProgressBar(Mutex<State>);

#[derive(Default)]
struct State {
    /// The current task, and when it started or was last shown.
    task: Option<(String, Instant)>,
    /// The columns that the bar covers.
    drawn: usize,
    /// The model whose download was last announced.
    announced: String,
}

impl ProgressBar {
    pub fn report(&self, Progress { stage, subject, done, total, .. }: Progress<'_>) {
        let subject = printable(subject);
        let (folder, file) = subject.rsplit_once(['/', '\\']).unwrap_or((&subject, &subject));
        let megabytes = |bytes: u64| format!("{:.1}", bytes as f64 / 1e6);
        let size = || match total {
            Some(total) => format!("{} of {} MB", megabytes(done), megabytes(total)),
            None => format!("{} MB", megabytes(done)),
        };
        match stage {
            Stage::Downloading => {
                self.0.lock().announce(folder);
                self.0.lock().advance(&format!("Downloading {file}"), done, total, size);
            }
            Stage::Reading => self.0.lock().advance(&format!("Reading {file}"), done, total, size),
            Stage::Embedding => self.count("Embedding messages", done, total.unwrap_or(done)),
            Stage::Indexing => self.count("Indexing", done, total.unwrap_or(done)),
            Stage::Fetching => self.count("Fetching memories", done, total.unwrap_or(done)),
            Stage::Consolidating => self.count("Reading for facts", done, total.unwrap_or(done)),
            _ => {}
        }
    }

    pub fn count(&self, label: &str, done: u64, total: u64) {
        self.0.lock().advance(label, done, Some(total), || format!("{done} of {total}"));
    }

    /// Erases the bar, so that something else can be printed.
    pub fn clear(&self) {
        self.0.lock().clear();
    }
}

impl State {
    fn announce(&mut self, model: &str) {
        // A model's files may be in subfolders.
        if self.announced.is_empty() || !model.starts_with(&self.announced) {
            self.clear();
            self.announced = model.into();
            show(&format!("Downloading the model {model}, which is needed only once.\n"));
        }
    }

    fn advance(&mut self, label: &str, done: u64, total: Option<u64>, amount: impl Fn() -> String) {
        if total.is_some_and(|total| done >= total) {
            self.task = None;
            return self.clear();
        }
        let on_terminal = io::stderr().is_terminal();
        let interval = if on_terminal { BAR_INTERVAL } else { LINE_INTERVAL };
        let waited = self.task.as_ref().filter(|(task, _)| task == label).map(|t| t.1.elapsed());
        match waited {
            Some(waited) if waited < interval => return,
            None if !on_terminal || total.is_some_and(|total| total <= SMALL_TOTAL) => {}
            _ if on_terminal => {
                self.draw(label, total.map(|total| done as f64 / total as f64), &amount());
            }
            _ => show(&format!("{label}: {}\n", amount())),
        }
        self.task = Some((label.into(), Instant::now()));
    }

    fn draw(&mut self, label: &str, share: Option<f64>, amount: &str) {
        let bar = share.map_or(String::new(), |share| {
            format!("[{:<BAR_WIDTH$}] ", "=".repeat((share * BAR_WIDTH as f64) as usize))
        });
        // A wrapped line cannot be overwritten, so use the longest form that fits.
        let width = terminal_size_of(io::stderr()).map_or(80, |(Width(width), _)| width.into());
        let forms = [format!("{label} {bar}{amount}"), format!("{label} {amount}"), amount.into()];
        let line = forms.into_iter().find(|line| display_width(line) < width).unwrap_or_default();
        let columns = display_width(&line);
        show(&format!("\r{line}{}", " ".repeat(self.drawn.saturating_sub(columns))));
        self.drawn = self.drawn.max(columns);
    }

    fn clear(&mut self) {
        if self.drawn > 0 {
            show(&format!("\r{}\r", " ".repeat(std::mem::take(&mut self.drawn))));
        }
    }
}

fn show(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

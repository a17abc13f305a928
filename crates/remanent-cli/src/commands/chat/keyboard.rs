//! Reads lines and Ctrl-C from a terminal or a pipe.

use std::io::{self, BufRead, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use remanent_api::{Error, Result};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;
use signal_hook::consts::SIGINT;
use signal_hook::flag;

/// How soon Ctrl-C is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub enum Input {
    Line(String),
    NotUnicode,
    Interrupt,
    End,
}

pub struct Keyboard {
    /// The line editor, on a terminal only. Its history is not saved.
    editor: Option<DefaultEditor>,
    is_interrupted: Arc<AtomicBool>,
    /// Set while blocked on a pipe. No confirmation is possible then, so Ctrl-C ends the process.
    waits_on_pipe: Arc<AtomicBool>,
}

impl Keyboard {
    pub fn new() -> Result<Self> {
        let editor = io::stdin().is_terminal().then(DefaultEditor::new).transpose();
        let editor = editor.map_err(|cause| unreadable(io::Error::other(cause)))?;
        let this = Self { editor, is_interrupted: Arc::default(), waits_on_pipe: Arc::default() };
        flag::register_conditional_default(SIGINT, Arc::clone(&this.waits_on_pipe))
            .and_then(|_| flag::register(SIGINT, Arc::clone(&this.is_interrupted)))
            .map_err(|cause| Error::io("listen for Ctrl-C", cause))?;
        Ok(this)
    }

    pub fn is_terminal(&self) -> bool {
        self.editor.is_some()
    }

    pub fn read(&mut self, prompt: &str) -> Result<Input> {
        if self.take_interrupt() {
            return Ok(Input::Interrupt);
        }
        let Some(editor) = &mut self.editor else { return self.read_pipe() };
        match editor.readline(prompt) {
            Ok(line) => Ok(Input::Line(line)),
            Err(ReadlineError::Interrupted) => Ok(Input::Interrupt),
            Err(ReadlineError::Eof) => Ok(Input::End),
            Err(ReadlineError::Io(cause)) if cause.kind() == io::ErrorKind::InvalidData => {
                Ok(Input::NotUnicode)
            }
            Err(cause) => Err(unreadable(io::Error::other(cause))),
        }
    }

    /// Adds a line to the editor's history.
    pub fn remember(&mut self, line: &str) {
        let _ = self.editor.as_mut().map(|editor| editor.add_history_entry(line));
    }

    /// Asks whether to exit. A second Ctrl-C counts as yes, as does input that is not a terminal.
    pub fn confirms_leaving(&mut self) -> Result<bool> {
        if !self.is_terminal() {
            return Ok(true);
        }
        Ok(match self.read("Leave the chat? [y/N] ")? {
            Input::Line(answer) => answer.trim().starts_with(['y', 'Y']),
            Input::NotUnicode => false,
            Input::Interrupt | Input::End => true,
        })
    }

    /// Runs `work` on a thread, and shows the text that it sends. Returns `None` after Ctrl-C,
    /// while the work continues in the background.
    pub fn wait_for<T: Send + 'static>(
        &self,
        work: impl FnOnce(Sender<String>) -> T + Send + 'static,
        mut show: impl FnMut(&str) -> Result<()>,
    ) -> Result<Option<T>> {
        let (sender, pieces) = mpsc::channel();
        // The closure keeps a sender of its own, so the channel closes only when the work is done.
        let worker = thread::Builder::new().spawn(move || work(sender.clone()));
        let worker = worker.map_err(|cause| Error::io("start a thread", cause))?;
        while !self.take_interrupt() {
            match pieces.recv_timeout(POLL_INTERVAL) {
                Ok(piece) => show(&piece)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return worker.join().map(Some).map_err(|it| std::panic::resume_unwind(it));
                }
            }
        }
        Ok(None)
    }

    /// Sleeps, and returns false if Ctrl-C interrupted it.
    pub fn sleep(&self, time: Duration) -> bool {
        let start = Instant::now();
        while start.elapsed() < time && !self.is_interrupted.load(SeqCst) {
            thread::sleep(POLL_INTERVAL.min(time));
        }
        !self.take_interrupt()
    }

    fn take_interrupt(&self) -> bool {
        self.is_interrupted.swap(false, SeqCst)
    }

    fn read_pipe(&self) -> Result<Input> {
        let mut bytes = Vec::new();
        self.waits_on_pipe.store(true, SeqCst);
        let read = io::stdin().lock().read_until(b'\n', &mut bytes);
        self.waits_on_pipe.store(false, SeqCst);
        if read.map_err(unreadable)? == 0 {
            return Ok(Input::End);
        }
        let line = str::from_utf8(&bytes).map(|line| line.trim_start_matches('\u{FEFF}').into());
        Ok(line.map_or(Input::NotUnicode, Input::Line))
    }
}

fn unreadable(cause: io::Error) -> Error {
    Error::io("read standard input", cause)
}

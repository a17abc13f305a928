//! Hands messages and problems to the caller, and aggregates faults that would repeat on every line.

use std::cell::Cell;
use std::mem;

use super::ids::Ids;
use super::{Item, Problem, ReadOptions, Sink};
use crate::model::NewMessage;

/// How many problems are held back while the format is unknown. Later ones are only counted.
const MAX_HELD: usize = 1000;
/// How many lines are named before a summary says "and more".
const MAX_NAMED: usize = 10;

/// Where a record starts.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub line: u64,
    /// Its position, from 1, if it is in an array.
    pub item: Option<u64>,
}

impl Origin {
    pub fn problem(self, cause: impl Into<String>) -> Problem {
        let place = self.item.map(|item| format!("item {item}"));
        Problem { line: Some(self.line), place, cause: cause.into() }
    }
}

pub(super) struct Output<'a> {
    pub options: &'a ReadOptions,
    pub ids: Ids,
    sink: Sink<'a>,
    bytes_read: &'a Cell<u64>,
    stopped: bool,
    entry: Option<String>,
    file: FileState,
}

#[derive(Default)]
struct FileState {
    /// Whether any record has been of a known format.
    recognised: bool,
    /// Problems from before that, and how many there were.
    held: Vec<Problem>,
    held_count: usize,
    held_other_than_objects: bool,
    /// The first lines with messages that have no user, and the count of those messages.
    userless_lines: Vec<u64>,
    userless_count: usize,
}

impl<'a> Output<'a> {
    pub fn new(options: &'a ReadOptions, bytes_read: &'a Cell<u64>, sink: Sink<'a>) -> Self {
        let (ids, file) = Default::default();
        let mut output = Self { options, ids, sink, bytes_read, stopped: false, entry: None, file };
        if let Some(Err(cause)) =
            options.user.as_ref().map(|u| options.limits.check_id("--user", u))
        {
            output.problem(Problem::new(cause));
            output.stop();
        }
        output
    }

    /// Starts on an entry of a zip, which counts as a file of its own.
    pub fn enter(&mut self, entry: String) {
        self.entry = Some(entry);
        self.ids = Ids::default();
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped
    }

    pub fn stop(&mut self) {
        self.finish();
        self.stopped = true;
    }

    pub fn send(&mut self, item: Item) {
        self.stopped = self.stopped || (self.sink)(item).is_break();
    }

    /// Sends a prepared message that has a conversation.
    pub fn message(&mut self, mut message: NewMessage) {
        if message.id.is_none() {
            message.id = Some(self.ids.message(&message));
        }
        self.send(Item::Message { message: Box::new(message), bytes_read: self.bytes_read.get() });
    }

    pub fn problem(&mut self, problem: Problem) {
        let problem = match &self.entry {
            Some(entry) => problem.within(entry),
            None => problem,
        };
        self.send(Item::Problem(problem));
    }

    /// Reports an object that is not a message, once it is clear that the file holds messages at all.
    pub fn unreadable(&mut self, problem: Problem) {
        if self.file.recognised {
            return self.problem(problem);
        }
        self.file.held_count += 1;
        if self.file.held.len() < MAX_HELD {
            self.file.held.push(problem);
        }
    }

    /// Likewise, for what is not even an object.
    pub fn not_a_record(&mut self, problem: Problem) {
        self.file.held_other_than_objects = true;
        self.unreadable(problem);
    }

    /// Notes that the file is of a known format, so that its other lines are faults of their own.
    pub fn recognise(&mut self) {
        if mem::replace(&mut self.file.recognised, true) {
            return;
        }
        let held = mem::take(&mut self.file.held);
        let more = self.file.held_count - held.len();
        held.into_iter().for_each(|problem| self.problem(problem));
        if more > 0 {
            self.problem(Problem::new(format!(
                "{more} more records before the first message could not be read"
            )));
        }
    }

    pub fn missing_user(&mut self, origin: Origin, messages: usize) {
        let lines = &mut self.file.userless_lines;
        if messages > 0 && lines.len() <= MAX_NAMED && lines.last() != Some(&origin.line) {
            lines.push(origin.line);
        }
        self.file.userless_count += messages;
    }

    /// Reports the problems aggregated over a file.
    pub fn finish(&mut self) {
        if !self.file.held_other_than_objects && self.file.held_count <= MAX_NAMED {
            self.recognise();
        }
        let file = mem::take(&mut self.file);
        if let Some(first) = file.held.first() {
            self.problem(Problem::new(format!(
                "no messages found ({first}); the known formats are JSON lines of messages, \
                 JSON arrays of messages, and exports from ChatGPT, Claude and Remanent"
            )));
        }
        if let Some(&line) = file.userless_lines.first() {
            let subject = match (file.userless_count, &file.userless_lines[1..]) {
                (1, _) => String::new(),
                (count, []) => format!(" from {count} messages"),
                (count, others) => {
                    let named: Vec<_> = others.iter().map(u64::to_string).collect();
                    let more = if others.len() == MAX_NAMED { ", …" } else { "" };
                    format!(" from {count} messages (also on line {}{more})", named.join(", "))
                }
            };
            self.problem(Origin { line, item: None }.problem(format!(
                "`user` is missing{subject}: say whose memory this is with --user"
            )));
        }
    }
}

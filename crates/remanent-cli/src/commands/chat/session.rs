//! The chat loop: each line is a message for the LLM or a command.

use std::io::{self, IsTerminal};
use std::time::Duration;

use remanent::{Chat, Memory, NewMessage};
use remanent_api::{Error, Result};
use serde_json::json;

use super::keyboard::{Input, Keyboard};
use super::line::{self, Line};
use super::show;
use crate::app::App;
use crate::console::Console;
use crate::console::text::{printable, printable_lines};

const NO_LLM: &str = "no LLM is set, so what you type is stored but not answered. Set one with \
    --llm MODEL --llm-url URL, or under [llm] in remanent.toml";
const CLEAR_SCREEN: &[u8] = b"\x1b[2J\x1b[H";

pub struct Session<'a> {
    console: &'a Console,
    memory: &'a Memory,
    keyboard: Keyboard,
    /// The template for every turn. Only the text changes.
    turn: Chat,
    assistant: &'a str,
    has_llm: bool,
    streams: bool,
}

/// What to do after a line.
enum Next {
    Read,
    AskToLeave,
    Leave,
}

impl<'a> Session<'a> {
    pub fn new(app: &'a App, memory: &'a Memory, turn: Chat, keyboard: Keyboard) -> Self {
        let config = &app.settings.library.config;
        Self {
            console: app.console,
            memory,
            keyboard,
            turn,
            assistant: config.assistant_name.as_deref().unwrap_or("AI"),
            has_llm: config.llm.is_some() || config.chat_llm.is_some(),
            streams: config.chat_stream,
        }
    }

    pub fn run(mut self) -> Result<()> {
        if self.keyboard.is_terminal() {
            self.console.info("Type /help for the commands, and /exit to leave.");
        }
        if !self.has_llm {
            self.console.note(NO_LLM);
        }
        let prompt = format!("{}> ", printable(self.turn.name.as_ref().unwrap_or(&self.turn.user)));
        loop {
            let next = match self.keyboard.read(&prompt)? {
                Input::Line(line) if line.trim().is_empty() => Ok(Next::Read),
                Input::Line(line) => self.handle(line.trim()),
                Input::NotUnicode => Err(Error::invalid("that line is not valid UTF-8")),
                Input::Interrupt => Ok(Next::AskToLeave),
                Input::End => Ok(Next::Leave),
            };
            match next {
                Ok(Next::Leave) => return self.settle(),
                Ok(Next::AskToLeave) if self.keyboard.confirms_leaving()? => return self.settle(),
                Ok(_) => {}
                Err(error) => self.console.failure(&error),
            }
        }
    }

    fn handle(&mut self, line: &str) -> Result<Next> {
        self.keyboard.remember(line);
        match Line::new(line) {
            Line::Message(text) if self.has_llm => return self.answer(text),
            Line::Message(text) => self.store(text)?,
            Line::Command("exit", _) => return Ok(Next::Leave),
            Line::Command("help", _) => self.console.print(&show::help(self.memory))?,
            Line::Command("clear", _) => self.clear()?,
            Line::Command("stream", _) => {
                self.streams = !self.streams;
                let state = if self.streams { "on" } else { "off" };
                self.console.info(&format!("Streaming is {state}."));
            }
            Line::Command("costs", _) => {
                let costs = self.memory.costs();
                self.console.result(&json!({ "costs": costs }), || show::costs(&costs))?;
            }
            Line::Command(name, arguments) => return self.run_operation(name, arguments),
        }
        Ok(Next::Read)
    }

    fn store(&self, text: &str) -> Result<()> {
        let Chat { user, conversation, name, agent, .. } = &self.turn;
        let mut message = NewMessage::new(user, text).conversation(conversation);
        (message.name, message.agent) = (name.clone(), agent.clone());
        let ids = self.memory.add([message])?;
        self.console.result(&json!({ "ids": ids }), || "(stored)".into())
    }

    fn answer(&self, text: &str) -> Result<Next> {
        let (console, memory, mut turn) = (self.console, self.memory.clone(), self.turn.clone());
        turn.text = text.into();
        let streams = self.streams && !console.wants_json();
        let label = format!("{}: ", printable(self.assistant));
        let mut has_begun = false;
        let reply = self.keyboard.wait_for(
            move |pieces| match streams {
                true => memory.stream_chat_with_memory(&turn, |it| drop(pieces.send(it.into()))),
                false => memory.chat_with_memory(&turn),
            },
            |piece| {
                let label = if std::mem::replace(&mut has_begun, true) { "" } else { &label };
                console.print_raw(format!("{label}{}", printable_lines(piece)).as_bytes())
            },
        )?;
        if has_begun {
            console.print_raw(b"\n")?;
        }
        let Some(reply) = reply.transpose()? else { return Ok(Next::AskToLeave) };
        if !has_begun {
            console.result(&reply, || label + &printable_lines(&reply.text))?;
        }
        console.notices(&reply.notices);
        if reply.cut_off {
            console.info("(The reply ran into the limit on tokens.)");
        }
        Ok(Next::Read)
    }

    fn run_operation(&self, name: &str, arguments: &str) -> Result<Next> {
        if self.memory.operations().all(|(known, _)| known != name) {
            return Err(Error::invalid(format!("there is no command /{name}: /help lists them")));
        }
        let mut arguments = line::arguments(arguments)?;
        let pause = arguments.shift_remove("refresh_time").map(|seconds| {
            let seconds = seconds.as_str().and_then(|text| text.parse().ok());
            let pause = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            pause.filter(|pause| !pause.is_zero()).ok_or_else(|| {
                Error::invalid("`refresh_time` must be a number of seconds, above zero")
            })
        });
        let pause = pause.transpose()?;
        if let Some(agent) = &self.turn.agent {
            arguments.entry("agent").or_insert_with(|| json!(agent));
        }
        loop {
            let (memory, user) = (self.memory.clone(), self.turn.user.clone());
            let (name, arguments) = (name.to_owned(), json!(arguments));
            let run = move |_| memory.run_operation(&user, &name, arguments);
            let Some(answer) = self.keyboard.wait_for(run, |_| Ok(()))?.transpose()? else {
                return Ok(if pause.is_some() { Next::Read } else { Next::AskToLeave });
            };
            if pause.is_some() {
                self.clear()?;
            }
            self.console.result(&answer, || show::result(&answer.result))?;
            self.console.notices(&answer.notices);
            if !pause.is_some_and(|pause| self.keyboard.sleep(pause)) {
                return Ok(Next::Read);
            }
        }
    }

    fn clear(&self) -> Result<()> {
        if io::stdout().is_terminal() { self.console.print_raw(CLEAR_SCREEN) } else { Ok(()) }
    }

    fn settle(&self) -> Result<()> {
        if self.keyboard.is_terminal() && self.has_llm {
            self.console.info("Reading the last messages for facts. Ctrl-C leaves that for later.");
        }
        let (memory, user) = (self.memory.clone(), self.turn.user.clone());
        let settled = self.keyboard.wait_for(move |_| memory.settle(Some(&user)), |_| Ok(()))?;
        self.console.notices(&settled.transpose()?.unwrap_or_default());
        Ok(())
    }
}

//! A turn of chat with an LLM that remembers.

use remanent_models::Turn;
use remanent_store::{KeyRange, Order, Partition};
use serde::Serialize;
use serde_json::{Value, json};

use crate::config::Language;
use crate::inference::{self, person, spelt, without_reasoning};
use crate::memory::Memory;
use crate::model::{Error, Message, NewMessage, Notice, Result, Role};
use crate::recall::one_line;
use crate::storage::{self, MESSAGES, MessageKey, TURNS};

/// An exchange of more messages than this, such as a long run of tool calls, is cut short.
const MESSAGES_PER_EXCHANGE: usize = 8;

/// What to say to [`Memory::chat_with_memory`], and how.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chat {
    /// Whose memory to use. It is the only memory and history that the LLM sees.
    pub user: String,
    /// What they say.
    pub text: String,
    /// Where the turn is stored, and its history is read. Default: `chat`.
    pub conversation: String,
    /// Their name.
    pub name: Option<String>,
    /// The agent, to whose memories the turn keeps.
    pub agent: Option<String>,
    /// In place of the stock persona.
    pub system_prompt: Option<String>,
    /// In place of the stock words that introduce the memories.
    pub memory_prompt: Option<String>,
    /// Shown after the memories, and not stored.
    pub temporary_memories: Vec<String>,
    /// How many earlier exchanges to show. Default: those that `read_message` gives.
    pub history: Option<usize>,
    /// Whether to store the turn. Default: true.
    pub remember_response: bool,
}

impl Chat {
    /// `user` says `text`, with every option at its default.
    pub fn new(user: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            user: user.into(),
            text: text.into(),
            conversation: "chat".into(),
            name: None,
            agent: None,
            system_prompt: None,
            memory_prompt: None,
            temporary_memories: Vec::new(),
            history: None,
            remember_response: true,
        }
    }

    fn message(&self, role: Role, name: Option<&String>, text: &str) -> NewMessage {
        let mut message = NewMessage::new(&self.user, text).conversation(&self.conversation);
        (message.role, message.name, message.agent) = (role, name.cloned(), self.agent.clone());
        message
    }
}

/// The LLM's answer to a [`Chat`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reply {
    /// All of it, less any `<think>` blocks.
    pub text: String,
    /// What was recalled for it, a line each.
    pub memories: String,
    /// Whether it ran into the limit on tokens.
    pub cut_off: bool,
    /// Why recall may have been poorer than it could be.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
}

impl Memory {
    /// Runs `retrieve_memory`, has the configured LLM answer, and stores both turns.
    ///
    /// The user's turn is stored before the LLM is called, so an outage does not lose it.
    pub fn chat_with_memory(&self, chat: &Chat) -> Result<Reply> {
        self.chat(chat, None)
    }

    /// Like [`chat_with_memory`](Self::chat_with_memory), giving each piece of the answer as it comes.
    pub fn stream_chat_with_memory(
        &self,
        chat: &Chat,
        mut on_delta: impl FnMut(&str),
    ) -> Result<Reply> {
        let mut filter = inference::reasoning::Filter::default();
        let mut show = |piece: String| {
            if !piece.is_empty() {
                on_delta(&piece);
            }
        };
        let reply = self.chat(chat, Some(&mut |piece| show(filter.push(piece))))?;
        show(filter.finish());
        Ok(reply)
    }

    fn chat(&self, chat: &Chat, on_delta: Option<&mut dyn FnMut(&str)>) -> Result<Reply> {
        let (engine, config) = (&self.engine, &self.engine.options.config);
        let mut llm = engine.llms.get(config.chat_llm.as_deref())?.ok_or_else(Error::no_llm)?;
        llm.params = config.chat_params.clone();
        let mut said = chat.message(Role::User, chat.name.as_ref(), &chat.text);
        said.prepare(&engine.options.limits).map_err(Error::invalid)?;

        let history = self.chat_history(chat)?;
        let shown =
            history.iter().map(|it| json!({ "conversation": it.conversation, "id": it.id }));
        let query = &chat.text[..chat.text.floor_char_boundary(engine.options.limits.query_bytes)];
        let arguments =
            json!({ "query": query, "agent": chat.agent, "exclude": Vec::from_iter(shown) });
        let recalled = self.run_operation(&chat.user, "retrieve_memory", arguments)?;
        let memories = match recalled.result {
            Value::Null => String::new(),
            Value::String(lines) => lines,
            other => other.to_string(),
        };
        if chat.remember_response {
            self.add([said])?;
        }

        let mut turns = vec![Turn { role: "system", text: self.system_prompt(chat, &memories) }];
        let spoken =
            history.into_iter().filter(|it| matches!(it.role, Role::User | Role::Assistant));
        let spoken = spoken.filter(|message| !message.text.trim().is_empty());
        let spoken = spoken.map(|message| (message.role, message.text));
        for (role, text) in spoken.chain([(Role::User, chat.text.clone())]) {
            // Some models' templates refuse two turns in a row from one side.
            match turns.last_mut().filter(|last| last.role == role.as_str()) {
                Some(last) => last.text.extend(["\n\n", &text]),
                None => turns.push(Turn { role: role.as_str(), text }),
            }
        }
        let mut answer = llm.generate((&engine.monitor, "chat"), &turns, None, on_delta)?;
        answer.text = without_reasoning(&answer.text);
        if chat.remember_response && !answer.text.trim().is_empty() {
            self.add([chat.message(
                Role::Assistant,
                config.assistant_name.as_ref(),
                &answer.text,
            )])?;
        }
        Ok(Reply {
            text: answer.text,
            memories,
            cut_off: answer.cut_off,
            notices: recalled.notices,
        })
    }

    fn chat_history(&self, chat: &Chat) -> Result<Vec<Message>> {
        let most = self.engine.options.config.history_msg_count;
        match chat.history {
            Some(count) if count > most => Err(Error::invalid(format!(
                "`history` is {count}, over the limit of {most} (history_msg_count)"
            ))),
            Some(count) => {
                let (user, agent) = (self.partition(&chat.user)?, chat.agent.as_deref());
                self.last_exchanges(&user, Some(&chat.conversation), agent, count)
            }
            None => {
                let arguments = json!({ "conversation": chat.conversation, "agent": chat.agent });
                let read = self.run_operation(&chat.user, "read_message", arguments)?.result;
                let messages: Option<_> = serde_json::from_value(read)
                    .map_err(|_| Error::invalid("`read_message` did not give messages"))?;
                Ok(messages.unwrap_or_default())
            }
        }
    }

    fn system_prompt(&self, chat: &Chat, memories: &str) -> String {
        let (engine, config) = (&self.engine, &self.engine.options.config);
        let language: Language = config.language_for([&*chat.text]);
        let (name, now) = (person(chat.name.as_deref(), language), spelt(engine.now(), language));
        let assistant = config.assistant_name.as_deref().unwrap_or("AI");
        let values = [("name", &*name), ("now", &*now), ("assistant", assistant)];
        let prompt = |given: &Option<String>, stock| {
            given.clone().unwrap_or_else(|| engine.llms.prompts.get(stock, language, &values))
        };
        let mut text = prompt(&chat.system_prompt, "chat_persona");
        let temporary = chat.temporary_memories.iter().map(|memory| one_line(memory));
        let lines: Vec<_> = memories.lines().map(one_line).chain(temporary).collect();
        if !lines.is_empty() {
            let introduction = prompt(&chat.memory_prompt, "chat_memory");
            text += &format!("\n\n{introduction}\n<memory>\n{}\n</memory>", lines.join("\n"));
        }
        text
    }

    /// The last `count` exchanges, oldest first. Each starts with a message in the user's role.
    pub(crate) fn last_exchanges(
        &self,
        user: &Partition,
        conversation: Option<&str>,
        agent: Option<&str>,
        count: usize,
    ) -> Result<Vec<Message>> {
        self.engine.expire(user)?;
        let store = &*self.engine.store;
        let (collection, prefix) = match conversation {
            Some(conversation) => (TURNS, storage::conversation_prefix(conversation)),
            None => (MESSAGES, Vec::new()),
        };
        let most =
            count.saturating_mul(MESSAGES_PER_EXCHANGE).min(self.engine.options.limits.page_size);
        let records =
            store.scan(user, collection, &KeyRange::prefix(&prefix), Order::Descending, most)?;
        let keys = records.iter().map(|record| MessageKey::decode(&record.key));
        let newest = storage::read_messages(store, user, &keys.collect::<Result<Vec<_>>>()?)?;
        let mut newest: Vec<_> = newest.into_iter().flatten().collect();
        newest.retain(|message| agent.is_none() || message.agent.as_deref() == agent);
        let starts = (1..).zip(&newest).filter(|(_, message)| message.role == Role::User);
        newest.truncate(starts.take(count).last().map_or(0, |(length, _)| length));
        newest.reverse();
        Ok(newest)
    }
}

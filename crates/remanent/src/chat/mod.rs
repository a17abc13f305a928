//! One turn of chat with an LLM, with recalled memories in its prompt.

use remanent_models::Turn;
use remanent_text::{CLOSING, OPENING};
use serde::Serialize;

use crate::config::Language;
use crate::inference::{ReasoningFilter, format_time, person, without_reasoning};
use crate::model::{Error, Message, MessageId, NewMessage, Notice, RecordId, Result, Role};
use crate::recall::{Lines, MIN_LINE_RELEVANCE, Query, Recall, one_line};

/// What to say to [`Memory::chat_with_memory`](crate::Memory::chat_with_memory), and how.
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
    /// The agent. Only its memories and history are used.
    pub agent: Option<String>,
    /// Replaces the default system prompt.
    pub system_prompt: Option<String>,
    /// Replaces the default text that introduces the memories.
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
    /// The whole reply, without any `<think>` blocks.
    pub text: String,
    /// What was recalled for it, a line each.
    pub memories: String,
    /// Whether it ran into the limit on tokens.
    pub cut_off: bool,
    /// Why recall may have been poorer than it could be.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
}

/// Replaces where a turn's history and memories come from. `None` leaves the default in place.
pub(crate) trait ChatOverrides {
    fn history(&self, chat: &Chat) -> Option<Result<Vec<Message>>>;

    /// The memories, a line each.
    fn memories(&self, query: &Query) -> Option<Result<Lines>>;
}

/// Answers with one caller's access.
pub(crate) struct Assistant<'a> {
    pub recall: Recall<'a>,
    pub overrides: &'a dyn ChatOverrides,
}

impl Assistant<'_> {
    pub fn stream(&self, chat: &Chat, mut on_delta: impl FnMut(&str)) -> Result<Reply> {
        let mut filter = ReasoningFilter::default();
        let mut show = |piece: String| {
            if !piece.is_empty() {
                on_delta(&piece);
            }
        };
        let reply = self.reply(chat, Some(&mut |piece| show(filter.push(piece))))?;
        show(filter.finish());
        Ok(reply)
    }

    pub fn reply(&self, chat: &Chat, on_delta: Option<&mut dyn FnMut(&str)>) -> Result<Reply> {
        let Recall { db, models, conversations, .. } = self.recall;
        let config = &models.settings.config;
        let mut llm =
            models.llms.get(config.chat_llm.as_deref(), "chat")?.ok_or_else(Error::no_llm)?;
        llm.params = config.chat_params.clone();
        let mut said = chat.message(Role::User, chat.name.as_ref(), &chat.text);
        said.prepare(db.limits()).map_err(Error::invalid)?;

        let (began, history) = (db.now(), self.chat_history(chat)?);
        let text = &chat.text[..chat.text.floor_char_boundary(db.limits().query_bytes)];
        let mut query = Query::new(&chat.user, text)
            .limit(config.output_memory_max_count)
            .min_relevance(MIN_LINE_RELEVANCE);
        query.agents.extend(chat.agent.clone());
        query.exclude = history.iter().map(|it| MessageId::new(&it.conversation, &it.id)).collect();
        let recall = || self.recall.lines(&query, config.language_for([text]));
        let Lines { text: memories, included, notices } =
            self.overrides.memories(&query).unwrap_or_else(recall)?;

        let mut shown = included.clone();
        shown.extend(query.exclude.iter().cloned().map(RecordId::from));
        if chat.remember_response {
            let asked = conversations.add([said])?.concat();
            shown.push(RecordId::message(&chat.conversation, asked));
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
        let mut answer = llm.generate(&turns, None, on_delta)?;
        answer.text = without_reasoning(&answer.text);
        // A reply may repeat what was forgotten while it was being written.
        if chat.remember_response
            && !answer.text.trim().is_empty()
            && !db.is_erased_since(&chat.user, &shown, began)?
        {
            let name = config.assistant_name.as_ref();
            conversations
                .add([chat.message(Role::Assistant, name, &answer.text).exposed_to(included)])?;
        }
        Ok(Reply { text: answer.text, memories, cut_off: answer.cut_off, notices })
    }

    fn chat_history(&self, chat: &Chat) -> Result<Vec<Message>> {
        let (db, config) = (self.recall.db, &self.recall.models.settings.config);
        let latest = |count| {
            let (user, agent) = (db.partition(&chat.user)?, chat.agent.as_deref());
            self.recall.conversations.last_exchanges(&user, Some(&chat.conversation), agent, count)
        };
        let most = config.history_msg_count;
        match chat.history {
            Some(count) if count > most => Err(Error::invalid(format!(
                "`history` is {count}, over the limit of {most} (history_msg_count)"
            ))),
            Some(count) => latest(count),
            None => self
                .overrides
                .history(chat)
                .unwrap_or_else(|| latest(config.contextual_msg_max_count)),
        }
    }

    fn system_prompt(&self, chat: &Chat, memories: &str) -> String {
        let Recall { db, models, .. } = self.recall;
        let config = &models.settings.config;
        let language: Language = config.language_for([&*chat.text]);
        let (name, now) = (person(chat.name.as_deref(), language), format_time(db.now(), language));
        let assistant = config.assistant_name.as_deref().unwrap_or("AI");
        let values = [("name", &*name), ("now", &*now), ("assistant", assistant)];
        let prompt = |given: &Option<String>, stock| {
            given.clone().unwrap_or_else(|| models.llms.prompts.get(stock, language, &values))
        };
        let mut text = prompt(&chat.system_prompt, "chat_persona");
        let temporary = chat.temporary_memories.iter().map(|memory| one_line(memory));
        let lines: Vec<_> = memories.lines().map(one_line).chain(temporary).collect();
        if !lines.is_empty() {
            let introduction = prompt(&chat.memory_prompt, "chat_memory");
            text += &format!("\n\n{introduction}\n{OPENING}\n{}\n{CLOSING}", lines.join("\n"));
        }
        text
    }
}

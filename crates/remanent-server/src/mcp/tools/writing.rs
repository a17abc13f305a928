//! Remembering, correcting and forgetting.

use remanent::internal::json_block;
use remanent::{
    Fact, FactEdit, FactKind, FactStatus, Forget, HistoryQuery, Message, NewFact, NewMessage, Time,
};
use remanent_api::{Code, Error, Result};
use remanent_text::{mask_credentials, without_blocks};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Effect, Texts, Tool, UserScope};
use crate::load::lock_user;

/// The conversation in which `remember` stores text.
const CONVERSATION: &str = "mcp";
const MAX_FACTS: usize = 100;
const MAX_COPIES: usize = 20;
/// Identical text within this time and this many messages is treated as a retry.
const RESENT_WITHIN_MICROS: i64 = 10 * 60 * 1_000_000;
const RESENT_WITHIN_MESSAGES: usize = 100;

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            ("remember", "Remember"),
            Effect::Adds,
            remember,
            "Store what the user has told you, for later conversations. Give `facts` that you have \
             worked out, or the user's own words as `text`, or both. When something has changed, \
             `recall` the old fact and name it in `replaces`: it is kept as history. What is known \
             already is not stored twice.",
        ),
        Tool::new(
            ("correct", "Correct a fact"),
            Effect::Adds,
            correct,
            "Reword a fact that was wrong from the start, such as a misspelt name. For one that \
             was true and has changed, use `remember` with `replaces`.",
        ),
        Tool::new(
            ("forget", "Forget"),
            Effect::Erases,
            forget,
            "Erase one fact, with the words that it came from, or one message, with its facts. It \
             cannot be undone, so use it only when the user asks. Find the ids with `recall`, and \
             recall again afterwards in case the same thing was said in other words. Only the user \
             can erase everything, with `remanent forget` or in the console.",
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Remember {
    /// Facts to store as they are.
    #[schemars(length(max = MAX_FACTS))]
    facts: Option<Vec<GivenFact>>,
    /// The user's own words. They are kept whole, and facts are read from them shortly.
    text: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GivenFact {
    /// One short statement that makes sense by itself, in the user's language and as they would
    /// put it, such as "I am allergic to walnuts."
    text: String,
    /// The id of the fact that stops being true, from `recall`.
    replaces: Option<String>,
}

fn remember(scope: &UserScope, input: Remember) -> Result<Texts> {
    let text = input.text.map(|text| without_blocks(&text)).filter(|it| !it.trim().is_empty());
    let facts = input.facts.unwrap_or_default();
    if text.is_none() && facts.is_empty() {
        return Err(Error::invalid("give `facts` or `text`, other than what was recalled"));
    }
    if facts.len() > MAX_FACTS {
        return Err(Error::invalid(format!("give at most {MAX_FACTS} `facts` in one call")));
    }
    // Validate every fact before storing any.
    let check = |(index, given)| {
        checked(scope, given).map_err(|it| Error::new(it.code, format!("`facts[{index}]`: {it}")))
    };
    let facts = facts.into_iter().enumerate().map(check).collect::<Result<Vec<_>>>()?;

    let mut stored = Vec::new();
    if let Some(text) = text {
        stored.push(json!({ "conversation": CONVERSATION, "message": add_once(scope, text)? }));
    }
    for (index, fact) in facts.iter().enumerate() {
        let fact = add_fact_once(scope, fact).map_err(|it| {
            Error::new(it.code, format!("`facts[{index}]`: {it}. What came before it is stored"))
        })?;
        stored.push(json!({ "fact": fact.id, "text": fact.text }));
    }
    Ok(vec![json_block("Stored", stored)])
}

fn checked(scope: &UserScope, given: GivenFact) -> Result<NewFact> {
    let mut new = NewFact::new(&scope.user, without_blocks(&given.text).trim());
    if new.text.is_empty() {
        return Err(Error::invalid("`text` is empty, or only what was recalled"));
    }
    if let Some(id) = non_empty(given.replaces) {
        new.replaces = Some(find(scope, &id)?.ok_or_else(no_fact)?.id);
    }
    Ok(new)
}

fn add_once(scope: &UserScope, text: String) -> Result<String> {
    let _lock = lock_user(&scope.memory, &scope.user);
    let mut lately = HistoryQuery::new(&scope.user, CONVERSATION).last(RESENT_WITHIN_MESSAGES);
    lately.after = Time::from_unix_micros(Time::now().unix_micros() - RESENT_WITHIN_MICROS, 0);
    let masked = mask_credentials(&text);
    let is_same = |it: &Message| it.text == text || it.text == masked;
    if let Some(same) = scope.memory.history(&lately)?.into_iter().find(is_same) {
        return Ok(same.id);
    }
    let message = NewMessage::new(&scope.user, text).conversation(CONVERSATION);
    Ok(scope.memory.add([message])?.concat())
}

/// Adds a fact unless this call is a retry. A duplicate would be merged anyway, but would change
/// the replacement's date.
fn add_fact_once(scope: &UserScope, new: &NewFact) -> Result<Fact> {
    if let Some(id) = &new.replaces
        && let Some(id) = find(scope, id)?.and_then(|old| old.superseded_by)
        && let Some(successor) =
            find(scope, &id)?.filter(|it| mask_credentials(&it.text) == mask_credentials(&new.text))
    {
        return Ok(successor);
    }
    Ok(scope.memory.add_fact(new)?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Correct {
    /// The fact's id, from `recall`.
    fact: String,
    /// All that it should say.
    text: String,
}

fn correct(scope: &UserScope, input: Correct) -> Result<Texts> {
    find(scope, &input.fact)?.ok_or_else(no_fact)?;
    let edit = FactEdit::new().text(input.text);
    let fact = scope.memory.edit_fact(&scope.user, &input.fact, &edit)?;
    let out_of_date = (fact.status != FactStatus::Current).then_some(true);
    let shown = json!({ "fact": fact.id, "text": fact.text, "out_of_date": out_of_date });
    Ok(vec![json_block("Corrected", [shown])])
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Erase {
    /// A fact's id. Give this, or else both `conversation` and `message`.
    fact: Option<String>,
    /// The conversation that the message is in.
    conversation: Option<String>,
    /// The message's id.
    message: Option<String>,
}

fn forget(scope: &UserScope, input: Erase) -> Result<Texts> {
    let [fact, conversation, message] =
        [input.fact, input.conversation, input.message].map(non_empty);
    let what = match (&fact, &conversation, &message) {
        (Some(id), None, None) => find(scope, id).map(|_| Forget::Fact(id))?,
        (None, Some(conversation), Some(id)) => Forget::Message { conversation, id },
        _ => return Err(Error::invalid("give `fact`, or else both `conversation` and `message`")),
    };
    let gone = scope.memory.forget(&scope.user, what)?;
    let mut texts = vec![match (gone.messages, gone.facts) {
        (0, 0) => "Nothing has this id. It is erased already, or the id is wrong.".into(),
        (messages, facts) => format!("Erased. Messages: {messages}. Facts: {facts}."),
    }];
    if !gone.possible_copies.is_empty() {
        let copies = gone.possible_copies.iter().take(MAX_COPIES).map(|record| json!(record));
        texts.push(json_block("Records that may still mention it", copies));
    }
    Ok(texts)
}

/// Looks up a fact. Profile entries are rejected, because each summarises many facts.
fn find(scope: &UserScope, id: &str) -> Result<Option<Fact>> {
    match scope.memory.fact(&scope.user, id)? {
        Some(fact) if fact.kind == FactKind::Insight => {
            Err(Error::invalid("this id is an entry of the profile: `recall` the fact behind it"))
        }
        fact => Ok(fact),
    }
}

fn no_fact() -> Error {
    Error::new(Code::NotFound, "no fact has this id: find it with `recall`")
}

/// Treats an empty id as absent, because some models fill in every field.
fn non_empty(id: Option<String>) -> Option<String> {
    id.filter(|id| !id.is_empty())
}

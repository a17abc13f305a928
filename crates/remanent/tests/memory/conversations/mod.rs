//! Conversations, and all that an agent keeps beside them.

mod deleting;
mod forgetting;
mod model;
mod moving;
mod paging;
mod races;
mod records;
mod state;
mod summaries;
mod transcript;
mod vectors;
mod windows;

use remanent::{
    Conversation, ConversationQuery, ErrorKind, FactQuery, HistoryQuery, JsonObject, Memory,
    Message, NewMessage, Scope, Step, VectorItem, WindowQuery, WorkflowState,
};
use serde_json::{Value, json};

use crate::support::exported;

pub fn object(value: Value) -> JsonObject {
    serde_json::from_value(value).unwrap()
}

pub fn create(memory: &Memory, id: &str, user: &str) -> Conversation {
    memory.create_conversation(Conversation::new(id, user)).unwrap()
}

pub fn say(user: &str, id: &str, text: &str) -> NewMessage {
    NewMessage::new(user, text).id(id)
}

pub fn ids(messages: &[Message]) -> String {
    messages.iter().map(|message| &*message.id).collect::<Vec<_>>().join(" ")
}

/// The ids of a user's messages in a conversation.
pub fn turns(memory: &Memory, user: &str, conversation: &str) -> String {
    ids(&memory.history(&HistoryQuery::new(user, conversation)).unwrap())
}

pub fn titles(memory: &Memory, query: &ConversationQuery) -> Vec<String> {
    memory.conversations(query).unwrap().into_iter().map(|found| found.title).collect()
}

pub fn fact_texts(memory: &Memory, user: &str) -> Vec<String> {
    let facts = memory.facts(&FactQuery::new(user)).unwrap().items;
    facts.into_iter().map(|fact| fact.text).collect()
}

#[track_caller]
pub fn failure<T>(result: remanent::Result<T>) -> ErrorKind {
    result.err().expect("the call worked").kind()
}

pub fn item(id: &str, vector: &[f32], metadata: Value) -> VectorItem {
    let mut item = VectorItem::new(id, vector.into());
    item.metadata = metadata.as_object().cloned().map(Into::into);
    item
}

/// An export's lines, in an order that does not depend on the store.
pub fn export_lines(memory: &Memory, user: Option<&str>) -> Vec<String> {
    let mut lines: Vec<String> = exported(memory, user).lines().map(Into::into).collect();
    lines.sort();
    lines
}

/// Gives a user the conversation `id`, whose message `m1` says that they live in `town`, and has an
/// agent copy that into every kind of record.
pub fn furnish(memory: &Memory, user: &str, id: &str, town: &str) {
    let said = format!("I live in {town}.");
    let conversation =
        Conversation::new(id, user).resource("guide").title(format!("Life in {town}"));
    memory.create_conversation(conversation.metadata(object(json!({"opening": said})))).unwrap();
    let messages = [say(user, "m1", &said), say(user, "m2", "Any tips for baking rye bread?")];
    memory.append(id, messages).unwrap();
    memory.settle(None).unwrap();
    let summary = memory.window(&WindowQuery::new(user, id).last(1).summary(true)).unwrap().summary;
    assert!(summary.unwrap().contains(town));

    let step = Step::new(user, id, "s1").data(object(json!({"arguments": {"near": town}})));
    memory.save_steps([step]).unwrap();
    let note = format!("- Home: {town}\n- Drinks: oolong");
    memory.set_working_memory(Scope::User(user), Some(&note)).unwrap();
    let note = json!({"home": town, "tone": "brisk"}).to_string();
    memory.set_working_memory(Scope::Conversation(id), Some(&note)).unwrap();

    let mut run = WorkflowState::new(format!("run-{id}"), "onboarding", "suspended");
    (run.user, run.conversation) = (Some(user.into()), Some(id.into()));
    run.data = object(json!({"input": said, "stepIndex": 2}));
    memory.set_workflow_state(&run).unwrap();

    let origin = |message| json!({"userId": user, "conversationId": id, "messageId": message});
    let first = item(&format!("{id}-m1"), &[0.1, 0.7], origin("m1"));
    let items = [first.content(said), item(&format!("{id}-m2"), &[0.9, 0.2], origin("m2"))];
    memory.vectors("default").unwrap().upsert(&items).unwrap();
}

//! Recall and the profile.

use remanent::internal::json_block;
use remanent::{Hit, HitKind, NoticeKind, Query};
use remanent_api::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Effect, Texts, Tool, UserScope};

const DEFAULT_HITS: usize = 8;
const MAX_HITS: usize = 50;
/// Keeps one long text from filling the model's context window.
const MAX_TEXT_BYTES: usize = 2000;

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            ("recall", "Recall"),
            Effect::Reads,
            recall,
            "Search your long-term memory of the user: facts about them, and messages from earlier \
             conversations. Use it before you answer anything that may depend on their past, \
             plans, people or preferences. Each result has its time, and the ids that `remember`, \
             `correct` and `forget` take. One that is marked `out_of_date` no longer holds. \
             Keys, passwords and card numbers read `[secret]`: ask the user for them.",
        ),
        Tool::new(
            ("profile", "Read the profile"),
            Effect::Reads,
            profile,
            "Read a short overview of the user, by topic. Use it at the start of a conversation. \
             It leaves details out, and may lag a change by some seconds: `recall` has both.",
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Recall {
    /// A question or a few words, about one thing. Dates such as "last week" or "in March 2024"
    /// are understood.
    query: String,
    /// The most facts to give, and the most messages. Default: 8.
    #[schemars(range(min = 1, max = MAX_HITS))]
    limit: Option<usize>,
}

fn recall(scope: &UserScope, input: Recall) -> Result<Texts> {
    let limit = input.limit.unwrap_or(DEFAULT_HITS);
    if !(1..=MAX_HITS).contains(&limit) {
        return Err(Error::invalid(format!("`limit` must be from 1 to {MAX_HITS}")));
    }
    let query = Query::new(&scope.user, input.query).limit(limit).min_relevance(Hit::RELEVANT);
    // Query facts and messages separately. Otherwise a message could displace its own fact, whose
    // id the model needs.
    let facts = scope.memory.recall(&query.clone().kind(HitKind::Fact))?;
    let mut messages = scope.memory.recall(&query.kind(HitKind::Message))?.hits;
    let bare = |hit: &Hit| hit.text.trim().trim_end_matches(['.', '。']).to_owned();
    messages.retain(|message| facts.hits.iter().all(|fact| bare(fact) != bare(message)));

    let hits: Vec<_> = facts.hits.iter().chain(&messages).map(|hit| show(hit, scope)).collect();
    let mut texts = vec![match hits.is_empty() {
        true => "Nothing in memory bears on this.".into(),
        false => json_block("Facts and then messages, best first", hits),
    }];
    if facts.notices.iter().any(|notice| notice.kind == NoticeKind::KeywordsOnly) {
        texts.push("This search went by words alone, so other words may find more.".into());
    }
    Ok(texts)
}

fn show(hit: &Hit, scope: &UserScope) -> Value {
    let name = hit.name.as_deref().filter(|name| *name != scope.user);
    let mut shown = match hit.kind {
        HitKind::Message => {
            let speaker = name.or(hit.role.map(|role| role.as_str()));
            json!({ "conversation": hit.conversation, "message": hit.id, "speaker": speaker })
        }
        _ => json!({ "fact": hit.id, "subject": name }),
    };
    let text = hit.excerpt.as_ref().unwrap_or(&hit.text);
    let text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    let dates: Vec<_> = hit.dates.iter().filter(|date| text.contains(&date.text)).collect();
    shown["time"] = json!(hit.time);
    shown["text"] = text.into();
    shown["is_excerpt"] = json!((text.len() < hit.text.len()).then_some(true));
    shown["dates"] = json!((!dates.is_empty()).then_some(dates));
    shown["out_of_date"] = json!(hit.superseded.then_some(true));
    shown
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Profile {}

fn profile(scope: &UserScope, _: Profile) -> Result<Texts> {
    let insights = scope.memory.profile(&scope.user)?;
    if insights.is_empty() {
        return Ok(vec!["There is no profile yet. `recall` may still find something.".into()]);
    }
    let entries = insights.into_iter().map(|insight| {
        let subject = Some(insight.subject).filter(|subject| *subject != scope.user);
        json!({ "subject": subject, "time": insight.valid_from, "text": insight.text })
    });
    Ok(vec![json_block("The user's profile", entries)])
}

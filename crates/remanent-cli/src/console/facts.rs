//! Formats facts for the terminal.

use std::collections::HashMap;

use remanent::{Cause, Fact, FactKind, FactStatus};

use super::style::{ACCENT, FAINT, NOTE, PLAIN, STRONG};
use super::text::{minute, paragraph, printable};

const BODY_INDENT: usize = 2;
/// How many source messages are listed for a fact.
const SOURCES: usize = 3;

/// Formats each fact in `shown`, with its predecessors and successor from `known`.
pub fn describe_all(shown: &[Fact], known: &[Fact], indent: usize) -> String {
    let by_id: HashMap<_, _> = known.iter().map(|fact| (&fact.id, fact)).collect();
    let mut earlier = HashMap::<_, Vec<_>>::new();
    for fact in known {
        earlier.entry(fact.superseded_by.as_ref()).or_default().push(fact);
    }
    let described = shown.iter().map(|fact| {
        let later = fact.superseded_by.as_ref().and_then(|id| by_id.get(id).copied());
        describe(fact, earlier.get(&Some(&fact.id)).map_or(&[], Vec::as_slice), later, indent)
    });
    described.collect::<Vec<_>>().join("\n\n")
}

fn describe(fact: &Fact, earlier: &[&Fact], later: Option<&Fact>, indent: usize) -> String {
    let is_current = fact.status == FactStatus::Current;
    let kind = match fact.kind {
        FactKind::Manual => "manual fact",
        FactKind::Insight => "insight",
        _ => "fact",
    };
    let mark = if is_current { String::new() } else { format!("  {NOTE}superseded{NOTE:#}") };
    let heading = format!(
        "{:indent$}{ACCENT}{}{ACCENT:#}  {STRONG}{}{STRONG:#}  {FAINT}{kind} {}{FAINT:#}{mark}",
        "",
        minute(fact.valid_from),
        printable(&fact.subject),
        printable(&fact.id),
    );
    let mut details: Vec<_> = ending(fact, later).into_iter().collect();
    for old in earlier {
        let verb = if old.cause == Some(Cause::Edited) { "corrects" } else { "replaces" };
        details.push(format!("{verb} {}: {}", old.id, old.text));
    }
    details.extend(fact.agent.iter().map(|agent| format!("agent {agent}")));
    details.extend(sources(fact));
    let indent = indent + BODY_INDENT;
    let text = paragraph(&fact.text, indent, if is_current { PLAIN } else { FAINT });
    let details = details.iter().map(|detail| paragraph(detail, indent, FAINT));
    [heading, text].into_iter().chain(details).collect::<Vec<_>>().join("\n")
}

fn ending(fact: &Fact, later: Option<&Fact>) -> Option<String> {
    let Some(end) = fact.valid_to.map(minute) else {
        return fact.expires_at.map(|time| format!("expires {}", minute(time)));
    };
    let Some(id) = &fact.superseded_by else { return Some(format!("expired {end}")) };
    let how = match fact.cause {
        Some(Cause::Edited) => "corrected to".into(),
        Some(Cause::Contained) => "covered by".into(),
        _ => format!("replaced {end} by"),
    };
    Some(format!("{how} {id}{}", later.map_or(String::new(), |it| format!(": {}", it.text))))
}

fn sources(fact: &Fact) -> Option<String> {
    let named = fact.sources.iter().take(SOURCES);
    let mut named: Vec<_> =
        named.map(|it| format!("conversation {} id {}", it.conversation, it.id)).collect();
    if fact.sources.len() > SOURCES {
        named.push(format!("{} more", fact.sources.len() - SOURCES));
    }
    (!named.is_empty()).then(|| format!("from {}", named.join(", ")))
}

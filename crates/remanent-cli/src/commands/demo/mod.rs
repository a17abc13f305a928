//! `remanent demo`.

mod scenes;

use std::time::Instant;

use remanent::{Cause, Fact, FactQuery, HitKind, Memory, NoticeKind, Query, Recalled, Time};
use remanent_api::{Error, Result};
use serde::Serialize;
use serde_json::json;

use self::scenes::{FILES, NOW, SAMPLE, Scene, TOUR, USER};
use super::facts::every_page;
use crate::app::{App, OpenStore};
use crate::console::style::{ACCENT, FAINT, NOTE, PLAIN, STRONG};
use crate::console::text::{duration, milliseconds, paragraph};
use crate::console::{facts, hits};

const EXAMPLES: &str = "\
Examples:
  remanent demo
  remanent demo \"Where are the passports?\"";

const NEXT_STEPS: &str = "
Ask the sample something else, or start a memory of your own:
  remanent demo \"Where are the passports?\"
  remanent add --user me \"I left my spare key with Femke, next door.\"
  remanent recall --user me \"Who has my key?\"
  remanent facts --user me";

const CHANGES: &str = "Facts, read without an LLM: a change supersedes, and history is kept";
const INDENT: usize = 2;
const LIMIT: usize = 5;

/// Show recall at work on a bundled sample, in a scratch store
///
/// The sample is six months of one person's chats with an assistant. Your own store is not touched.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Demo {
    /// Your own question, instead of the built-in examples
    query: Vec<String>,
}

#[derive(Serialize)]
struct Answer<'a> {
    query: &'a str,
    milliseconds: f64,
    #[serde(flatten)]
    recalled: Recalled,
}

/// Drops the configured LLM and workflows, so that the sample's facts are extracted locally.
fn local<'a>(app: &App<'a>) -> App<'a> {
    let mut settings = app.settings.clone();
    let own_config = std::mem::take(&mut settings.library.config);
    settings.library.config.embedding = own_config.embedding;
    App { settings, console: app.console }
}

/// Imports the sample into a scratch store for `serve --demo`, which handles signals itself.
pub fn open_sample(app: &App) -> Result<OpenStore> {
    let memory = local(app).open_scratch_for_serving()?;
    let imported = memory.import_from(SAMPLE.as_bytes(), Some(USER))?;
    app.console.notices(&imported.notices);
    memory.import_from(FILES.as_bytes(), Some(USER))?;
    Ok(memory)
}

impl Demo {
    pub fn run(self, app: &App) -> Result<()> {
        let console = app.console;
        let question = self.query.join(" ");
        let own = [Scene::own(&question)];
        let scenes = if self.query.is_empty() { &TOUR[..] } else { &own };
        let now = NOW.parse::<Time>().map_err(|cause| Error::invalid(cause.to_string()))?;

        let memory = local(app).open_scratch()?;
        let started = Instant::now();
        let imported = memory.import_from(SAMPLE.as_bytes(), Some(USER))?;
        let took = duration(started.elapsed());
        console.problems("sample", &imported.problems);
        console.notices(&imported.notices);
        let has_model = imported.notices.iter().all(|n| n.kind != NoticeKind::KeywordsOnly);
        let opening = format!(
            "Imported {} messages of Mei's into a scratch store in {took}.\n\
             The questions are asked on {NOW:.10}, {}.",
            imported.added,
            if has_model { "by keywords and by meaning" } else { "by keywords only" }
        );
        console.print(&paragraph(&opening, 0, PLAIN))?;

        // Warm up: the first recall loads the index, and should not be timed.
        ask(&memory, &scenes[0], now)?;
        let mut answers = Vec::new();
        for scene in scenes {
            let answer = ask(&memory, scene, now)?;
            console.notices(&answer.recalled.notices);
            console.print(&describe(scene, &answer, has_model))?;
            answers.push(answer);
        }
        let changes = if self.query.is_empty() { changes(&memory)? } else { Vec::new() };
        if !changes.is_empty() {
            let old: Vec<_> = changes.iter().map(|[old, _]| old.clone()).collect();
            let listing = facts::describe_all(&old, changes.as_flattened(), INDENT);
            console.print(&format!("\n{STRONG}{CHANGES}{STRONG:#}\n{listing}"))?;
        }
        let closing = || if self.query.is_empty() { NEXT_STEPS.into() } else { String::new() };
        let report = json!({ "messages": imported.added, "recalls": answers, "changes": changes });
        console.result(&report, closing)
    }
}

/// Returns each superseded fact with its replacement.
fn changes(memory: &Memory) -> Result<Vec<[Fact; 2]>> {
    let all = every_page(memory, FactQuery::new(USER).all(true))?;
    let pairs = all.iter().filter(|old| old.cause == Some(Cause::Changed)).filter_map(|old| {
        Some([old, all.iter().find(|new| Some(&new.id) == old.superseded_by.as_ref())?])
    });
    Ok(pairs.map(|pair| pair.map(Fact::clone)).collect())
}

fn ask<'a>(memory: &Memory, scene: &Scene<'a>, now: Time) -> Result<Answer<'a>> {
    let mut query = Query::new(USER, scene.question).now(now).limit(LIMIT);
    if !scene.shows_context {
        query = query.kind(HitKind::Message);
    }
    let started = Instant::now();
    let recalled = memory.recall(&query)?;
    Ok(Answer { query: scene.question, milliseconds: milliseconds(started.elapsed()), recalled })
}

fn describe(scene: &Scene, answer: &Answer, has_model: bool) -> String {
    let Answer { query, milliseconds, recalled } = answer;
    let question = paragraph(&format!("> {query}"), 0, ACCENT);
    let mut lines = vec![
        format!("\n{STRONG}{}{STRONG:#}", scene.title),
        format!("{question}  {FAINT}{milliseconds:.1} ms{FAINT:#}"),
    ];
    if scene.needs_model && !has_model {
        lines.push(paragraph("This takes an embedding model, and there is none.", INDENT, NOTE));
    }
    lines.extend(recalled.hits.iter().take(scene.hits).map(|hit| hits::describe(hit, INDENT)));
    if scene.shows_context {
        let gap = if scene.hits > 0 && !recalled.hits.is_empty() { "\n" } else { "" };
        let block = match recalled.context.as_str() {
            "" => paragraph("The block is empty: nothing stored is relevant.", INDENT, FAINT),
            block => paragraph(block, INDENT, PLAIN),
        };
        lines.push(format!("{gap}{block}"));
    }
    lines.join("\n")
}

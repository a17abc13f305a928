//! The workers that order what was retrieved.

use std::collections::{BTreeMap, HashSet};

use jiff::civil::Date;
use remanent_text::query_dates;
use serde::Deserialize;

use super::{Instance, Node, Step};
use crate::compat::memoryscope::{Flow, Run};
use crate::config::Language;
use crate::inference::spelt;
use crate::model::{Notice, NoticeKind, Result};
use crate::recall::{date_notes, one_line};

/// Words that speak of a time in ways that the date parser may not resolve.
const TIME_WORDS: &str = "day days week weeks weekend weekends month months year years spring summer \
    autumn fall winter quarter morning afternoon evening night tonight holiday holidays birthday";
const TIME_CHARACTERS: &str = "天周月年日期季晚夜";

/// Works out which days the query asks about.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ExtractTime {}

impl Step for ExtractTime {
    fn run(&self, run: &Run<'_>, this: &Instance) -> Result<Flow> {
        let (query, now) = (run.text("query")?.unwrap_or_default(), run.time()?);
        let mut periods: Vec<_> =
            query_dates(&query, now.date()).iter().map(|date| (date.from, date.to)).collect();
        let asker = this.llm.as_ref().map(|llm| run.attempt.asker(llm, None, [&*query]));
        if let Some(asker) = asker.filter(|_| !periods.is_empty() || has_time_word(&query)) {
            // Someone is waiting, and the parser's answer will do.
            match asker.periods(&query, now) {
                Ok(found) if found.is_empty() => {}
                Ok(found) => periods = found,
                Err(cause) => run.attempt.notices.lock().push(Notice::new(
                    NoticeKind::IgnoredReply,
                    format!("the query's dates were read without the LLM: {cause}"),
                )),
            }
        }
        run.state.lock().periods = periods;
        Ok(Flow::Continue)
    }
}

fn has_time_word(query: &str) -> bool {
    let is_time_word = |word: &str| TIME_WORDS.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    query.split(|c: char| !c.is_ascii_alphabetic()).any(is_time_word)
        || query.contains(|c| TIME_CHARACTERS.contains(c))
}

/// Scores with the rerank model, if that is enabled and there are more candidates than places.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SemanticRank {
    enable_ranker: Option<bool>,
    output_memory_max_count: Option<usize>,
}

impl Step for SemanticRank {
    fn run(&self, run: &Run<'_>, _: &Instance) -> Result<Flow> {
        let models = &run.attempt.pipeline.models;
        let (config, mut nodes) = (run.config(), run.state.lock().nodes.clone());
        let is_wanted = self.enable_ranker.unwrap_or(config.enable_ranker)
            && nodes.len() > self.output_memory_max_count.unwrap_or(config.output_memory_max_count);
        let query = run.text("query")?.filter(|query| is_wanted && models.can_rerank(query));
        let Some(query) = query else { return Ok(Flow::Continue) };
        let mut seen = HashSet::new();
        nodes.sort_by_key(|node| node.fact.is_none());
        nodes.retain(|node| seen.insert((node.speaker.clone(), node.text.clone())));
        match models.rerank(&query, &nodes.iter().map(|node| &*node.text).collect::<Vec<_>>()) {
            Ok(scores) => {
                nodes.iter_mut().zip(scores).for_each(|(node, score)| node.score = score);
                run.state.lock().nodes = nodes;
            }
            Err(cause) => run.attempt.notices.lock().push(Notice::not_reranked(cause)),
        }
        Ok(Flow::Continue)
    }
}

/// Weighs by kind and by time match, and gives the best as dated lines.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct FuseRerank {
    fuse_score_threshold: f32,
    fuse_ratio_dict: BTreeMap<String, f32>,
    fuse_time_ratio: f32,
    output_memory_max_count: Option<usize>,
}

impl Default for FuseRerank {
    fn default() -> Self {
        let ratios = [
            ("conversation", 0.5),
            ("observation", 1.0),
            ("obs_customized", 1.2),
            ("insight", 2.0),
        ];
        Self {
            fuse_score_threshold: 0.1,
            fuse_ratio_dict: ratios.map(|(kind, ratio)| (kind.into(), ratio)).into(),
            fuse_time_ratio: 2.0,
            output_memory_max_count: None,
        }
    }
}

impl Step for FuseRerank {
    fn run(&self, run: &Run<'_>, _: &Instance) -> Result<Flow> {
        let (config, query) = (run.config(), run.text("query")?);
        let state = &mut *run.state.lock();
        let nodes = &mut state.nodes;
        // An insight that only quotes facts would crowd them out with their own words.
        let only_quotes =
            |it: &Node| it.fact.as_ref().is_some_and(|it| it.1.is_insight() && it.1.quoted);
        let has_facts = nodes.iter().any(|node| node.fact.is_some() && !only_quotes(node));
        nodes.retain(|it| it.score >= self.fuse_score_threshold && !(has_facts && only_quotes(it)));
        for node in nodes.iter_mut() {
            node.score *= self.fuse_ratio_dict.get(node.memory_type()).unwrap_or(&0.1);
            if state.periods.iter().any(|&period| is_in(node, period)) {
                node.score *= self.fuse_time_ratio;
            }
        }
        nodes.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut seen = HashSet::new();
        nodes.retain(|node| {
            seen.insert((node.speaker.clone(), node.text.clone(), node.time.date()))
        });
        nodes.truncate(self.output_memory_max_count.unwrap_or(config.output_memory_max_count));

        let language = config.language_for(query.as_deref());
        let lines: Vec<_> = nodes.iter().map(|node| line(node, language)).collect();
        let result = Some(lines.join("\n")).filter(|text| !text.is_empty());
        state.values.insert("result".into(), result.into());
        Ok(Flow::Continue)
    }
}

/// Whether it was said in a period, or tells of it.
fn is_in(node: &Node, (from, to): (Date, Date)) -> bool {
    (from..=to).contains(&node.time.date())
        || node.dates.iter().any(|date| date.from.0 <= to && from <= date.to.0)
}

fn line(node: &Node, language: Language) -> String {
    let speaker = node.speaker.as_ref().map_or(String::new(), |name| one_line(name) + ": ");
    let overtaken = match (node.is_overtaken, language) {
        (false, _) => "",
        (true, Language::English) => " (no longer so)",
        (true, Language::Chinese) => "（已过时）",
    };
    let (time, dates) = (spelt(node.time, language), date_notes(&node.text, &node.dates));
    format!("[{time}] {speaker}{}{dates}{overtaken}", one_line(&node.text))
}

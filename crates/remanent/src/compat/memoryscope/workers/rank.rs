//! The workers that order what was retrieved.

use std::collections::{BTreeMap, HashSet};

use jiff::civil::Date;
use remanent_text::query_dates_in_order;
use serde::Deserialize;

use super::retrieve::memory_type;
use super::{Instance, Node, Step};
use crate::compat::memoryscope::run::State;
use crate::compat::memoryscope::{Flow, Run};
use crate::model::{Notice, NoticeKind, Result};
use crate::recall::timestamped_lines;

/// Words that speak of a time in ways that the date parser may not resolve.
const TIME_WORDS: &str = "day days week weeks weekend weekends month months year years spring summer \
    autumn fall winter quarter morning afternoon evening night tonight holiday holidays birthday";
const TIME_CHARACTERS: &str = "天周月年日期季晚夜";
/// MemoryScope's default `fuse_ratio_dict`.
const KIND_RATIOS: [(&str, f32); 4] =
    [("conversation", 0.5), ("observation", 1.0), ("obs_customized", 1.2), ("insight", 2.0)];

/// Works out which days the query asks about.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ExtractTime {}

impl Step for ExtractTime {
    fn run(&self, run: &Run<'_>, this: &Instance) -> Result<Flow> {
        let (query, now) = (run.text("query")?.unwrap_or_default(), run.time()?);
        let order = || run.attempt.pipeline.db.date_order(run.attempt.user, &[]);
        let mut periods: Vec<_> = query_dates_in_order(&query, now.date(), order)
            .iter()
            .map(|date| (date.from, date.to))
            .collect();
        let client = this.llm.as_ref().map(|llm| run.attempt.client(llm, None, [&*query]));
        if let Some(client) = client.filter(|_| !periods.is_empty() || has_time_word(&query)) {
            // Someone is waiting, so a failure falls back to the parser's answer.
            match client.periods(&query, now) {
                Ok(found) if found.is_empty() || found == periods => {}
                Ok(found) => (periods, run.state.lock().has_llm_periods) = (found, true),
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
        nodes.sort_by_key(|node| node.item.fact().is_none());
        nodes.retain(|node| {
            let speaker = node.item.speaker(run.user()).map(String::from);
            seen.insert((speaker, node.item.text().to_owned()))
        });
        match models.rerank(&query, &nodes.iter().map(|node| node.item.text()).collect::<Vec<_>>())
        {
            Ok(scores) => {
                nodes.iter_mut().zip(scores).for_each(|(node, score)| node.score = score);
                nodes.sort_by(|a, b| b.score.total_cmp(&a.score));
                run.state.lock().nodes = nodes;
            }
            Err(cause) => run.attempt.notices.lock().push(Notice::not_reranked(cause)),
        }
        Ok(Flow::Continue)
    }
}

/// Writes the best as timestamped lines. They keep their order unless a ratio is configured.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FuseRerank {
    fuse_score_threshold: Option<f32>,
    fuse_ratio_dict: Option<BTreeMap<String, f32>>,
    fuse_time_ratio: Option<f32>,
    output_memory_max_count: Option<usize>,
}

impl Step for FuseRerank {
    fn run(&self, run: &Run<'_>, _: &Instance) -> Result<Flow> {
        let (config, query) = (run.config(), run.text("query")?);
        let State { nodes, periods, has_llm_periods, values, .. } = &mut *run.state.lock();
        let is_in_period = |node: &Node| periods.iter().any(|&period| is_in(node, period));
        nodes.retain(|node| node.score >= self.fuse_score_threshold.unwrap_or(0.1));
        if self.fuse_ratio_dict.is_some() || self.fuse_time_ratio.is_some() {
            let stock = KIND_RATIOS.map(|(kind, ratio)| (kind.into(), ratio)).into();
            let ratios = self.fuse_ratio_dict.as_ref().unwrap_or(&stock);
            for node in nodes.iter_mut() {
                let kind = node.item.fact().map_or("conversation", |(_, fact)| memory_type(fact));
                node.score *= ratios.get(kind).unwrap_or(&0.1);
                node.score *=
                    if is_in_period(node) { self.fuse_time_ratio.unwrap_or(2.0) } else { 1.0 };
            }
            nodes.sort_by(|a, b| b.score.total_cmp(&a.score));
        } else if *has_llm_periods {
            // The ranker has weighed only the dates that the parser found.
            nodes.sort_by_key(|node| !is_in_period(node));
        }
        let most = self.output_memory_max_count.unwrap_or(config.output_memory_max_count);
        let (items, language) =
            (nodes.iter().map(|node| &node.item), config.language_for(query.as_deref()));
        let (lines, _) = timestamped_lines(run.user(), items, language, most);
        values.insert("result".into(), Some(lines).filter(|text| !text.is_empty()).into());
        Ok(Flow::Continue)
    }
}

/// Returns true if it was said in the period, or mentions it.
fn is_in(node: &Node, (from, to): (Date, Date)) -> bool {
    (from..=to).contains(&node.item.time().date())
        || node.item.dates().iter().any(|date| date.from.0 <= to && from <= date.to.0)
}

//! The workers that consolidate and reflect. Each maps its parameters and the run's named sets onto
//! a step of the pipeline.

use serde::Deserialize;
use serde_json::Value;

use super::{Instance, Step};
use crate::compat::memoryscope::run::{INSIGHTS, NEW, NOT_REFLECTED, NOT_UPDATED, TODAY};
use crate::compat::memoryscope::{Flow, Run};
use crate::model::{Error, Result};
use crate::pipeline::{
    FilterOptions, HeadingOptions, NeighbourOptions, ProfileOptions, Selection, stock,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct InfoFilter {
    info_filter_msg_max_size: Option<usize>,
    preserved_scores: Option<Scores>,
}

/// Written as `"2,3"`, `[2, 3]` or `3`.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Scores(Vec<i64>);

impl TryFrom<Value> for Scores {
    type Error = Error;

    fn try_from(value: Value) -> Result<Self> {
        let text = value.to_string();
        let scores = text.split(',').map(|score| score.trim_matches(['"', '[', ']', ' ']).parse());
        let scores = scores.map(|score| score.ok().filter(|score| (0..=3).contains(score)));
        let scores = scores.collect::<Option<_>>().map(Self);
        scores.ok_or_else(|| Error::invalid("expected scores from 0 to 3, such as \"2,3\""))
    }
}

impl Step for InfoFilter {
    fn run(&self, run: &Run<'_>, this: &Instance) -> Result<Flow> {
        let scores = self.preserved_scores.as_ref().map(|scores| scores.0.clone());
        let options = FilterOptions {
            characters: self.info_filter_msg_max_size.unwrap_or(200),
            scores: scores.unwrap_or(FilterOptions::default().scores),
        };
        let messages = run.state.lock().messages.clone();
        let kept = run.attempt.filter_messages(this.llm.as_ref(), messages, &options)?;
        let flow = if kept.is_empty() { Flow::Halt } else { Flow::Continue };
        run.state.lock().messages = kept;
        Ok(flow)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GetObservation<const WITH_TIME: bool> {}

impl<const WITH_TIME: bool> Step for GetObservation<WITH_TIME> {
    fn run(&self, run: &Run<'_>, this: &Instance) -> Result<Flow> {
        let messages = run.state.lock().messages.clone();
        run.add_to(NEW, run.attempt.extract_facts(this.llm.as_ref(), &messages, WITH_TIME)?);
        Ok(Flow::Continue)
    }
}

/// Each count is how many current facts its set may hold. Zero leaves the set alone.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct LoadMemory {
    retrieve_today_top_k: usize,
    retrieve_not_reflected_top_k: usize,
    retrieve_not_updated_top_k: usize,
    retrieve_insight_top_k: usize,
}

impl Step for LoadMemory {
    fn run(&self, run: &Run<'_>, _: &Instance) -> Result<Flow> {
        let mut days: Vec<_> =
            run.state.lock().messages.iter().map(|it| it.1.time.date()).collect();
        if days.is_empty() {
            days.push(run.time()?.date());
        }
        for (set, selection, most) in [
            (TODAY, Selection::SaidOn(&days), self.retrieve_today_top_k),
            (NOT_REFLECTED, Selection::NotReflected, self.retrieve_not_reflected_top_k),
            (NOT_UPDATED, Selection::NotUpdated, self.retrieve_not_updated_top_k),
            (INSIGHTS, Selection::Insights, self.retrieve_insight_top_k),
        ] {
            run.add_to(set, run.attempt.select(selection, most, run.scope()?)?);
        }
        Ok(Flow::Continue)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ContraRepeat {
    enable_today_contra_repeat: Option<bool>,
    contra_repeat_max_count: Option<usize>,
}

impl Step for ContraRepeat {
    fn run(&self, run: &Run<'_>, this: &Instance) -> Result<Flow> {
        if self.enable_today_contra_repeat.unwrap_or(run.config().enable_today_contra_repeat) {
            let most = self.contra_repeat_max_count.unwrap_or(stock::COMPARED_FACTS);
            let (new, today) = (run.keys(NEW), run.keys(TODAY));
            run.attempt.compare_new_facts(this.llm.as_ref(), &new, &today, most)?;
        }
        Ok(Flow::Continue)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LongContraRepeat {
    enable_long_contra_repeat: Option<bool>,
    long_contra_repeat_top_k: Option<usize>,
    long_contra_repeat_threshold: Option<f32>,
}

impl Step for LongContraRepeat {
    fn run(&self, run: &Run<'_>, this: &Instance) -> Result<Flow> {
        if self.enable_long_contra_repeat.unwrap_or(run.config().enable_long_contra_repeat) {
            let options = NeighbourOptions {
                count: self.long_contra_repeat_top_k.unwrap_or(NeighbourOptions::default().count),
                threshold: self.long_contra_repeat_threshold.unwrap_or(0.1),
            };
            let (llm, recent) = (this.llm.as_ref(), run.keys(NOT_UPDATED));
            run.add_to(NEW, run.attempt.compare_with_neighbours(llm, &recent, options)?);
        }
        Ok(Flow::Continue)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GetReflectionSubject {
    reflect_obs_cnt_threshold: Option<usize>,
    reflect_num_questions: Option<usize>,
}

impl Step for GetReflectionSubject {
    fn run(&self, run: &Run<'_>, this: &Instance) -> Result<Flow> {
        let options = HeadingOptions {
            least_facts: self.reflect_obs_cnt_threshold.unwrap_or(10),
            most_headings: self.reflect_num_questions.unwrap_or(1),
        };
        let (facts, insights) = (run.keys(NOT_REFLECTED), run.keys(INSIGHTS));
        let headings =
            run.attempt.propose_headings(this.llm.as_ref(), &facts, &insights, options)?;
        run.state.lock().new_headings.extend(headings);
        Ok(Flow::Continue)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct UpdateInsight {
    enable_ranker: Option<bool>,
    update_insight_threshold: Option<f32>,
    update_insight_max_count: Option<usize>,
    /// One call covers several insights, so there is nothing left to run in parallel.
    #[serde(rename = "enable_parallel")]
    _enable_parallel: Option<bool>,
}

impl Step for UpdateInsight {
    fn run(&self, run: &Run<'_>, this: &Instance) -> Result<Flow> {
        let (llm, default) = (this.llm.as_ref(), ProfileOptions::default());
        let options = ProfileOptions {
            rerank: self.enable_ranker.unwrap_or(run.config().enable_ranker),
            threshold: self.update_insight_threshold.unwrap_or(default.threshold),
            insights_per_call: self.update_insight_max_count.unwrap_or(default.insights_per_call),
        };
        let sets = [NOT_UPDATED, NOT_REFLECTED, INSIGHTS].map(|set| run.keys(set));
        let headings = std::mem::take(&mut run.state.lock().new_headings);
        let sets = sets.each_ref().map(Vec::as_slice);
        run.add_to(INSIGHTS, run.attempt.write_insights(llm, sets, headings, options)?);
        run.add_to(INSIGHTS, run.attempt.group_facts(llm, &run.keys(INSIGHTS), run.scope()?)?);
        Ok(Flow::Continue)
    }
}

//! The worker that lists what was retrieved, for people.

use std::collections::HashSet;
use std::fmt::Write;

use serde::Deserialize;

use super::{Instance, Step};
use crate::compat::memoryscope::{Flow, Run};
use crate::config::Language;
use crate::model::Result;
use crate::recall::{Item, one_line};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PrintMemory {}

impl Step for PrintMemory {
    fn run(&self, run: &Run<'_>, _: &Instance) -> Result<Flow> {
        let (config, nodes) = (run.config(), run.state.lock().nodes.clone());
        let mut items: Vec<_> = nodes.iter().map(|node| &node.item).collect();
        items.sort_by_key(|item| std::cmp::Reverse(item.position()));
        let assistant = config.assistant_name.as_deref().unwrap_or("AI");
        let human = run.text("subject")?.unwrap_or_else(|| run.user().into());
        let (mut text, headings) = match config.language_for(items.iter().map(|it| it.text())) {
            Language::English => (
                format!("What {assistant} remembers of {human}"),
                ["Observations", "Insights", "Superseded"],
            ),
            Language::Chinese => {
                (format!("{assistant}对{human}的记忆"), ["观察", "洞察", "已过时"])
            }
        };
        for (section, heading) in headings.into_iter().enumerate() {
            let _ = write!(text, "\n\n{heading}");
            let mut seen = HashSet::new();
            let listed = items.iter().filter(|item| {
                section_of(item) == Some(section)
                    && (!item.is_superseded() || seen.insert(item.text()))
            });
            for (number, item) in (1..).zip(listed) {
                let time = item.time().clock().strftime("%Y%m%d %H:%M:%S");
                let speaker = item.speaker_prefix(run.user());
                let _ = write!(text, "\n{time}] {number}. {speaker}{}", one_line(item.text()));
                if let Some((_, fact)) = item.fact().filter(|_| section == 0) {
                    let [reflected, updated] = [fact.reflected, fact.updated].map(u8::from);
                    let _ = write!(text, " [status({reflected},{updated})");
                }
            }
        }
        run.set("result", text);
        Ok(Flow::Continue)
    }
}

fn section_of(item: &Item) -> Option<usize> {
    let (_, fact) = item.fact()?;
    Some(if item.is_superseded() { 2 } else { usize::from(fact.is_insight()) })
}

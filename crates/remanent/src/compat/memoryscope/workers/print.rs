//! The worker that lists what was retrieved, for people.

use std::collections::HashSet;
use std::fmt::Write;

use serde::Deserialize;

use super::{Instance, Node, Step};
use crate::compat::memoryscope::{Flow, Run};
use crate::config::Language;
use crate::model::Result;
use crate::recall::one_line;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PrintMemory {}

impl Step for PrintMemory {
    fn run(&self, run: &Run<'_>, _: &Instance) -> Result<Flow> {
        let (config, mut nodes) = (run.config(), run.state.lock().nodes.clone());
        nodes.sort_by_key(|node| std::cmp::Reverse(node.fact.as_ref().map(|it| it.1.first_turn())));
        let assistant = config.assistant_name.as_deref().unwrap_or("AI");
        let human = run.text("subject")?.unwrap_or_else(|| run.user().into());
        let (mut text, headings) = match config.language_for(nodes.iter().map(|it| &*it.text)) {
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
            let listed = nodes.iter().filter(|node| {
                section_of(node) == Some(section) && (!node.is_overtaken || seen.insert(&node.text))
            });
            for (number, node) in (1..).zip(listed) {
                let time = node.time.clock().strftime("%Y%m%d %H:%M:%S");
                let speaker = node.speaker.as_ref().map_or(String::new(), |it| one_line(it) + ": ");
                let _ = write!(text, "\n{time}] {number}. {speaker}{}", one_line(&node.text));
                if let Some((_, fact)) = node.fact.as_ref().filter(|_| section == 0) {
                    let _ = write!(
                        text,
                        " [status({},{})",
                        u8::from(fact.reflected),
                        u8::from(fact.updated)
                    );
                }
            }
        }
        run.set("result", text);
        Ok(Flow::Continue)
    }
}

fn section_of(node: &Node) -> Option<usize> {
    let (_, fact) = node.fact.as_ref()?;
    Some(if node.is_overtaken { 2 } else { usize::from(fact.is_insight()) })
}

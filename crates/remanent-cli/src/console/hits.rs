//! Formats recall hits for the terminal.

use remanent::{Hit, HitKind};

use super::style::{ACCENT, FAINT, GOOD, NOTE, PLAIN, STRONG};
use super::text::{minute, paragraph, printable};

/// How many signals an explanation names.
const SHARES: usize = 5;
/// The width of the relevance column.
const GUTTER: usize = 6;

/// A heading with the hit's relevance, time, speaker and ids, and its text below.
pub fn describe(hit: &Hit, indent: usize) -> String {
    let [good, strong, accent, plain] =
        if hit.relevance >= Hit::RELEVANT { [GOOD, STRONG, ACCENT, PLAIN] } else { [FAINT; 4] };
    let speaker = hit.name.as_deref().or(hit.role.map(|role| role.as_str())).unwrap_or_default();
    let time = minute(hit.time);
    let label = match (hit.kind, &hit.conversation) {
        (_, Some(conversation)) => format!("conversation {}  id", printable(conversation)),
        (HitKind::Insight, _) => "insight".into(),
        _ => "fact".into(),
    };
    let mark = if hit.superseded { format!("  {NOTE}superseded{NOTE:#}") } else { String::new() };
    let heading = format!(
        "{:indent$}{good}{:<GUTTER$.2}{good:#}{accent}{time}{accent:#}  {strong}{}{strong:#}  \
         {FAINT}{label} {}{FAINT:#}{mark}",
        "",
        hit.relevance,
        printable(speaker),
        printable(&hit.id),
    );
    let indent = indent + GUTTER;
    let parts = [
        heading,
        paragraph(&shown_text(hit), indent, plain),
        paragraph(&dates(hit), indent, FAINT),
        paragraph(&explanation(hit), indent, FAINT),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

fn shown_text(hit: &Hit) -> String {
    let Some(excerpt) = &hit.excerpt else { return hit.text.clone() };
    let before = if hit.text.trim_start().starts_with(excerpt) { "" } else { "… " };
    let after = if hit.text.trim_end().ends_with(excerpt) { "" } else { " …" };
    format!("{before}{excerpt}{after}")
}

fn dates(hit: &Hit) -> String {
    let shown = hit.excerpt.as_ref().unwrap_or(&hit.text);
    let dates = hit.dates.iter().filter(|date| shown.contains(&date.text)).map(|date| {
        let until = if date.to == date.from { String::new() } else { format!(" to {}", date.to) };
        format!("{} = {}{until}", date.text, date.from)
    });
    dates.collect::<Vec<_>>().join("; ")
}

fn explanation(hit: &Hit) -> String {
    let Some(shares) = &hit.explain else { return String::new() };
    let mut shares: Vec<_> = shares.iter().collect();
    shares.sort_by(|(_, a), (_, b)| b.abs().total_cmp(&a.abs()));
    let rest = shares.split_off(shares.len().min(SHARES));
    let mut named: Vec<_> =
        shares.iter().map(|(signal, share)| format!("{signal} {share:+.2}")).collect();
    if !rest.is_empty() {
        named.push(format!("others {:+.2}", rest.iter().map(|(_, share)| *share).sum::<f32>()));
    }
    format!("score {:.2}: {}", hit.score, named.join(", "))
}

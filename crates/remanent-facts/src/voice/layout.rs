//! Finds code, quotations and pasted text by how a message is laid out.

use std::ops::Range;

use super::mentions;

/// A quotation with fewer words is a title or a name.
const SHORTEST_QUOTATION: usize = 3;
const FIRST_PERSON: &str = "i, im, my, we, je, j, mon, yo, mi, io, eu, ich, mein, ik, я, 我";
const GREETINGS: &str = "dear, hello, hi, good morning, bonjour, cher, chère, hola, estimado, \
    estimada, gentile, prezado, hallo, sehr, liebe, lieber, beste, здравствуйте, 你好, 您好, 尊敬的, 亲爱的";
/// Labels that people put before their own words.
const OWN_LABELS: &str = "update, note, fyi, ps, btw, context, background, correction, \
    reminder, remember, edit, also, about me, 更新, 更正, 备注, 补充, 背景, 记住";

/// The parts of a message that are not its speaker's own words. With `is_cautious`, for a text that
/// no trained reader will see, also those that only may not be.
pub(crate) fn not_own(message: &str, is_cautious: bool) -> Vec<Range<usize>> {
    let (mut found, mut at, mut is_fenced) = (Vec::new(), 0, false);
    let mut previous = "";
    for line in message.split_inclusive('\n') {
        let (end, words) = (at + line.len(), line.trim());
        let fences = line.matches("```").count();
        let follows_request = previous.ends_with(['?', ':', '？', '：']);
        let starts_paragraph = message[..at].ends_with("\n\n") || message[..at].ends_with("\n\r\n");
        let is_pasted = !previous.is_empty() && is_salutation(words)
            || is_cautious
                && !words.is_empty()
                && follows_request
                && starts_paragraph
                && !mentions(previous, OWN_LABELS);
        if fences > 0 {
            found.push(at + if is_fenced { 0 } else { line.find("```").unwrap_or(0) }..end);
            is_fenced ^= fences % 2 == 1;
        } else if is_fenced || words.starts_with('>') || is_code(words) {
            found.push(at..end);
        } else if is_pasted {
            found.push(at..message.len());
            break;
        } else if is_cautious && !previous.is_empty() && is_transcript(words) {
            found.push(at..end);
        } else {
            found.extend(quotations(line).into_iter().map(|it| at + it.start..at + it.end));
        }
        (at, previous) = (end, if words.is_empty() { previous } else { words });
    }
    found
}

/// "Dear Ms Holt," on a line of its own.
fn is_salutation(line: &str) -> bool {
    let opening = line.split_whitespace().next().unwrap_or_default();
    line.len() <= 40 && line.ends_with([',', ':', '，', '：']) && mentions(opening, GREETINGS)
}

/// "Ida: I have moved."
fn is_transcript(line: &str) -> bool {
    line.split_once([':', '：']).is_some_and(|(label, said)| {
        let is_own = mentions(label, OWN_LABELS) || ["me", "Me", "我"].contains(&label);
        label.len() <= 24 && !is_own && mentions(said, FIRST_PERSON)
    })
}

fn is_code(line: &str) -> bool {
    let symbols = line.bytes().filter(|byte| b"{}=<>_\\|*".contains(byte)).count();
    symbols * 12 > line.len()
        || line.ends_with(['{', '}'])
        || line.ends_with(");")
        || ["//", "/*", "# ", "-- "].iter().any(|mark| line.starts_with(mark))
}

/// Quoted speech in the first person.
fn quotations(line: &str) -> Vec<Range<usize>> {
    let (mut found, mut opened) = (Vec::new(), None);
    for (at, mark) in line.match_indices(['"', '“', '”', '„', '«', '»', '「', '」', '\'', '‘', '’'])
    {
        let (end, is_single) = (at + mark.len(), matches!(mark, "'" | "‘" | "’"));
        let is_letter = |c: char| c.is_alphanumeric() && !remanent_text::is_unspaced(c);
        match opened {
            None if !line[..at].ends_with(is_letter) => opened = Some((at, is_single)),
            Some((open, was_single))
                if was_single == is_single && !line[end..].starts_with(is_letter) =>
            {
                let inside = &line[open..at];
                let length = inside.split(|c| !is_letter(c)).filter(|it| !it.is_empty()).count()
                    + inside.matches(remanent_text::is_unspaced).count() / 2;
                if length >= SHORTEST_QUOTATION && mentions(inside, FIRST_PERSON) {
                    found.push(open..end);
                }
                opened = None;
            }
            _ => {}
        }
    }
    found
}

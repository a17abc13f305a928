//! Asks the LLM to rate messages, extract their facts, and find a query's dates.

use std::collections::HashSet;
use std::ops::Range;

use jiff::civil::Date;
use remanent_text::{estimate_tokens, passages, sentences, terms};
use serde_json::{Value, json};

use super::reply::{FROM, Field, Kind, Row, Shape, TO};
use super::{LlmClient, MAX_FACT_BYTES, TOKENS_PER_CALL, chunks_for_calls, format_time};
use crate::model::{Message, Result, Time, spans};

const MESSAGE: Field =
    Field { name: "n", kind: Kind::Number, meaning: ["the message's number", "消息的编号"] };
const QUOTE: Field = Field {
    name: "quote",
    kind: Kind::Text,
    meaning: [
        "the words of the message that say it, copied exactly",
        "消息中表达该事实的原话，逐字照抄",
    ],
};
const FACT: Field = Field { name: "fact", kind: Kind::Text, meaning: ["the fact", "事实"] };
const KEYWORDS: Field = Field {
    name: "keywords",
    kind: Kind::Text,
    meaning: ["up to three keywords, with commas between", "至多三个关键词，用逗号分隔"],
};

const SCORES: Shape = Shape {
    list: "scores",
    fields: &[MESSAGE, Field { name: "score", kind: Kind::Number, meaning: ["0 to 3", "0 到 3"] }],
    main: "score",
    lines: &[&["n", "score"]],
};
const FACTS: Shape = Shape {
    list: "facts",
    fields: &[MESSAGE, QUOTE, FACT, KEYWORDS],
    main: "fact",
    lines: &[&["n", "from", "fact", "keywords"]],
};
const DATED_FACTS: Shape = Shape { fields: &[MESSAGE, QUOTE, FACT, KEYWORDS, FROM, TO], ..FACTS };
const PERIODS: Shape = Shape { list: "periods", fields: &[FROM, TO], main: "from", lines: &[] };

/// Only the ends of a passage are needed to show where it is.
const PASSAGE_CHARACTERS: usize = 80;
const MOST_PASSAGES: usize = 8;

/// A message, and the end of the previous turn by another speaker.
pub(crate) struct MessageWithContext<'a> {
    pub message: &'a Message,
    pub before: Option<String>,
    /// The ranges that the local reader takes for someone else's words, or for made up.
    pub not_own: Vec<Range<usize>>,
}

/// A fact that the LLM found.
pub(crate) struct Found {
    /// The index of its source message. `span` is its range in that message.
    pub position: usize,
    pub span: Range<usize>,
    pub text: String,
    pub keywords: Option<String>,
    pub days: Option<(Date, Date)>,
}

/// A message, or a part of a long one.
#[derive(Clone, Copy)]
struct Piece<'a> {
    position: usize,
    start: usize,
    text: &'a str,
    before: Option<&'a str>,
    /// Ranges of the whole message.
    not_own: &'a [Range<usize>],
}

impl Piece<'_> {
    fn tokens(&self) -> usize {
        estimate_tokens(self.text) + self.before.map_or(0, estimate_tokens)
    }

    fn to_json(self, n: usize) -> Value {
        let mut item = match self.before {
            Some(before) => json!({ "n": n, "before": before, "text": self.text }),
            None => json!({ "n": n, "text": self.text }),
        };
        let passages = self.not_own.iter().filter_map(|range| {
            let end = range.end.checked_sub(self.start)?.min(self.text.len());
            let words = self.text.get(range.start.saturating_sub(self.start)..end)?.trim();
            (!words.is_empty()).then(|| ends(words, PASSAGE_CHARACTERS))
        });
        let passages: Vec<_> = passages.take(MOST_PASSAGES).collect();
        if !passages.is_empty() {
            item["not_theirs"] = passages.into();
        }
        item
    }
}

impl LlmClient<'_> {
    /// Each message's score from 0 to 3, if it was given one. It is shown `size` characters of each.
    pub fn rate(
        &self,
        messages: &[MessageWithContext<'_>],
        size: usize,
    ) -> Result<Vec<Option<i64>>> {
        let texts: Vec<_> = messages.iter().map(|it| ends(&it.message.text, size)).collect();
        let pieces = texts.iter().enumerate().map(|(position, text)| Piece {
            position,
            start: 0,
            text,
            before: messages[position].before.as_deref(),
            not_own: if *text == messages[position].message.text {
                &messages[position].not_own
            } else {
                &[]
            },
        });
        let (pieces, mut scores) = (Vec::from_iter(pieces), Vec::new());
        for texts in chunks_for_calls(&pieces, Piece::tokens) {
            let numbered = (1..).zip(texts).map(|(n, piece)| piece.to_json(n));
            let input = json!({ "messages": Vec::from_iter(numbered) });
            let mut given = vec![None; texts.len()];
            for row in self.ask("info_filter", &SCORES, input)? {
                if let Some(position) = self.position(&row, "n", texts.len()) {
                    given[position] = row.number("score").filter(|score| (0..=3).contains(score));
                }
            }
            scores.extend(given);
        }
        Ok(scores)
    }

    /// The facts in some messages, each tied to the sentences that say it.
    pub fn observe(
        &self,
        messages: &[MessageWithContext<'_>],
        with_time: bool,
    ) -> Result<Vec<Found>> {
        let (prompt, shape) = match with_time {
            true => ("get_observation_with_time", &DATED_FACTS),
            false => ("get_observation", &FACTS),
        };
        let mut pieces = Vec::new();
        for (position, MessageWithContext { message, before, not_own }) in
            messages.iter().enumerate()
        {
            for span in spans(passages(&message.text, TOKENS_PER_CALL)) {
                let (start, before) = (span.start, before.as_deref().filter(|_| span.start == 0));
                pieces.push(Piece { position, start, text: &message.text[span], before, not_own });
            }
        }
        let mut found = Vec::new();
        for pieces in chunks_for_calls(&pieces, Piece::tokens) {
            let numbered = (1..).zip(pieces).map(|(n, piece)| {
                let mut item = piece.to_json(n);
                if with_time {
                    let said = messages[piece.position].message.time;
                    item["said"] = format_time(said, self.language).into();
                }
                item
            });
            let rows = self.ask(prompt, shape, json!({ "messages": Vec::from_iter(numbered) }))?;
            found.extend(rows.iter().filter_map(|row| self.ground(row, pieces)));
        }
        Ok(found)
    }

    /// The periods that a query asks about.
    pub fn periods(&self, query: &str, now: Time) -> Result<Vec<(Date, Date)>> {
        let input = json!({ "now": format_time(now, self.language), "query": query });
        Ok(self.ask("extract_time", &PERIODS, input)?.iter().filter_map(Row::days).collect())
    }

    /// Finds a fact's source. One that neither quotes a message nor shares a term with it is
    /// dropped, and so is one from words that are not the speaker's own.
    fn ground(&self, row: &Row, pieces: &[Piece<'_>]) -> Option<Found> {
        let (text, quote) = (row.text("fact")?, row.text("quote"));
        if text.len() > MAX_FACT_BYTES {
            self.ignore(format!("a fact is over {MAX_FACT_BYTES} bytes"));
            return None;
        }
        let named = row.number("n").and_then(|_| self.position(row, "n", pieces.len()));
        let wanted: HashSet<_> = terms(&text).into_iter().collect();
        let shared = |text: &str| terms(text).iter().filter(|&term| wanted.contains(term)).count();
        let quoted = |piece: &Piece<'_>| {
            let quote = quote.as_deref()?;
            // A bare "yes" can answer a question. It does not confirm a remark or a guess.
            let counts = match piece.before.filter(|it| shared(it) > 0 && shared(piece.text) == 0) {
                Some(before) => before.contains(['?', '？']),
                None => !terms(quote).is_empty(),
            };
            piece.text.find(quote).filter(|_| counts).map(|start| start..start + quote.len())
        };
        let similarity = |piece: &&Piece<'_>| (quoted(piece).is_some(), shared(piece.text));
        // Models miscount more often than they misquote.
        let piece =
            named.map(|position| &pieces[position]).filter(|it| similarity(it) > (false, 0));
        let piece = piece.or_else(|| pieces.iter().rev().max_by_key(similarity))?;
        let span = quoted(piece).map(|quote| (quote, 1)).or_else(|| {
            let scored = spans(sentences(piece.text))
                .map(|range| (range.clone(), shared(&piece.text[range])));
            scored.max_by_key(|(_, shared)| *shared)
        });
        let Some((span, 1..)) = span else {
            self.ignore("a fact is not borne out by any message");
            return None;
        };
        let (start, end) = (piece.start + span.start, piece.start + span.end);
        let inside =
            piece.not_own.iter().map(|it| it.end.min(end).saturating_sub(it.start.max(start)));
        if inside.max().is_some_and(|inside| inside * 4 > span.len() * 3) {
            return None;
        }
        let whole =
            spans(sentences(piece.text)).filter(|it| it.start < span.end && span.start < it.end);
        let span = whole.reduce(|first, last| first.start..last.end)?;
        Some(Found {
            position: piece.position,
            span: piece.start + span.start..piece.start + span.end,
            keywords: row.text("keywords").filter(|keywords| keywords.len() <= MAX_FACT_BYTES),
            days: row.days(),
            text,
        })
    }
}

/// The first and last halves of `size` characters.
fn ends(text: &str, size: usize) -> String {
    let count = text.chars().count();
    if count <= size {
        return text.into();
    }
    let (head, tail) = (text.chars().take(size / 2), text.chars().skip(count - size / 2));
    head.chain(" … ".chars()).chain(tail).collect()
}

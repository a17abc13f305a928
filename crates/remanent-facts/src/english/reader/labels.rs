//! Decodes the head that reads one fact alone.

use std::ops::Range;

use remanent_models::{AdaptedEncoder, Outputs, Result};

use super::input::Input;
use super::{argmax, mean, softmax};
use crate::claim::Term;
use crate::english::parse::MOST_BYTES;
use crate::english::words::{closed, has_word, is_negated};
use crate::labels::Flag;
use crate::language::Language;
use crate::{Kind, Labels, Slot, Topic};

const HEAD: usize = 1;
const CLARITY: usize = 0;
const TOPIC: Range<usize> = 1..14;
const KIND: Range<usize> = 14..19;
const FLAGS: usize = 19;
const SLOT: usize = 23;
const SUBJECT: Range<usize> = 42..90;

/// A profile shows a value as certain, so a doubtful one is left out.
const MIN_VALUE: f32 = 0.8;

pub(crate) fn can_label(text: &str) -> bool {
    text.len() <= MOST_BYTES && Language::of(text) == Language::English
}

pub(crate) fn label(network: &AdaptedEncoder, texts: &[&str]) -> Result<Vec<Labels>> {
    let inputs: Vec<_> = texts.iter().map(|text| Input::of_fact(network, text)).collect();
    let outputs = network.run(HEAD, &Vec::from_iter(inputs.iter().map(|input| &input.tokens)))?;
    let all = texts.iter().zip(&inputs).zip(&outputs);
    Ok(all.map(|((text, input), outputs)| decode(text, input, outputs)).collect())
}

fn decode(text: &str, input: &Input, outputs: &Outputs) -> Labels {
    let whole = outputs.row(0);
    let kinds = [Kind::Lasting, Kind::Event, Kind::Past, Kind::Plan, Kind::Temporary];
    let flags = [Flag::Change, Flag::Instruction, Flag::Safety, Flag::Retraction];
    let flags = flags.into_iter().zip(&whole[FLAGS..]).filter(|&(flag, &logit)| {
        logit > 0.0 && (flag != Flag::Retraction || asks_to_forget(text))
    });
    let subject = mean((0..input.tokens.len()).map(|token| outputs.row(token)), SUBJECT);
    let length = subject.iter().map(|value| value * value).sum::<f32>().sqrt();
    Labels {
        digest: Term::new(text).0,
        topic: Topic::ALL[argmax(&whole[TOPIC])],
        kind: kinds[argmax(&whole[KIND])],
        clarity: (100.0 * softmax::<2>(&[whole[CLARITY], 0.0])[0]).round() as u8,
        flags: flags.map(|(flag, _)| flag).collect(),
        values: values(text, input, outputs),
        subject: subject.iter().map(|value| (127.0 * value / length).round() as i8).collect(),
    }
}

/// A retraction is never a current fact, so its words must agree with the network.
fn asks_to_forget(text: &str) -> bool {
    let before = text.to_lowercase();
    let before = before.split("forget").next().filter(|it| it.len() < before.len());
    has_word(text, "forget delete remove erase wipe scrub unsave drop discard remembering")
        && !before.is_some_and(|before| has_word(before, "dont not never"))
}

fn values(text: &str, input: &Input, outputs: &Outputs) -> Vec<(Slot, Range<usize>)> {
    let tagged = input.words.iter().map(|word| {
        let slots = softmax::<{ 1 + Slot::ALL.len() }>(&outputs.row(word.token)[SLOT..]);
        (argmax(&slots), slots[argmax(&slots)], &word.span)
    });
    let tagged: Vec<_> = tagged.collect();
    let runs = tagged.chunk_by(|a, b| a.0 == b.0).filter_map(|run| {
        let slot = Slot::ALL[run[0].0.checked_sub(1)?];
        let span = closed(text, run[0].2.start..run[run.len() - 1].2.end);
        let value = text[span.clone()].trim_end_matches(|c: char| !c.is_alphanumeric());
        let probability = run.iter().map(|word| word.1).sum::<f32>() / run.len() as f32;
        let clause = text[..span.start].rsplit([',', '.', ';']).next().unwrap_or_default();
        let is_denied = is_negated(clause) && !has_word(clause, "but no free");
        let is_named =
            value.contains(char::is_alphabetic) || matches!(slot, Slot::Age | Slot::Birthday);
        (probability >= MIN_VALUE
            && is_named
            && !is_denied
            && !remanent_text::terms(value).is_empty())
        .then_some((slot, span.start..span.start + value.len()))
    });
    runs.collect()
}

//! The ranking features, called signals. A message's score is their weighted sum.

use super::bm25::Mask;
use super::neighbours::{LOOK_BACK, Neighbours, Side};
use super::phrases::QueryPhrases;
use super::scan::Scan;
use crate::Index;
use crate::index::{Slot, TermId};

macro_rules! signals {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// A ranking feature. In the variants' descriptions, "it" is the candidate message.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Signal {
            $($(#[$doc])* $variant,)*
        }

        impl Signal {
            /// Every signal, in the order of their values and weights.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// Its name in an explanation.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

signals! {
    /// BM25, relative to the best message's.
    Words = "words",
    /// The z-score of its BM25 among messages of the same role.
    WordsStandOut = "words_stand_out",
    /// It has the terms of the query's question, not just of the background before it.
    WordsAsked = "words_asked",
    /// It is, or answers, one of the earliest messages with the query's terms. Later ones tend to
    /// omit the details.
    WordsIntroduced = "words_introduced",
    /// It has bigrams of the query.
    Phrase = "phrase",
    /// The two messages before it have query terms that it lacks.
    WordsBefore = "words_before",
    /// Other nearby messages have further query terms.
    WordsAround = "words_around",
    /// Earlier turns have query terms that it lacks, decayed by distance.
    WordsLately = "words_lately",
    /// BM25 of its conversation.
    WordsInConversation = "words_in_conversation",
    /// BM25 of its conversation, times the query's specificity. A detailed query refers to one
    /// conversation; a short one makes this negative.
    Occasion = "occasion",
    /// Query expansion: it shares rare terms with one of the top matches.
    Lead = "lead",
    /// The z-score of its best passage's similarity to the query.
    Meaning = "meaning",
    /// The product of its BM25 and dense scores, which corrects for their correlation.
    Overlap = "overlap",
    /// Its dense score, if the query asks for advice. Such queries share few terms with their
    /// evidence.
    MeaningForAdvice = "meaning_for_advice",
    /// Its first passage is about as similar to the query as its best one.
    MeaningOfOpening = "meaning_of_opening",
    /// The dense score of the reply to it.
    MeaningOfReply = "meaning_of_reply",
    /// The dense score of its speaker's adjacent messages.
    MeaningOfSpeaker = "meaning_of_speaker",
    /// The dense score of the question that it answers.
    AnswersByMeaning = "answers_by_meaning",
    /// BM25 of the question that it answers.
    AnswersByWords = "answers_by_words",
    /// BM25 of the reply to it.
    WordsOfReply = "words_of_reply",
    /// The query names its speaker.
    Speaker = "speaker",
    /// It was said in, or soon after, a period that the query names.
    SaidInPeriod = "said_in_period",
    /// It mentions a date in that period.
    TellsOfPeriod = "tells_of_period",
    /// The query asks when, and it has a date.
    GivesDate = "gives_date",
    /// The query asks who or where, and it has a name.
    GivesName = "gives_name",
    /// The query asks how many, and it has a number.
    GivesNumber = "gives_number",
    /// The query asks for advice, and it states a preference or a rule.
    GivesPreference = "gives_preference",
    /// It states a preference or a rule, which stays true for longer than most statements.
    Lasting = "lasting",
    /// It has a date or a name, which small talk rarely does.
    Specific = "specific",
    /// It repeats few terms of the messages just before it.
    Fresh = "fresh",
    /// It is, or answers, the first message to use some rare terms, whatever the query.
    News = "news",
    /// Its speaker talks of themselves.
    AboutSelf = "about_self",
    /// It addresses the listener, as small talk does.
    ToListener = "to_listener",
    /// Its length, relative to the mean for its role.
    Length = "length",
    /// How much of it is questions.
    Question = "question",
    /// The assistant said it.
    Assistant = "assistant",
    /// The assistant said it, and the query asks what the assistant said.
    AssistantAsked = "assistant_asked",
    /// Deep only: few other messages say nearly the same.
    Distinct = "distinct",
    /// Deep only: the cross-encoder's score for the message alone.
    Reranker = "reranker",
    /// Deep only: the cross-encoder's score for the message with its prompt or reply.
    RerankerInExchange = "reranker_in_exchange",
}

/// A number for each of [`Signal::ALL`].
pub(super) type Values = [f32; Signal::ALL.len()];

/// Scales scores in 0..1 to about the range of z-scores, so that one regularisation strength suits
/// all the weights.
const UNIT: f32 = 4.0;
/// The decay of an earlier turn's weight, per turn.
const LATELY_DECAY: f32 = 0.88;
/// The first use of a more frequent term does not count as novel.
const MAX_NOVEL_DOC_FREQ: usize = 12;

/// Computes a candidate's signals. `scratch` has one entry per term, initially zero, and is reused
/// for all of a query's candidates.
pub(super) fn measure(
    scan: &Scan<'_>,
    phrases: &QueryPhrases,
    slot: Slot,
    around: &Neighbours,
    scratch: &mut [Slot],
) -> Values {
    let Scan { index, bm25, cues, ranks, .. } = scan;
    let (entry, details) = (&index.entries[slot as usize], &index.details[slot as usize]);
    let bm25_score = |slot: Slot| UNIT * bm25.scores[slot as usize];
    let introduction = |slot: Slot| UNIT * bm25.introductions.get(&slot).unwrap_or(&0.0);
    let dense = |slot: Slot| scan.dense(slot);
    let if_question = |slot: Slot| f32::from(index.details[slot as usize].question_share > 0.0);
    let mask =
        |slots: &[Slot]| slots.iter().fold(0, |mask, &slot| mask | bm25.masks[slot as usize]);
    let share = |part: Mask, whole: Mask| {
        UNIT * bm25.weight(part & whole) / bm25.weight(whole).max(f32::EPSILON)
    };
    let own = bm25.masks[slot as usize];
    let all_words = bm25.weight(Mask::MAX).max(f32::EPSILON);
    let conversation = UNIT * bm25.conversations[entry.conversation as usize];
    let just_before = mask(nearest(&around.before, 2));

    Signal::ALL.map(|signal| match signal {
        Signal::Words => ranks.as_ref().map_or(bm25_score(slot), |it| it.bm25[slot as usize]),
        Signal::WordsStandOut => bm25.z_score(index, slot).min(8.0),
        Signal::WordsAsked => share(own, bm25.question),
        Signal::WordsIntroduced if entry.from_assistant => around.prompt.best(introduction),
        Signal::WordsIntroduced => introduction(slot),
        Signal::Phrase => 2.0 * (phrases.count_in(index, slot) as f32).ln_1p(),
        Signal::WordsBefore => share(just_before & !own, Mask::MAX),
        Signal::WordsAround => share(
            (mask(around.before.slots()) | mask(around.after.slots())) & !own & !just_before,
            Mask::MAX,
        ),
        Signal::WordsLately => {
            let (earlier, _) =
                index.conversations.around(entry.conversation, details.key, LOOK_BACK);
            let (mut seen, mut decay, mut sum) = (own, 1.0, 0.0);
            for other in earlier {
                let used = mask(&[other]);
                decay *= LATELY_DECAY;
                sum += decay * bm25.weight(used & !seen);
                seen |= used;
            }
            UNIT * sum / all_words
        }
        Signal::WordsInConversation => conversation,
        Signal::Occasion => phrases.specificity * conversation,
        Signal::Lead => UNIT * scan.expansion_scores.get(&slot).unwrap_or(&0.0),
        Signal::Meaning => ranks.as_ref().map_or(dense(slot), |it| it.dense[slot as usize]),
        Signal::Overlap => bm25_score(slot) * dense(slot).clamp(0.0, 8.0) / UNIT,
        Signal::MeaningForAdvice => f32::from(cues.asks_advice) * dense(slot),
        Signal::MeaningOfOpening => {
            scan.dense.as_ref().map_or(0.0, |dense| dense.opening(index, slot))
        }
        Signal::MeaningOfReply => around.reply.best(dense),
        Signal::MeaningOfSpeaker => around.own_before.best(dense).max(around.own_after.best(dense)),
        Signal::AnswersByMeaning => around.prompt.best(|slot| if_question(slot) * dense(slot)),
        Signal::AnswersByWords => around.prompt.best(|slot| if_question(slot) * bm25_score(slot)),
        Signal::WordsOfReply => around.reply.best(bm25_score),
        Signal::Speaker => 2.0 * scan.speaker_match(slot),
        Signal::SaidInPeriod => 2.0 * scan.said_in_period(slot),
        Signal::TellsOfPeriod => 2.0 * scan.tells_of_period(slot),
        Signal::GivesDate => 2.0 * f32::from(cues.asks_when && entry.mentioned.is_some()),
        Signal::GivesName => 2.0 * f32::from(cues.asks_name && details.cues.has_name),
        Signal::GivesNumber => 2.0 * f32::from(cues.asks_number && details.cues.has_number),
        Signal::GivesPreference => {
            2.0 * f32::from(cues.asks_advice && details.cues.states_preference)
        }
        Signal::Lasting => f32::from(details.cues.states_preference),
        Signal::Specific => {
            f32::from(entry.mentioned.is_some() && !entry.from_assistant)
                + f32::from(details.cues.has_name)
        }
        Signal::Fresh => UNIT * freshness(index, slot, nearest(&around.before, 3), scratch),
        Signal::News if entry.from_assistant => around.prompt.best(|slot| novelty(index, slot)),
        Signal::News => novelty(index, slot),
        Signal::AboutSelf => f32::from(details.cues.first_person.min(3)).ln_1p(),
        Signal::ToListener => 2.0 * f32::from(details.cues.second_person.min(3)).ln_1p(),
        Signal::Length => {
            let role = index.by_role[entry.role()];
            let mean = role.terms as f32 / role.messages as f32;
            ((entry.length as f32 + 1.0) / (mean + 1.0)).ln().clamp(-2.5, 1.0)
        }
        Signal::Question => 2.0 * details.question_share,
        Signal::Distinct | Signal::Reranker | Signal::RerankerInExchange => 0.0,
        Signal::Assistant => 2.0 * f32::from(entry.from_assistant),
        Signal::AssistantAsked => 2.0 * f32::from(entry.from_assistant && cues.asks_about_replies),
    })
}

fn nearest(side: &Side, count: usize) -> &[Slot] {
    &side.slots()[..count.min(side.slots().len())]
}

/// Grows with the number of rare terms that no earlier message has.
fn novelty(index: &Index, slot: Slot) -> f32 {
    let details = &index.details[slot as usize];
    let is_new = |&&term: &&TermId| {
        let postings = index.keywords.postings(term);
        postings.len() <= MAX_NOVEL_DOC_FREQ
            && postings.iter().all(|other| index.details[other.slot as usize].key >= details.key)
    };
    (details.terms.iter().filter(is_new).count() as f32).ln_1p()
}

/// Minus the share of the message's terms that `earlier` messages have used.
fn freshness(index: &Index, slot: Slot, earlier: &[Slot], scratch: &mut [Slot]) -> f32 {
    if index.entries[slot as usize].from_assistant {
        return 0.0;
    }
    let terms = |slot: Slot| index.details[slot as usize].terms.iter().map(|&term| term as usize);
    earlier.iter().flat_map(|&other| terms(other)).for_each(|term| scratch[term] = slot + 1);
    -(terms(slot).filter(|&term| scratch[term] == slot + 1).count() as f32)
        / (terms(slot).len() + 1) as f32
}

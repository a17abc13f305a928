//! All that a short message states, taken as one fact where its clauses do not stand alone.

use std::ops::Range;

use crate::chinese::candidates::CandidateClause;
use crate::chinese::clause::Clause;
use crate::chinese::lexicon::people::RELATIONS;
use crate::chinese::script::fold;
use crate::chinese::split::clauses;
use crate::chinese::surface::Cue;
use crate::chinese::words::words;
use crate::chinese::{mood, surface_features};

/// In a longer message, in bytes, a clause that grammar cannot read is seldom the point.
const LONGEST: usize = 84;

pub(super) fn whole_message(message: &str) -> Option<CandidateClause> {
    if message.len() > LONGEST || message.contains(['“', '"', '「', '`', '：']) {
        return None;
    }
    let text = fold(message);
    // Several full sentences are a conversation, and 问 at the end sets an exercise.
    if mood::is_joke(&text)
        || text.trim_end_matches('。').contains('。')
        || words!("，问 ，求").is_in(&text)
    {
        return None;
    }
    let is_standing = words!("以后 今后 往后 从现在 一直 每次 别 喜欢你 希望你 给我的")
        .is_in(&text)
        && words!("回答 回复 回我 答案 说话 解释 叫我 作答 示例").is_in(&text);
    let (mut stated, mut is_closed): (Option<Range<usize>>, _) = (None, false);
    for piece in clauses(&text, "") {
        let words = &text[piece.span.clone()];
        if mood::opens_fiction(words) || mood::opens_aside(words) {
            return None;
        }
        let said = Clause::new(words, "").text;
        if mood::is_question(said, piece.has_question_mark)
            || mood::is_address(said) && !is_standing
        {
            is_closed = stated.is_some();
        } else if !is_closed && !said.is_empty() && !is_aside(said) {
            let start = stated.map_or(piece.span.end - said.len(), |span| span.start);
            stated = Some(start..piece.span.end);
        }
    }
    let span = stated?;
    // Whoever writes full stops also writes the 我.
    let odds =
        odds(&text[span.clone()], !text.ends_with('。'))? + if is_standing { 3.0 } else { 0.0 };
    Some(CandidateClause { odds, text: message[span.clone()].into(), span })
}

/// "唉", "累死了", or a way to address the listener.
fn is_aside(clause: &str) -> bool {
    let is_call =
        RELATIONS.ends(clause) && clause.len() <= 21 && !words!("我 是 有 了 当 没").is_in(clause);
    is_call || clause.len() <= 3 || clause.len() <= 12 && mood::is_passing(clause)
}

fn odds(text: &str, is_casual: bool) -> Option<f32> {
    let surface = surface_features(text)?;
    let cues = surface.cues;
    let is_change = cues.changes() > 0;
    let is_own = text.contains(['我', '咱', '俺']) || !surface.people.is_empty();
    let is_talk = words!(
        "一下 再试 一点 点呗 继续 重新 重来 结尾 开头 代码 报错 字数 拜拜 再见 晚安 早安 上午好 下午好 晚上好 早上好 谢 辛苦 没事 \
         算了 好的 听起来 不错 努力 尽力 尝试 试试 试着 聊 真是 太好 比如 话题 忽略 上一条 咱们 人生 可以让"
    );
    let signs = [
        (is_change, 1.2),
        (is_own || is_casual, 1.0),
        (!is_own && !is_casual, -2.0),
        (surface.fields != 0, 0.7),
        (
            !surface.numbers.is_empty() || !surface.names.is_empty() || !surface.dates.is_empty(),
            0.5,
        ),
        (cues.has(Cue::Habit) || cues.has(Cue::Still), 1.0),
        (surface.size < 1.5, -1.5),
        (surface.size < 2.0 && !is_change, -0.5),
        (is_talk.is_in(text), -3.0),
        (words!("这个 这些 那个 那些").is_in(text), -1.0),
        (mood::is_passing(text.trim_start_matches('我')), -2.0),
        (words!("这 那 它 他 她 我要 我在等").starts(text), -1.5),
        (text.starts_with("我会") && text.len() > 21, -2.5),
        (cues.has(Cue::Brief), -2.0),
        (cues.has(Cue::Plan), -1.5),
    ];
    Some(signs.iter().filter(|(applies, _)| *applies).map(|(_, odds)| odds).sum::<f32>() - 0.7)
}

//! Chinese tense cues.

use crate::dates::expr::Tense;
use crate::dates::tokens::Token;

/// The tense that `character` indicates, if any.
pub fn tense_cue(before: &Token, character: &Token, after: &Token) -> Option<Tense> {
    let (tense, holds) = match character.text {
        "了" => (Tense::Past, !before.is_among("为除不好极") && !after.is_among("解")),
        "过" => (Tense::Past, before.is_among("去来看吃见说到做听玩住")),
        "曾" | "刚" | "昨" => (Tense::Past, true),
        "已" => (Tense::Past, after.is_among("经")),
        "将" => (Tense::Future, !before.is_among("麻")),
        "要" => (Tense::Future, !before.is_among("重主只必摘")),
        "会" => (Tense::Future, before.is_among("我你他她们就也还将不都能")),
        "打" => (Tense::Future, after.is_among("算")),
        "计" => (Tense::Future, after.is_among("划") || before.is_among("预")),
        "准" => (Tense::Future, after.is_among("备")),
        _ => return None,
    };
    holds.then_some(tense)
}

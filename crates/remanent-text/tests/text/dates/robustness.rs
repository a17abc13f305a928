//! Any text, on any day, gives well-formed mentions.

use jiff::civil::{Date, date};
use remanent_text::{DateMention, dates, query_dates};

use super::SAID;

#[test]
fn any_text_gives_ordered_spans_and_periods() {
    let pieces: Vec<&str> = "the last next this of in from to between and before after ago within \
        end early rest first 31st half a few business day days week weekend month quarter year \
        same hours working Eid Hanukkah Diwali nextweek mid 小时 起 \
        decades centuries May feb Friday sat Easter summer today q1 0 1 12 29 53 99 2024 9999 \
        20240229 2147483647 99999999999999999999 １２ - / . , ' s 年 月 日 号 周 天 个 半 多 几 前 后 \
        上 下 第 到 的 十 九 千 零 世纪 年代 工作日 农历 腊月 初 除夕 冬至 民国 最后 每 İ ß 🎉 \u{301} \0"
        .split(' ')
        .collect();
    let days = [Date::MIN, date(0, 1, 1), date(1929, 1, 1), SAID, date(2100, 12, 31), Date::MAX];
    let mut random = fastrand::Rng::with_seed(7);
    let mut mentions = 0;
    for _ in 0..5_000 {
        let mut text = String::new();
        for _ in 0..random.usize(1..14) {
            text += pieces[random.usize(..pieces.len())];
            match random.u8(..20) {
                0 => text.push(random.char(..)),
                1..14 => text.push(' '),
                _ => {}
            }
        }
        let said = days[random.usize(..days.len())];
        for found in [dates(&text, said), query_dates(&text, said)] {
            let mut end = 0;
            for DateMention { span, from, to } in found {
                assert!(end <= span.start && from <= to, "{text:?} on {said}");
                assert!(text.get(span.clone()).is_some_and(|words| !words.is_empty()), "{text:?}");
                end = span.end;
                mentions += 1;
            }
        }
    }
    assert!(mentions > 1_000, "only {mentions} mentions: the pieces no longer reach the grammar");
}

#[test]
fn deep_nesting_terminates() {
    let text = "the end of a day before ".repeat(500) + "tomorrow";
    assert_eq!(dates(&text, SAID).last().map(|mention| mention.span.end), Some(text.len()));
}

#[test]
fn a_long_run_of_numbers_and_marks_holds_no_date_and_hides_none() {
    for unit in ["1 - ", "1-", "7, ", "3 ~ ", "- ", "2 | ", "4.5 ", "1年", "1st - "] {
        let text = unit.repeat(5_000) + "\nsee you tomorrow";
        let found: Vec<_> = dates(&text, SAID).into_iter().map(|it| &text[it.span]).collect();
        assert_eq!(found, ["tomorrow"], "{unit}");
    }
}

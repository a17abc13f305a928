//! Schools, years and subjects of study.

use crate::Topic;
use crate::chinese::lexicon::things::SCHOOLS;
use crate::chinese::numbers::uncounted;
use crate::chinese::sheet::{SURE, Sheet};
use crate::chinese::terms::plain;
use crate::chinese::words::{Words, words};

/// Each group is a stage, and then its years and the people in it.
static STAGES: Words = Words::new(
    "托班 托儿所|幼儿园 小班 中班 大班|小学 小学生 一年级 二年级 三年级 四年级 五年级 六年级|初中 初中生 初一 初二 初三 七年级 八年级 九年级|\
     高中 高中生 高一 高二 高三|大学 大学生 本科 本科生 专科 大专 大一 大二 大三 大四|研 研究生 硕士 硕士生 硕士研究生 研一 研二 研三|\
     博 博士 博士生 博一 博二 博三 博四",
);

pub fn school(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    graduation(predicate, sheet)
        .or_else(|| subject(predicate, sheet))
        .or_else(|| attendance(predicate, sheet))
        .and_then(|()| sheet.file(Topic::Education, SURE))
}

fn graduation(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let verb = words!("毕业 毕了业 退学 辍学 休学").find(predicate)?;
    if words!("论文 典礼 设计 后 生 答辩 旅行 以后 之后").starts(verb.after) {
        return None;
    }
    let school =
        words!("于 自").after(verb.after).unwrap_or(words!("是 从").trim_start(verb.before));
    sheet.add("毕业", plain(school));
    if sheet.marks.is_done || sheet.marks.is_changed {
        // Having left one school says nothing of the next.
        let named = STAGES.whole(school).map(|stage| plain(stage.group));
        sheet.change().end("学段", named.clone().unwrap_or_default());
        if named.is_none() {
            sheet.end("学校", plain(school));
            sheet.end("学生", Vec::new());
        }
    }
    Some(())
}

fn subject(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let changed = words!("转专业到 转专业去 转专业学 转专业去学").after(predicate);
    let named =
        words!("学的是 主修 是学 读的是").after(predicate).filter(|major| !STAGES.has(major));
    let verb = words!("学 读 是 在读|转到 转去 转 换到 换成 改学").first(predicate);
    let spelt = verb.and_then(|verb| words!("专业 专业的 系 系的").before(verb.after));
    let major = changed.or(spelt).or(named)?.trim_start_matches('了');
    sheet.marks.is_changed |= changed.is_some() || verb.is_some_and(|verb| verb.group == "转到");
    if major.is_empty() {
        sheet.end("专业", Vec::new());
        sheet.awaited = Some("专业".into());
    } else {
        sheet.set("专业", plain(words!("专业 的").trim_end(major)));
    }
    Some(())
}

fn attendance(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let verb = words!("在 就读于 就读 是|上 读 念 在读 在上 在念 上的是 读的是|考上 考进 考入 考到 转学到 转学去 转到 转去 升 升入 升上 进 去 被").first(predicate);
    let rest = uncounted(verb.map_or(predicate, |verb| verb.after).trim_start_matches('了'));
    let studies =
        words!("读书 上学 念书 就读 留学 录取 学习 读 念 上 学 攻读").all(rest).find(|found| {
            SCHOOLS.ends(found.before)
                || !found.before.is_empty()
                    && (found.word.len() > 3 && found.word != "学习" || STAGES.has(found.after))
        });
    let pupil = words!("学生 的学生 在读 新生 的").before(rest);
    let named = pupil.filter(|_| !STAGES.ends(rest)).unwrap_or(rest);
    let (school, course) = match (studies, STAGES.last(named)) {
        (Some(found), _) if !found.after.starts_with(['班', '会']) => (found.before, found.after),
        (None, Some(stage)) if stage.before.is_empty() || STAGES.has(stage.before) => {
            ("", stage.word)
        }
        (None, Some(stage))
            if verb.is_some()
                && stage.word.len() > 3
                && !SCHOOLS.has(stage.word)
                && !stage.before.contains('考') =>
        {
            (stage.before.trim_end_matches('的'), stage.word)
        }
        (None, _) if rest.ends_with("学生") || SCHOOLS.ends(named) => (named, ""),
        _ => return None,
    };
    let is_visit = verb.is_none_or(|verb| words!("去 被 进").has(verb.word))
        && studies.is_none()
        && !school.is_empty();
    if is_visit || school.contains("图书馆") || verb.is_none() && studies.is_some() {
        return None;
    }
    sheet.marks.is_changed |= verb.is_some_and(|verb| verb.group == "考上") || sheet.marks.is_done;
    if SCHOOLS.ends(school) || studies.is_some() {
        sheet.set("学校", plain(school));
    } else if !school.is_empty() {
        sheet.add("学生", plain(school));
    }
    match STAGES.last(course) {
        Some(stage) => {
            let year = if stage.word.ends_with(['生', '士', '科']) { "" } else { stage.word };
            sheet.set("学段", [plain(stage.group), plain(year)].concat());
        }
        None if !course.is_empty() => sheet.set("专业", plain(course.trim_end_matches("专业"))),
        None if school.is_empty() => sheet.add("学生", Vec::new()),
        None => {}
    }
    Some(())
}

//! Any other verb: habits, studies, plans and events.

use super::abilities::{refusal, skill};
use super::tastes::object;
use super::tools;
use crate::Topic;
use crate::chinese::lexicon::places::has_place;
use crate::chinese::lexicon::things::{AILMENTS, EVENTS};
use crate::chinese::marks::{Marks, Time};
use crate::chinese::mood::is_passing;
use crate::chinese::numbers::{amount, date, without_duration};
use crate::chinese::script::length;
use crate::chinese::sheet::{DOUBTFUL, LIKELY, SURE, Sheet};
use crate::chinese::terms::{marker, noun, phrase, plain};
use crate::chinese::topic::of_taste;
use crate::chinese::words::{Words, words};
use crate::claim::{Attribute, Status};

/// One attribute for doing and for liking, so that "我不喝咖啡了" retires either.
pub const DOES: &str = "做";

/// Verbs and nouns of things that go on for months.
pub static PURSUITS: Words = Words::new(
    "学 学习 自学 练 练习 研究 备考 准备 考研 考公 减肥 健身 创业 负责 管理 带 开发 写 维护 运营 经营 参与 装修 攒钱 存钱 还房贷 炒股 投资 \
     信 信仰 支持 订阅 服用 戴 收藏 收集 追 抽烟 吸烟 喝酒 吃 喝 打 踢 弹 玩 跑步 游泳 骑 远程 租房",
);

static MILESTONES: Words = Words::new(
    "考上 考过 通过 获得 拿到 拿了 得了奖 获奖 完成 创办 创立 成立 出版 发表 报名 报了 加入 入选 当选 签了 跑完 手术 住院 骨折 受伤 出生 \
     学会 开始 创业 留学 当兵 移民 出国 回国 买房 办了 订了 升",
);

/// Whether a predicate has the 过 of "住过" or "去过".
pub fn is_experience(predicate: &str) -> bool {
    words!("住过 去过 做过 当过 干过 待过 呆过 工作过 生活过 学过 养过 上过 读过 用过 开过 实习过 有过 结过 离过").is_in(predicate)
}

pub fn routine(sheet: &Sheet) -> bool {
    sheet.marks.is_habit && sheet.marks.time != Time::Brief
}

pub fn activity(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let predicate = without_duration(predicate.trim_end_matches('的'));
    if predicate.is_empty() {
        return None;
    }
    skill(predicate, sheet)
        .or_else(|| refusal(predicate, sheet))
        .or_else(|| commute(predicate, sheet))
        .or_else(|| doing(predicate, sheet))
}

fn commute(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let trip = words!("上班 上下班 通勤 去公司 去上班|上学 去学校 去上学");
    let found = trip
        .last(predicate)
        .map(|f| (f.group, f.before))
        .or(trip.first(predicate).map(|f| (f.group, f.after)))?;
    let means =
        words!("改 改成 改为 是 靠 都 坐 乘 搭 乘坐 了").trim_start(Marks::default().read(found.1));
    words!("地铁 公交 车 走路 步行 骑 高铁 捷运").is_in(means).then_some(())?;
    sheet.marks.is_changed |= predicate.contains('改');
    sheet.set(found.0, plain(means));
    sheet.add(DOES, phrase(&format!("{means}{}", found.0)));
    sheet.depend_on(means);
    sheet.marks.when.clear();
    sheet.file(Topic::Work, SURE - 1.0)
}

fn doing(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let switch = words!("改 改成 改为 换成 改去 转而")
        .after(predicate)
        .filter(|_| sheet.marks.is_done || sheet.marks.time == Time::Now);
    let deed =
        switch.map_or(predicate, |deed| sheet.change().marks.read(deed.trim_start_matches('了')));
    let ongoing = words!("在 正在").after(deed);
    let deed = ongoing.map_or(deed, |deed| sheet.marks.read(deed));
    let deed = deed.strip_prefix('去').filter(|_| routine(sheet)).unwrap_or(deed);
    let deed = if deed.is_empty() { predicate } else { deed };
    let is_routine = routine(sheet);
    let is_event = sheet.marks.is_done
        && ongoing.is_none()
        && !is_routine
        && switch.is_none()
        && (deed.contains('了') || !sheet.is_change());
    let when = sheet.marks.when.clone();
    let mut value = [phrase(if is_event { deed } else { object(deed) }), plain(&when)].concat();
    sheet.object = deed.to_owned();
    let aside = deed
        .split_once('不')
        .filter(|(doing, not)| length(doing) > 1 && length(not) > 1 && PURSUITS.starts(doing));
    if let Some((doing, not)) = aside {
        // "喝咖啡不加糖" denies only the two together.
        let doing = tools::without_adverbs(doing.trim_end_matches('从'));
        sheet.deny(DOES, [plain(object(doing)), noun(not)].concat());
    } else if is_event
        && sheet.status() == Status::Holds
        && predicate == without_duration(predicate)
        && !PURSUITS.starts(deed)
        || is_event && sheet.marks.time == Time::Brief
    {
        sheet.claim(Attribute::many(DOES), DOES, value, Status::Past);
    } else if sheet.status() == Status::Planned {
        sheet.add(DOES, plain(deed));
    } else {
        let verb = deed.chars().next().map(|verb| marker(verb.encode_utf8(&mut [0; 4])));
        if switch.is_some() {
            sheet.end(DOES, verb.into_iter().collect());
        }
        if !when.is_empty() {
            value.push(marker("定时"));
        }
        sheet.add(DOES, value.clone());
        sheet.presume(DOES, [value, phrase(deed), verb.into_iter().collect()].concat());
        measured(deed, &when, sheet);
    }
    let odds =
        weigh(deed, ongoing.is_some(), is_event, sheet) + if switch.is_some() { 2.5 } else { 0.0 };
    let topic = if is_event {
        Topic::Events
    } else if AILMENTS.is_in(deed) {
        Topic::Health
    } else {
        of_taste(deed)
    };
    sheet.file(topic, odds)
}

/// "每天跑五公里" and "七点起床" have one amount at a time.
fn measured(deed: &str, when: &str, sheet: &mut Sheet) {
    let when = when.replacen("一周", "每周", 1).replacen("一天", "每天", 1).replacen(
        "一个月",
        "每个月",
        1,
    );
    let whole = format!("{when}{deed}");
    if let Some((before, count, after)) =
        amount(&whole).filter(|_| routine(sheet) || whole.contains('点'))
    {
        let is_hour = count.contains('点') && words!("起 睡 上班 下班 出门").starts(after);
        let period = if is_hour {
            words!("每天 天天 早上 晚上 每晚").trim_start(before)
        } else {
            before
        };

        let mut frame = [plain(period), plain(words!("钟 左右 就 才").trim_start(after))].concat();
        frame.retain(|term| !plain("左右").contains(term));
        let frame = frame.into_iter().collect::<crate::claim::Terms>().digest();
        sheet.set(&format!("量{}", frame.0), plain(count));
    }
    if sheet.is_change() && routine(sheet) && !when.is_empty() && !sheet.marks.is_added {
        let bare = date(deed)
            .map_or(deed, |(before, _, after)| if after.is_empty() { before } else { after });
        let bare = amount(bare)
            .map_or(bare, |(before, _, after)| if after.is_empty() { before } else { after });
        if length(bare) > 1 {
            sheet.end("定时", plain(object(bare)));
        }
    }
}

fn weigh(deed: &str, is_ongoing: bool, is_event: bool, sheet: &Sheet) -> f32 {
    let marks = &sheet.marks;
    let is_dated = !marks.when.is_empty() && marks.time != Time::Brief;
    let is_occasion = EVENTS.ends(deed)
        || has_place(deed)
        || words!("参加 面试 考 出差 旅游 旅行 看牙 手术").is_in(deed) && length(deed) > 2;
    if is_passing(deed) && !(is_dated && is_occasion)
        || length(deed) < 2 && !marks.when.contains('点')
    {
        return DOUBTFUL - 3.0;
    }
    let is_making = deed.starts_with('做') && (is_ongoing || marks.is_changed);
    let is_pursuit = (PURSUITS.starts(deed) || is_making)
        && length(deed) > 1
        && !words!("的 得 着 起来").is_in(deed.get(3..9).unwrap_or(""));
    let is_snack = words!("吃 喝 玩 打 做 写 带 追 准备").starts(deed)
        && is_ongoing
        && marks.time != Time::Now
        && length(deed) < 5
        && !AILMENTS.is_in(deed);
    let is_lasting = match marks.time {
        Time::Future => {
            is_occasion
                || is_dated && !marks.when.starts_with("明天")
                || is_pursuit && !marks.is_wish
                || MILESTONES.is_in(deed)
        }
        _ if MILESTONES.starts(deed) || AILMENTS.is_in(deed) => true,
        Time::Brief => false,
        _ if is_event && !is_pursuit => is_occasion || !sheet.subject.is_speaker() && is_dated,
        Time::Recent => marks.is_changed && is_pursuit,
        _ => {
            routine(sheet)
                || marks.time == Time::Now && sheet.is_change() && !is_event
                || marks.when.contains('点')
                || is_pursuit
                    && !is_snack
                    && (!is_event || marks.is_changed || deed.contains(['年', '月']))
                || !sheet.subject.is_speaker() && !is_event
        }
    };
    match is_lasting {
        true if routine(sheet) && is_dated || is_ongoing && is_pursuit || marks.is_changed => {
            LIKELY
        }
        true if marks.time == Time::Future && is_dated => LIKELY,
        true => LIKELY - 0.6,
        false => DOUBTFUL,
    }
}

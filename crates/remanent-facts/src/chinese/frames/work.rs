//! Employers and occupations.

use crate::Topic;
use crate::chinese::lexicon::people::{RELATIONS, is_job};
use crate::chinese::lexicon::places::{is_place, split_place};
use crate::chinese::lexicon::things::{ORGANISATIONS, PRODUCTS, SCHOOLS};
use crate::chinese::marks::Time;
use crate::chinese::numbers::{uncounted, without_duration};
use crate::chinese::script::length;
use crate::chinese::sheet::{SURE, Sheet};
use crate::chinese::terms::{marker, noun, plain};
use crate::chinese::words::words;

pub fn work(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let predicate = without_duration(predicate);
    let predicate =
        match words!("从").after(predicate).and_then(|p| words!("跳 调 转 换 去 升").find(p))
        {
            Some(verb) => &predicate[predicate.len() - verb.after.len() - verb.word.len()..],
            None => predicate,
        };
    let switched = words!("改成 改为 改 转为")
        .after(predicate)
        .filter(|rest| words!("在 远程 居家").starts(rest));
    sheet.marks.is_changed |= switched.is_some();
    let predicate = switched.unwrap_or(predicate);
    if words!("远程办公 远程工作 居家办公 远程上班").has(predicate) {
        employ("家", sheet);
        return sheet.file(Topic::Work, SURE);
    }
    if let Some(subject) = words!("改教 转教").after(predicate) {
        sheet.change().end("职业", plain("老"));
        sheet.end("教", Vec::new());
        sheet.add("教", plain(subject));
        return sheet.file(Topic::Work, SURE);
    }
    at_employer(predicate, sheet).or_else(|| as_occupation(predicate, sheet))
}

fn at_employer(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let verb = words!(
        "在 是在 给|就职于 任职于 供职于 受雇于 工作于|入职 跳槽到 跳槽去 跳到 跳去 换工作到 换工作去|调到 调去 调往 被调到 调回|\
         加入 进 进入 去 到 来 换到 转到 转去 回 换"
    )
    .first(predicate)?;
    let rest = verb.after.trim_start_matches(['了', '过']);
    let does = words!(
        "工作 上班 任职 就职 打工 办公 入职 上的班|教书 任教 教|实习 兼职|做 当 担任 干 搞 任 从事 负责 写代码"
    );
    let doing = does.all(rest).find(|found| {
        !found.before.is_empty() && !words!("室 育 会 堂 务 地 中 上 时").starts(found.after)
    });
    let (place, job) = doing.map_or((rest, ""), |found| (found.before, found.after));
    let job =
        uncounted(without_duration(job.trim_start_matches(['了', '过'])).trim_end_matches('的'));
    let is_organisation = ORGANISATIONS.ends(place.trim_end_matches(['里', ' ']));
    if verb.word == "给" && !rest.ends_with("打工")
        || verb.word.starts_with(['换', '转']) && doing.is_none() && PRODUCTS.is_in(place)
    {
        return None;
    }
    let is_joined = verb.word == "加入"
        && length(place) <= 4
        && !words!("队 社 会 群 团 部 班 党 组 营 们 圈 派 列 单 车").ends(place);
    let is_work = match (verb.group, doing.map(|found| found.group)) {
        ("就职于" | "入职" | "调到", _) | (_, Some("工作" | "实习")) => true,
        (_, Some("教书")) => is_organisation || job.is_empty(),
        (_, Some(_)) => {
            is_job(job)
                || is_organisation
                    && !sheet.marks.is_done
                    && !words!("手术 检查 体检 作业").is_in(job)
        }
        ("加入", None) if is_joined => true,
        ("加入", None) => {
            sheet.marks.is_done && is_employer(place) && !words!("去 到 来 回").has(verb.word)
        }
        _ => is_employer(place) && sheet.marks.time != Time::Brief,
    };
    if !is_work
        || place.is_empty()
        || length(place) > 20
        || words!("找 努力 认真 准备 忙 这 那 当前 一份").is_in(place)
        || place.ends_with(['上', '中']) && !SCHOOLS.ends(place)
    {
        return None;
    }
    sheet.marks.is_changed |= !matches!(verb.group, "在" | "就职于")
        && (sheet.marks.is_done || is_joined || verb.group != "加入");
    if words!("兼职 志愿 义工").is_in(predicate)
        || words!("为 给 帮 跟 和").starts(place)
        || sheet.marks.when.contains("周") && sheet.marks.is_habit
    {
        (sheet.marks.is_added, sheet.marks.is_changed) = (true, false);
    }
    employ(place, sheet);
    match doing.map(|found| found.group) {
        Some("做") if !job.is_empty() => occupy(job, sheet),
        Some(_) if is_job(job) => occupy(words!("当 做").trim_start(job), sheet),
        Some("教书") if !job.is_empty() => sheet.add("教", plain(job)),
        _ => {}
    }
    sheet.file(Topic::Work, SURE)
}

/// Whether being at `place` means working there, as it does not at a bank or a hospital.
fn is_employer(place: &str) -> bool {
    ORGANISATIONS.ends(place)
        && length(place) > 2 - usize::from(!place.ends_with("公司"))
        && !words!("银行 医院 学校 学 园 店 局 所 院 社 中心 超市 餐厅 馆").ends(place)
        || place.starts_with("一家")
            && ORGANISATIONS.ends(place)
            && !words!("店 餐厅 馆").ends(place)
}

fn as_occupation(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let verb = words!(
        "是|做 当 干 搞 担任|是做 是当 是干 是搞 从事 做的是 干的是 从事的是|\
         转行做 转行当 转行去做 转行去当 转行成 转行到 改行做 改行当 转岗做 转岗到 转做 改做 转型做 升为 升任 升职为 升职成 升职做 \
         晋升为 晋升成 被提拔为 被提拔成|成为 成 当上 转 升 升到 升成 考上 转成 去做 去当"
    )
    .first(predicate)?;
    let job = uncounted(verb.after.trim_start_matches(['了', '过'])).trim_end_matches('的');
    let job = words!("工作 行业 这行 方面 相关 的").trim_end(job);
    let is_open = verb.group == "转行做"
        || verb.group == "是做"
        || verb.group == "做" && predicate.ends_with("工作");
    if job.is_empty() || !is_open && !is_job(job) || job.contains("志愿") {
        return None;
    }
    sheet.marks.is_changed |= matches!(verb.group, "转行做" | "成为");
    if verb.word.contains('行') {
        sheet.end_all(&["单位", "单位类型"]);
    }
    sheet.marks.is_added |= words!("兼职 业余").is_in(job);
    let mut at = job.split_once('的');
    if let Some((place, _)) =
        at.filter(|(place, _)| !ORGANISATIONS.ends(place) && !place.is_ascii())
    {
        // 海尔 in "海尔的工程师" may be an employer, and 优秀 or 孩子 is not.
        let is_named = verb.after.starts_with(place)
            && length(place) <= 4
            && !RELATIONS.ends(place)
            && !words!("我 里 写 做").is_in(place);
        sheet.is_guess = !is_named || sheet.marks.time != Time::Now;
        sheet.add("身份", plain(job));
        at = at.filter(|_| is_named);
    }
    if let Some((place, _)) = at {
        employ(place, sheet);
    }
    occupy(at.map_or(job, |(_, job)| uncounted(job)), sheet);
    sheet.file(Topic::Work, SURE)
}

pub fn employ(place: &str, sheet: &mut Sheet) {
    let place = if place == "国" { "国内" } else { place.trim().trim_end_matches('里') };
    let (city, name) = if is_place(place) { (place, "") } else { split_place(place) };
    let is_named_after_city = length(name) <= 2 && !place.contains('的') && !name.is_empty();
    let name = if is_named_after_city { place } else { uncounted(name) };
    if !city.is_empty() && !is_named_after_city {
        sheet.set("工作地", plain(city));
    }
    let kinds = words!(
        "互联网 科技 大厂 互联网大厂 外企 国企 央企 私企 民企 创业 初创 小 大 上市 事业单位 体制内 软件 it 外资"
    );
    let short = words!("公司 有限公司 集团 分公司 分部 总部 办公室").trim_end(name);
    let (attribute, other) = match short {
        "" if city.is_empty() => return sheet.set("办公方式", plain("办公室")),
        "" => return,
        _ if words!("家 家里 远程 家远程").has(short) => {
            if sheet.is_change() {
                sheet.end_all(&["工作地"]);
            }
            return sheet.set("办公方式", plain("远程"));
        }
        _ if words!("部 部门 组 团队 科 岗").ends(short) => {
            return sheet.set("部门", plain(short));
        }
        _ if kinds.has(short) => ("单位类型", "单位"),
        _ => ("单位", "单位类型"),
    };
    sheet.set(attribute, plain(short));
    if sheet.is_change() {
        sheet.end_all(&[other, "待业"]);
    }
}

pub fn occupy(job: &str, sheet: &mut Sheet) {
    if words!("员工 职员 职工").has(job) {
        return;
    }
    sheet.depend_on(job);
    // A rank is held as well as a trade.
    let is_rank = words!("主任 组长 队长 主管 经理 老板 负责人 合伙人 创始人").has(job)
        || words!("长 主任").ends(job);
    if is_rank && !sheet.is_change() {
        return sheet.add("职业", plain(job));
    }
    // 语文老师 and 小学老师 may be one job, unless it is said to have changed.
    let name = words!("师 员").before(job).filter(|name| length(name) > 1).unwrap_or(job);
    let trade = words!(
        "工程师 程序员 开发 开发者 码农 前端 后端 架构师|老师 教师 教授 讲师|医生 大夫 医师"
    )
    .last(job);
    let head = &name[name.char_indices().rev().nth(1).map_or(0, |(at, _)| at)..];
    sheet.set("职业", plain(trade.map_or(head, |trade| trade.group)));
    if sheet.marks.is_added && !sheet.is_change() {
        sheet.add("职业", plain(name));
    } else {
        sheet.add("本职", [noun(name), vec![marker("职业")]].concat());
        if !sheet.is_guess && (sheet.is_change() || sheet.marks.time == Time::Now) {
            sheet.end_all(&["本职"]);
        }
    }
    if sheet.is_change() {
        sheet.end_all(&["待业"]);
    }
    if words!("自由职业 全职妈妈 全职爸爸 主妇").is_in(job)
        && (sheet.is_change() || sheet.marks.time == Time::Now)
    {
        sheet.end_all(&["单位", "单位类型"]);
    }
}

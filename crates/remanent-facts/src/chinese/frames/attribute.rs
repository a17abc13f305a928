//! "My X is V", for any X.

use super::tools::without_adverbs;
use super::{bonds, home, identity, schedule, tastes, tools, work};
use crate::chinese::lexicon::people::{PETS, RELATIONS, SOLE, is_job, is_name};
use crate::chinese::lexicon::things::{EVENTS, PRODUCTS};
use crate::chinese::marks::Time;
use crate::chinese::mood::{is_anaphoric, is_passing};
use crate::chinese::numbers::{after_date, amount, number, uncounted};
use crate::chinese::script::length;
use crate::chinese::sheet::{DOUBTFUL, LIKELY, SURE, Sheet};
use crate::chinese::subject::Subject;
use crate::chinese::terms::{marker, noun, plain};
use crate::chinese::topic::of_attribute;
use crate::chinese::words::{Words, words};

static ATTRIBUTES: Words = Words::new(
    "名字 姓名 全名 真名|昵称 小名 外号 网名|英文名 英文名字|年龄 年纪|生日 过生日 出生日期|身高|体重|血型|星座|属相 生肖|性别|国籍|学历|母语|\
     电话 电话号码 电话号 手机号 手机号码 号码 号 联系电话 联系方式|邮箱 邮箱地址 电子邮箱 电子邮件 邮件地址 email|微信 微信号|qq qq号|\
     住址 地址 家庭住址 家庭地址 住处 居住地 住的地方 住的城市 家 家的地址 家地址 现居地 所在城市|收货地址 快递地址|老家 家乡 故乡 籍贯|\
     职业 工作|职位 岗位 职务 职称|单位 公司 工作单位 东家 雇主|工作地 工作地点 上班的地方 上班地点 工作的地方|部门|学校|专业|\
     工资 月薪 薪水 薪资 收入 月收入 月工资|年薪|房租 租金|房贷 月供|预算|爱好 兴趣 兴趣爱好 业余爱好|车牌 车牌号|鞋码 尺码|时区|\
     密码|工号|学号|座驾|mbti|血压|纪念日 结婚纪念日|目标|梦想",
);

pub fn assignment(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    announcement(predicate, sheet)
        .or_else(|| inverse(predicate, sheet))
        .or_else(|| statement(predicate, sheet))
}

/// "爬山是我的爱好".
fn inverse(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let link = words!("是我的 是我 就是我的 是我最大的 是我现在的").find(predicate)?;
    let key = ATTRIBUTES.whole(link.after.trim_start_matches('新'))?;
    let value = without_adverbs(link.before);
    sheet.is_about_thing = true;
    (!value.is_empty() && !is_anaphoric(value)).then(|| assign(key.group, value, sheet))?
}

/// "我换邮箱了", "邮箱换了", "涨工资了".
fn announcement(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let verb = words!("换 改 涨 变 更换 更新");
    let named = verb
        .after(predicate)
        .filter(|rest| !rest.starts_with(['成', '为', '到']))
        .or(verb.before(predicate).map(without_adverbs));
    let named = named.filter(|_| sheet.marks.is_done)?;
    let named = words!("新 的 把").trim_start(uncounted(named.trim_start_matches('了')));
    let key = match RELATIONS.whole(named) {
        Some(relation) => {
            sheet.subject.relation.map_or(String::new(), |whose| format!("{whose}的"))
                + relation.group
        }
        None if named.is_empty() => sheet.subject.relation?.to_owned(),
        None => key(named),
    };
    let is_known = ATTRIBUTES.has(&key) || SOLE.ends(&key) || PRODUCTS.has(&key);
    if !is_known
        && (!(2..=6).contains(&length(named))
            || !predicate.contains('换') && !predicate.ends_with('改'))
    {
        return None;
    }
    let owner = if named.is_empty() || RELATIONS.has(named) {
        Default::default()
    } else {
        sheet.owner.clone()
    };
    sheet.change().about(owner, |sheet| {
        sheet.end(if key == "职业" { "单位" } else { &key }, Vec::new());
        sheet.add("换", noun(&key));
    });
    sheet.file(of_attribute(&key), if is_known { SURE } else { DOUBTFUL });
    sheet.awaited = Some(key);
    Some(())
}

/// The value that follows an announcement: "现在在字节", "新的是…".
pub fn awaited(key: &str, predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let link = words!("是 在 叫 跟 跟着 用 用的是 换成 改成 改到 改为 到 去 新的是 新的叫 新家在 新公司是 新东家是 新单位是 定在 涨到 学 做").after(predicate);
    let value = link.unwrap_or(predicate).trim_start_matches('了');
    let is_bare_value = value.starts_with(|c: char| c.is_ascii_alphanumeric())
        || number(value).is_some()
        || PRODUCTS.starts(value);
    let is_timed = key.ends_with("的时间");
    let has_verb = words!("上班 工作 做 当 教 住 家 休息 找 读 旅 学").is_in(value)
        && !value.starts_with("一家");
    let is_value = match key {
        _ if is_timed => after_date(value).is_some(),
        "单位" | "住址" => {
            link.is_some()
                && !has_verb
                && !is_job(value)
                && !predicate.starts_with(['学', '做', '用', '跟'])
        }
        _ => {
            link.is_some() && !predicate.starts_with(['去', '在'])
                || is_bare_value
                || is_name(value)
        }
    };
    if value.is_empty() || !is_value || is_passing(value) {
        return None;
    }
    sheet.leans_back = true;
    sheet.marks.time = Time::Unmarked;
    assign(key, value, sheet.change())?;
    sheet.odds = SURE;
    Some(())
}

fn statement(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let links = words!(
        "是 就是 为 叫 叫做 ： :|在 是在 位于 放在 停在|改成 改为 换成 变成 更新为 调整为 涨到 降到 增加到 提高到 减到 升到 加到 调到 砍到 \
         减少到 调整到 提到 扩到 扩大到 增至 增长到 缩减到 降至 涨至 掉到 变为 变成了 升级到 升级为|有 只有 共有|搬到 换到 挪到 改到 改在 搬去 迁到"
    );
    let is_link = |before: &str, word: &str| {
        !before.is_empty()
            && !words!("华 其 别 现 正 实 存 因 认 以 作 成 但 可 总 还 真 于 要 不 而 老 行")
                .ends(before)
            || word.len() > 3 && !before.is_empty()
            || before.ends_with(['还', '行']) && word == "是"
    };
    let bare = predicate.trim_start_matches(['的', '新']);
    let known = ATTRIBUTES.first(bare).filter(|key| {
        amount(words!("有 大概 每月 每个月 一个月").trim_start(key.after))
            .is_some_and(|(before, ..)| before.is_empty())
            || key.after.trim_start().starts_with(|c: char| c.is_ascii_alphanumeric())
            || after_date(key.after).is_some_and(str::is_empty)
            || matches!(key.group, "老家" | "学历")
                && !links.is_in(key.after)
                && !key.after.is_empty()
    });
    let (named, link, value) = match (
        known,
        links
            .all(predicate)
            .filter(|link| is_link(link.before, link.word))
            .min_by_key(|link| link.group == "有"),
    ) {
        (Some(key), _) => {
            (key.word, "是", words!("有 大概 每月 每个月 一个月").trim_start(key.after))
        }
        (None, Some(link)) => (link.before, link.group, link.after),
        (None, None) => return None,
    };
    // "团队有八个人" gives a size, and "团队有问题" nothing.
    if link == "有"
        && amount(value).is_none_or(|(before, _, after)| !before.is_empty() || length(after) > 2)
    {
        return None;
    }
    let is_owned = named.starts_with('的');
    let named = named.split('从').next().unwrap_or_default();
    let is_former = words!("以前 之前 原来 旧 老的 上一 曾经 第一").is_in(named);
    let is_new = words!("新 的新").starts(predicate) || link == "改成" || link == "搬到";
    let named =
        words!("的 把 新 现在的 目前的 家里的 家里 用的").trim_start(without_adverbs(named));
    // "不是A，是B" and "是B不是A" both give B.
    let value = words!("了 在 :")
        .trim_start(value.trim())
        .split("不是")
        .next()
        .unwrap_or_default()
        .trim_end_matches('而');
    if named.is_empty()
        || value.is_empty()
        || length(named) > 20
        || is_anaphoric(named) && !named.contains('的')
    {
        return None;
    }
    let mut key = key(named);
    let is_known = ATTRIBUTES.has(&key) || PRODUCTS.has(&key);
    let is_place = matches!(link, "在" | "搬到")
        && !words!("住址 老家 工作地 生日 收货地址").has(&key)
        && !key.ends_with("地点");
    let is_talk = is_passing(named)
        || words!("重要 关键 原因 重点 结果 意义 感觉 唯一 最 一切 生活 人生 答案 事实")
            .is_in(named);
    let has_verb =
        words!("了 很 不 会 能 要 喜欢 有 就 也 都 得").is_in(named) && !EVENTS.is_in(named);
    if !is_known && (is_talk || has_verb || words!("刚 手里").is_in(named))
        || is_anaphoric(value) && length(value) < 5
    {
        return None;
    }
    sheet.marks.is_changed |= is_new;
    if is_former {
        sheet.marks.time = Time::Past;
    }
    if is_place {
        if link == "搬到" {
            sheet.end(&key, Vec::new());
        }
        key = if key == "单位" || key == "职业" {
            "工作地".into()
        } else {
            format!("{}地点", key)
        };
    }
    sheet.is_about_thing = true;
    assign(&key, value, sheet)?;
    let is_exact = value.contains(|c: char| c.is_ascii_alphanumeric())
        || amount(value).is_some()
        || after_date(value).is_some();
    let is_detail = words!("地点 地址 主题 规模 内容 名字 名称 负责人 密码 预算 时间 编号 号")
        .ends(named)
        && length(named) > 3;
    sheet.odds = match () {
        () if is_known || is_new && is_exact => SURE,
        () if is_owned && !is_place
            || is_detail
            || is_exact && length(named) <= 10
            || is_new
            || is_owned && length(value) <= 8 =>
        {
            LIKELY
        }
        () => DOUBTFUL,
    };
    Some(())
}

/// One name for an attribute, however it is put.
fn key(named: &str) -> String {
    let product = PRODUCTS.whole(words!("开的 用的 使用的").after(named).unwrap_or(named)).filter(
        |product| {
            product.word == product.group
                || words!("笔记本 笔记本电脑 汽车 操作系统 ide 编程语言 单车 摩托")
                    .has(product.word)
        },
    );
    match ATTRIBUTES.whole(named).or(product) {
        Some(known) if known.group == "座驾" => "车".into(),
        Some(known) => known.group.into(),
        None => named.replace(['的', ' '], "").replace("地址", "地点").replace("位置", "地点"),
    }
}

fn assign(key: &str, value: &str, sheet: &mut Sheet) -> Option<()> {
    let colour = value.trim_end_matches('的').ends_with('色') && !key.contains('色');
    match key {
        _ if colour => sheet.set(&format!("{key}颜色"), plain(value)),
        "住址" => return home::live(value, sheet),
        "老家" => return identity::come_from(value, sheet),
        "爱好" => return tastes::like(value, false, sheet),
        "年龄" => return identity::age(&format!("{}岁", value.trim_end_matches('岁')), sheet),
        "单位" => work::employ(value, sheet),
        "职业" => {
            work::occupy(uncounted(words!("做 当").trim_start(value)).trim_end_matches('的'), sheet)
        }
        "职位" => {
            sheet.set(key, plain(value));
            sheet.add("职业", plain(value));
            if sheet.is_change() {
                sheet.end("职业", Vec::new());
            }
        }
        "血型" => sheet.set(key, plain(words!("型 血").trim_end(value))),
        _ if SOLE.has(key) || PETS.has(key) => {
            let relation = RELATIONS.whole(key).or(PETS.whole(key)).map(|found| found.group);
            let other = Subject { relation, name: Some(value.into()), ..Subject::default() };
            sheet.about(Default::default(), |sheet| bonds::bond(&other, "", sheet));
        }
        _ if key.ends_with("的时间") => {
            schedule::fix(key.trim_end_matches("的时间"), value, true, sheet)
        }
        _ if PRODUCTS.has(key) && (PRODUCTS.is_in(value) || !value.ends_with('的')) => {
            tools::own(key, value, sheet)
        }
        _ if key.ends_with("目标") => {
            // Goals add up until one is said to have changed.
            sheet.add("目标", plain(value));
            if sheet.is_change() {
                sheet.end("目标", Vec::new());
            }
        }
        _ if is_plural(key) && !sheet.is_change()
            || value.ends_with('的') && length(value) > 4
            || PRODUCTS.has(key) =>
        {
            sheet.add(key, plain(value))
        }
        _ if ATTRIBUTES.has(key) && key != "密码" || key.starts_with('最') => {
            sheet.set(key, plain(value))
        }
        _ => {
            // "密码改成…" also changes "wifi密码", which "密码是…" does not.
            let about: Vec<_> = noun(key).into_iter().map(|term| marker("项").and(term)).collect();
            let value = words!("款 牌 的").trim_end(value.strip_suffix(key).unwrap_or(value));
            sheet.set(key, [plain(value), about.clone(), vec![marker("设置")]].concat());
            if sheet.is_change() {
                sheet.end("设置", about);
            }
        }
    }
    sheet.file(of_attribute(key), SURE)
}

/// Whether someone has several of these at once.
fn is_plural(key: &str) -> bool {
    words!("特长 优点 缺点 弱点 习惯 愿望 任务 技能 强项 偶像 之一 原则 性格 内容 特点 项目 目标 梦想 昵称 副业").ends(key) || key.contains("一个")
}

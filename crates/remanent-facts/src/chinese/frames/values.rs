//! The names of attributes, and what giving each a value means.

use super::{bonds, home, identity, schedule, tastes, tools, work};
use crate::chinese::lexicon::people::{PETS, RELATIONS, SOLE};
use crate::chinese::lexicon::things::PRODUCTS;
use crate::chinese::numbers::uncounted;
use crate::chinese::script::length;
use crate::chinese::sheet::{SURE, Sheet};
use crate::chinese::subject::Subject;
use crate::chinese::terms::{marker, noun, plain};
use crate::chinese::topic::of_attribute;
use crate::chinese::words::{Words, words};

pub static ATTRIBUTES: Words = Words::new(
    "名字 姓名 全名 真名|昵称 小名 外号 网名|英文名 英文名字|年龄 年纪|生日 过生日 出生日期|身高|体重|血型|星座|属相 生肖|性别|国籍|学历|母语|\
     电话 电话号码 电话号 手机号 手机号码 号码 号 联系电话 联系方式|邮箱 邮箱地址 电子邮箱 电子邮件 邮件地址 email|座机 座机号 座机号码|微信 微信号|qq qq号|\
     住址 地址 家庭住址 家庭地址 住处 居住地 住的地方 租的房子 住的房子 新家 住的城市 家 家的地址 家地址 现居地 所在城市|收货地址 快递地址|老家 家乡 故乡 籍贯|\
     职业 工作|职位 岗位 职务 职称|单位 公司 工作单位 东家 雇主|工作地 工作地点 上班的地方 上班地点 工作的地方|部门|学校|专业|\
     工资 月薪 薪水 薪资 收入 月收入 月工资|年薪|房租 租金|房贷 月供|预算|爱好 兴趣 兴趣爱好 业余爱好|车牌 车牌号|鞋码 尺码|时区|\
     密码|工号|学号|座驾|mbti|血压|纪念日 结婚纪念日|目标|梦想",
);

/// One name for an attribute, however it is put.
pub fn key(named: &str) -> String {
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

pub fn assign(key: &str, value: &str, sheet: &mut Sheet) -> Option<()> {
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
        "身高" | "体重" => sheet.set(key, identity::size(value)),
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
            sheet.depend_on(value);
            sheet.set(key, [plain(value), about.clone(), vec![marker("设置")]].concat());
            if sheet.is_change() {
                sheet.end("设置", about);
                sheet.end(&format!("用{key}"), Vec::new());
            }
        }
    }
    sheet.file(of_attribute(key), SURE)
}

/// Whether someone has several of these at once.
fn is_plural(key: &str) -> bool {
    words!("特长 优点 缺点 弱点 习惯 愿望 任务 技能 强项 偶像 之一 原则 性格 内容 特点 项目 目标 梦想 昵称 副业").ends(key) || key.contains("一个")
}

//! What someone has, keeps, buys or lacks.

use super::activity::DOES;
use super::{bonds, tools};
use crate::Topic;
use crate::chinese::lexicon::people::{PETS, RELATIONS};
use crate::chinese::lexicon::places::is_place;
use crate::chinese::lexicon::things::PRODUCTS;
use crate::chinese::mood::is_passing;
use crate::chinese::numbers::{counted, without_duration};
use crate::chinese::script::length;
use crate::chinese::sheet::{DOUBTFUL, LIKELY, SURE, Sheet};
use crate::chinese::subject::Subject;
use crate::chinese::terms::{marker, noun, plain};
use crate::chinese::words::words;

pub const HAS: &str = "有";

pub fn having(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    if let Some(gained) = words!("考下来 考出来 到手 拿到 拿到手 考到手")
        .before(predicate)
        .filter(|gained| !gained.is_empty())
    {
        let gained = tools::without_adverbs(gained.trim_start_matches(['的', '把']));
        sheet.is_about_thing = true;
        return thing_owned(gained, "", "买", "", sheet.change());
    }
    let located =
        predicate.strip_prefix('在').and_then(|rest| words!("有 买了 开了 开").find(rest));
    let (place, predicate) = located.map_or(("", predicate), |verb| {
        (verb.before, &predicate['在'.len_utf8() + verb.before.len()..])
    });
    let verb = words!(
        "有 拥有 骑一辆 骑的是 家有 家里有|养 养着 家里养 在养 种了 经营 经营着 开了 开|只有 只剩 只剩下|\
         买 入手 新买 领养 收养 捡 生 添 交 找 谈 来 多 新养 拿到 考到 考下 考过|没有 没 不养 没养"
    )
    .first(predicate)?;
    if verb.word == "开" && !words!("店 厂 公司 馆 诊所 工作室 民宿").ends(predicate) {
        return None;
    }
    let is_gain = verb.group == "买";
    if is_gain && !sheet.marks.is_done
        || verb.word == "没" && !words!("车 房 孩子 驾照 宠物").starts(verb.after)
    {
        return None;
    }
    let object = without_duration(verb.after.trim_start_matches(['了', '过']));
    let (object, place) = object
        .split_once('在')
        .filter(|(thing, place)| !thing.is_empty() && is_place(place))
        .unwrap_or((object, place));
    let called = words!("叫 名叫 名字叫 叫做").find(object);
    let (object, name) = match called {
        Some(called) => match called.after.split_once('的') {
            Some((name, kind)) => (format!("{}{kind}", called.before), name),
            None => (called.before.to_owned(), called.after),
        },
        None => (object.to_owned(), ""),
    };
    let (count, thing) =
        counted(&object).map_or((None, object.as_str()), |(n, thing)| (Some(n), thing));
    let kin = RELATIONS.last(thing).or(PETS.last(thing));
    let is_social = words!("交 找 谈 来 生 添 多").has(verb.word);
    if thing.is_empty()
        || is_social && kin.is_none()
        || kin.is_none()
            && (is_passing(thing)
                || words!("点 些 时 空 一点 一些 事 过 成 可能 办法 兴趣").starts(thing))
    {
        return None;
    }
    sheet.marks.is_changed |= is_gain;
    sheet.object = thing.to_owned();
    if verb.group == "没有" {
        let kind = kin.map_or(thing, |kin| kin.group);
        sheet.deny(HAS, if kind == "宠物" { vec![marker(kind)] } else { noun(kind) });
        let is_concrete = kin.is_some() || length(thing) <= 3;
        return sheet.file(Topic::Possessions, if is_concrete { LIKELY - 0.6 } else { DOUBTFUL });
    }
    if name.is_empty() {
        tally(kin.map_or(thing, |kin| kin.group), count, verb.group, sheet);
    }
    let Some(kin) = kin else {
        return thing_owned(thing, &format!("{name}、{place}"), verb.group, verb.word, sheet);
    };
    let other = Subject {
        relation: Some(kin.group),
        name: (!name.is_empty()).then(|| name.into()),
        ..Subject::default()
    };
    let breed = if other.is_pet() && !kin.word.contains(kin.group) || kin.word == "橘猫" {
        kin.word
    } else {
        ""
    };
    bonds::bond(&other, &format!("{} {breed}", kin.before.trim_start_matches('新')), sheet);

    if verb.word == "生" {
        sheet.end("怀孕", Vec::new());
    }
    if kin.before == "新" && crate::chinese::lexicon::people::SOLE.has(kin.group) {
        sheet.end(kin.group, Vec::new());
    }
    if count.is_some_and(|count| count != 1.0) {
        sheet.introduced = None;
    }
    sheet.file(if other.is_pet() { Topic::Pets } else { Topic::People }, SURE)
}

/// "我有两只猫" gives their number, and "我养了一只猫" may be one of several.
fn tally(kind: &str, count: Option<f64>, verb: &str, sheet: &mut Sheet) {
    let attribute = format!("{kind}的数量");
    match count {
        _ if sheet.marks.is_added || verb == "买" => sheet.add("添", noun(kind)),
        Some(count) if count > 1.0 || verb == "只有" => {
            sheet.set(&attribute, plain(&count.to_string()));
            if count > 1.0 {
                sheet.end(&attribute, vec![marker("一")]);
            }
        }
        Some(1.0) => sheet.presume(&attribute, vec![marker("一")]),
        _ => {}
    }
}

fn thing_owned(thing: &str, name: &str, group: &str, verb: &str, sheet: &mut Sheet) -> Option<()> {
    let product = PRODUCTS.find(thing).filter(|product| thing.len() - product.before.len() < 24);
    let mut value = [noun(thing), noun(name)].concat();
    if let Some(product) = product {
        value.extend(noun(product.group));
        if words!("车 手机 电脑").has(product.group)
            && (group == "有" && product.group == "车" || thing.contains('新') || verb == "新买")
            && !sheet.marks.is_added
        {
            tools::own(product.group, thing, sheet);
            sheet.awaited = thing.ends_with(product.group).then(|| product.group.into());
        }
    }
    sheet.add(HAS, value);
    if thing.ends_with("驾照") && group == "买" {
        sheet.add("会", noun("开车"));
        sheet.end(DOES, plain("学车"));
        sheet.end(DOES, plain("驾照"));
    } else if thing.ends_with("offer") {
        sheet.end("待业", plain("找工作"));
    }
    let is_large = product.is_some()
        || words!("房 房子 公寓 厂 诊所 民宿 店 馆 公司 工作室 驾照 证 证书 学位 琴 吉他 习惯 经验 贷 offer")
            .ends(thing);
    let odds = match group {
        _ if is_large => SURE - 1.0,
        "养" if verb != "开了" => LIKELY,
        _ => DOUBTFUL,
    };
    sheet.file(if verb.contains('养') { Topic::Pets } else { Topic::Possessions }, odds)
}

//! Places, and how large they are.

use crate::chinese::words::{Words, words};

/// Each group is a province or a country, and then its cities.
static PLACES: Words = Words::new(
    "中国 国内 北京 上海 天津 重庆 香港 澳门|广东 广州 深圳 珠海 佛山 东莞 中山 惠州 汕头 湛江 江门 潮州|\
     浙江 杭州 宁波 温州 绍兴 嘉兴 金华 台州 湖州 义乌 舟山|江苏 南京 苏州 无锡 常州 南通 扬州 徐州 镇江 盐城 昆山 连云港|\
     山东 济南 青岛 烟台 威海 潍坊 淄博 临沂|四川 成都 绵阳 乐山 宜宾|湖北 武汉 宜昌 襄阳 荆州|湖南 长沙 株洲 岳阳 衡阳 湘潭|\
     福建 福州 厦门 泉州 漳州|河南 郑州 洛阳 开封 南阳|河北 石家庄 保定 唐山 秦皇岛 廊坊 邯郸|陕西 西安 咸阳 宝鸡|山西 太原 大同|\
     安徽 合肥 芜湖 黄山|江西 南昌 赣州 九江 景德镇|辽宁 沈阳 大连 鞍山|吉林 长春|黑龙江 哈尔滨 大庆|云南 昆明 大理 丽江|贵州 贵阳 遵义|\
     广西 南宁 桂林 柳州 北海|海南 海口 三亚|甘肃 兰州 敦煌|青海 西宁|宁夏 银川|新疆 乌鲁木齐|西藏 拉萨|内蒙古 呼和浩特 包头|\
     台湾 台北 新北 台中 台南 高雄 新竹 桃园 花莲|日本 东京 大阪 京都 横滨 名古屋 福冈 札幌|韩国 首尔 釜山|\
     美国 纽约 洛杉矶 旧金山 西雅图 波士顿 芝加哥 休斯顿|英国 伦敦 曼彻斯特 爱丁堡|法国 巴黎 里昂|德国 柏林 慕尼黑 法兰克福|\
     加拿大 多伦多 温哥华 蒙特利尔|澳大利亚 悉尼 墨尔本|泰国 曼谷 清迈|马来西亚 吉隆坡|荷兰 阿姆斯特丹|意大利 罗马 米兰|\
     西班牙 马德里 巴塞罗那|俄罗斯 莫斯科|新西兰 奥克兰|瑞士 苏黎世|东南亚 新加坡|阿联酋 迪拜|越南|印度|瑞典|冰岛|澳洲|欧洲|东北|国外",
);

/// The attributes that say where someone lives, one for each size of place.
pub const LEVELS: [&str; 5] = ["省", "城市", "区", "小区", "住处"];

/// The places that `text` names, each with its level.
pub fn levels(text: &str) -> Vec<(&'static str, &str)> {
    let mut levels = Vec::new();
    let mut rest = text;
    while let Some(place) = PLACES.first(rest) {
        if words!("路 街 大学 东路 西路").starts(place.after) {
            break;
        }
        levels.push((if place.word == place.group { "省" } else { "城市" }, place.word));
        rest = words!("省 市 的 市区").trim_start(place.after);
    }
    let dwelling = words!(
        "宿舍 公寓 别墅 房 房子 楼 层 附近 旁边 对面 家 家里 郊区 乡下 城里 县城 农村 海边 市中心 一起 学校 镇上 山里 村里 老小区 居室 厅 院子"
    );
    if dwelling.ends(rest) || rest.starts_with('一') {
        levels.push(("住处", rest));
    } else if words!("小区 花园 苑 路 街 号 巷 弄 室 大厦 家园").ends(rest) {
        levels.push(("小区", rest));
    } else if let Some(city) = words!("市 县 州").before(rest).filter(|_| levels.is_empty()) {
        levels.push(("城市", if rest.ends_with('州') { rest } else { city }));
    } else if !rest.is_empty() {
        levels.push(("区", words!("区 新区").before(rest).unwrap_or(rest)));
    }
    levels
}

pub fn has_place(text: &str) -> bool {
    PLACES.is_in(text)
}

/// Whether `text` is a place, rather than an organisation that may be named after one.
pub fn is_place(text: &str) -> bool {
    let rest = words!("省 市 的").trim_start(PLACES.trim_start(text));
    PLACES.trim_start(rest).is_empty() && !text.is_empty()
        || words!("区 市 县 省 镇 村 附近 楼 外地 老家 浦东 海淀 朝阳 南山").ends(text)
            && !text.ends_with("超市")
}

/// The place that `text` starts with, and what follows.
pub fn split_place(text: &str) -> (&str, &str) {
    let rest = PLACES.trim_start(text);
    (&text[..text.len() - rest.len()], rest.trim_start_matches(['的', '市']))
}

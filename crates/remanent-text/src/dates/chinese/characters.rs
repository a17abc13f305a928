//! The characters of Chinese dates, and the other words that they occur in.

use super::numbers;
use crate::dates::cursor::Cursor;
use crate::dates::tokens::Role;

/// The simplified form of a traditional character that the grammar uses.
#[rustfmt::skip]
pub fn simplified(c: char) -> Option<&'static str> {
    Some(match c {
        '週' => "周", '個' => "个", '這' => "这", '後' => "后", '號' => "号", '禮' => "礼",
        '兩' => "两", '幾' => "几", '從' => "从", '與' => "与", '間' => "间", '來' => "来",
        '過' => "过", '內' => "内", '紀' => "纪", '節' => "节", '農' => "农", '曆' => "历",
        '歷' => "历", '陰' => "阴", '臘' => "腊", '聖' => "圣", '誕' => "诞", '國' => "国",
        '慶' => "庆", '勞' => "劳", '動' => "动", '親' => "亲", '兒' => "儿", '婦' => "妇",
        '師' => "师", '陽' => "阳", '萬' => "万", '雙' => "双", '樹' => "树", '復' => "复",
        '現' => "现", '當' => "当", '頭' => "头", '終' => "终", '將' => "将", '會' => "会",
        '經' => "经", '計' => "计", '劃' => "划", '準' => "准", '備' => "备", '剛' => "刚",
        '說' => "说", '證' => "证", '聰' => "聪", '馬' => "马", '線' => "线", '樓' => "楼",
        '圍' => "围", '邊' => "边", '氣' => "气", '數' => "数", '順' => "顺", '豐' => "丰",
        '緒' => "绪", '統' => "统", '樂' => "乐", '啟' => "启", '禎' => "祯", '貞' => "贞",
        '觀' => "观", '開' => "开", '寶' => "宝", '遊' => "游", '條' => "条", '為' => "为",
        '財' => "财",
        _ => return None,
    })
}

/// What `c` may do in a date. A rule is never tried at a character that is missing here.
#[rustfmt::skip]
pub fn role(c: char) -> Role {
    match c {
        '年' | '月' | '日' | '号' | '天' | '周' | '期' | '拜' | '季' | '纪' | '节' | '晚' | '早'
        | '夜' | '晨' | '春' | '夏' | '秋' | '冬' | '旦' | '夕' | '诞' | '庆' | '宵' | '午' | '双'
        | '清' | '腊' | '儿' => Role::Anchor,
        '今' | '明' | '昨' | '前' | '后' | '去' | '大' | '上' | '下' | '这' | '本' | '个' | '半'
        | '星' | '礼' | '世' | '第' | '从' | '自' | '到' | '至' | '过' | '未' | '来' | '最' | '近'
        | '接' | '之' | '的' | '几' | '数' | '多' | '工' | '作' | '农' | '阴' | '历' | '正' | '公'
        | '元' | '除' | '端' | '中' | '重' | '阳' | '国' | '圣' | '平' | '安' | '情' | '人' | '劳'
        | '动' | '母' | '父' | '亲' | '妇' | '女' | '教' | '师' | '愚' | '万' | '感' | '恩' | '复'
        | '活' | '植' | '树' | '青' | '当' | '民' | '将' | '光' | '棍' | '百' | '千'
        | '财' | '假' => Role::Lead,
        // Reign names.
        '贞' | '观' | '开' | '洪' | '武' | '永' | '乐' | '嘉' | '靖' | '崇' | '祯' | '顺' | '治'
        | '康' | '熙' | '雍' | '乾' | '隆' | '道' | '咸' | '丰' | '同' | '绪' | '宣' | '统' => {
            Role::Lead
        }
        // "五一" is a holiday.
        '五' => Role::Anchor,
        _ if numbers::is_numeral(c) => Role::Lead,
        _ => Role::Other,
    }
}

/// Whether the next character ends a word that began before it, as 前 does in "以前天天".
pub fn continues_word(c: Cursor) -> bool {
    let before = c.previous();
    let starts_of_words = match c.peek().text {
        "前" => "以之目提从眼当面此先生空",
        "后" => "以之然最此随今先背落前",
        "明" => "说证聪文表发透光声分清",
        "今" => "如至当古现",
        "去" => "过失",
        "上" => "马晚早加以身网路世线",
        "下" => "一以剩留之线",
        "本" => "基日成根原版资",
        "周" => "四一两几圆",
        "春" => "青",
        "年" | "月" => "过新青少童中成老当半全每岁个",
        text if c.peek().is_number() || text.chars().all(numbers::is_numeral) => {
            "第零〇一二两三四五六七八九十百千万"
        }
        _ => return false,
    };
    // A weekday may follow another: "周一周二".
    let listed = c.peek().text == "周" && c.token(-2).is_among("周");
    before.is_among(starts_of_words) && !listed
}

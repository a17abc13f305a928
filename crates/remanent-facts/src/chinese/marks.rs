//! The adverbs around a subject, which say when and how surely a clause holds.

use super::numbers::{after_date, number};
use super::words::{Words, words};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Time {
    #[default]
    Unmarked,
    /// 现在, 最近.
    Now,
    /// 今天, 这周: a state then is a passing one.
    Brief,
    /// 上个月: a change then still holds, and a state does not.
    Recent,
    /// 以前, 五年前.
    Past,
    Future,
}

#[derive(Clone, Default)]
pub struct Marks {
    pub time: Time,
    /// The words for a date or a frequency.
    pub when: String,
    pub is_habit: bool,
    /// 也, 还: it is said as well as something else.
    pub is_added: bool,
    /// 已经, 终于, 改: it was not so before.
    pub is_changed: bool,
    /// 可能, 考虑.
    pub is_unsure: bool,
    /// 想, 希望, 会: weaker than a plan.
    pub is_wish: bool,
    /// 更: it is liked better than something else.
    pub is_preferred: bool,
    /// The clause has 了.
    pub is_done: bool,
}

static ADVERBS: Words = Words::new(
    "现在 目前 如今 现如今 最近 近来 近期 当前 眼下 后来 这阵子 这些天 这些日子 这段日子 这段时间 这几年 这两年 现阶段 从此 从现在起 从今天起 从今以后 以后 今后|\
     暂时 临时 这几天 这两天 刚才 此刻 这会儿 这次 今儿 待会 等会 一会儿|前几天 前两天 前阵子 前段时间 不久前 前不久 上次|\
     以前 之前 从前 曾经 曾 过去 原来 原先 原本 本来 小时候 当年 那时 那时候 当时 早年 年轻时 年轻的时候 大学时 大学的时候 上学时 \
     上大学时 上大学的时候 高中时 高中的时候 前些年 几年前 前几年 一度 那会儿|\
     打算 计划 准备 将 将要 即将 将于 就要 快要 马上 马上要 决定 将来 未来 预计|想 想要 好想 希望 梦想 争取 总有一天 迟早|\
     可能 也许 或许 大概 估计 说不定 考虑 在考虑 正在考虑 正考虑 在想 在纠结 在犹豫 差点 差一点|\
     平时 平常 通常 一般 经常 常 常常 总是 一直 一向 向来 从小 从小就 习惯 坚持 日常 长期 常年 从来 基本 基本上 主要 定期 老是|\
     偶尔 有时 有时候 也 还 另外 同时 此外 业余 业余时间 闲暇时 空闲时 有空 没事 顺便 又|已经 已 早就 早已 终于 刚 刚刚 正式 彻底 开始 重新 \
     成功 顺利 渐渐 慢慢 逐渐 越来越 突然 总算|\
     其实 确实 真的 真是 实在 的确 还是 仍然 依然 依旧 都 就 才 完全 根本 绝对 实际上 居然 竟然 果然 举家 干脆 索性 最终 特意 非常 特别 十分 比较 相当 超级 有点 有点儿 \
     有些 很 挺 蛮 真心 一点也 一点都 一点儿也 再也 并 天生 自己 人已经 独自 一个人 一起 总共 一共 现 正 只 可是 还挺 还蛮 还比较",
);

/// Words that begin like an adverb.
static LOOKALIKES: Words = Words::new(
    "就读 就职 就业 现金 现居 还款 还清 还完 还房贷 还贷 已婚 刚需 想法 想念 想起 梦想是 计划是 习惯是 正式员工 只有 只剩 只猫 只狗 将军 \
     开始时间 准备考 才艺 都市 曾祖 常住 常驻 常州 常德 常用",
);

impl Marks {
    /// Reads the adverbs that `text` starts with, and returns what follows them.
    pub fn read<'a>(&mut self, mut text: &'a str) -> &'a str {
        while let Some(after) = self.read_one(text) {
            text = after.trim_start();
        }
        text
    }

    fn read_one<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        if let Some(after) = after_frequency(text) {
            self.is_habit = true;
            self.when.push_str(&text[..text.len() - after.len()]);
            return Some(after);
        }
        if after_date(text).is_some_and(|after| after.starts_with("是我")) {
            return None;
        }
        let dated = words!("从 自 于 在").after(text).unwrap_or(text);
        if let Some(after) = after_date(dated).filter(|after| {
            number(dated).is_none() || !words!("生的 生人 出生 线 楼").starts(after)
        }) {
            self.read_date(&dated[..dated.len() - after.len()]);
            return Some(
                words!("的时候 起 的")
                    .after(after)
                    .filter(|_| !after.starts_with("起床"))
                    .unwrap_or(after),
            );
        }
        // These are adverbs only before a verb of feeling: 超爱, but 超市.
        let feeling = words!("喜欢 爱 讨厌 怕 不 想 擅长 迷");
        let degree = words!("超 好 特 太 巨 贼 真 可 老 更 更加 极其").after(text);
        if let Some(after) =
            degree.filter(|after| feeling.starts(after) && !after.starts_with("爱人"))
        {
            self.is_preferred |= text.starts_with('更');
            return Some(after);
        }
        if let Some(after) =
            words!("要 得").after(text).filter(|after| !words!("了 过 求 是 说").starts(after))
        {
            if !self.is_habit {
                self.is_wish |= self.when.is_empty();
                self.time = Time::Future;
            }
            return Some(after);
        }
        if self.is_habit || self.time == Time::Future {
            let helper = text.strip_prefix('会').filter(|after| !words!("计 议 说").starts(after));
            if helper.is_some() {
                return helper;
            }
        }
        let adverb = ADVERBS.first(text).filter(|_| !LOOKALIKES.starts(text))?;
        match adverb.group {
            "现在" if self.time != Time::Future => self.time = Time::Now,
            "暂时" => self.time = Time::Brief,
            "前几天" => self.time = Time::Recent,
            "以前" => self.time = Time::Past,
            "打算" if adverb.word == "决定" && words!("不 戒 放弃 改").starts(adverb.after) =>
            {
                self.is_done = true;
            }
            "打算" => self.time = Time::Future,
            "想" => (self.time, self.is_wish) = (Time::Future, true),
            "可能" if number(adverb.after).is_none() => {
                (self.time, self.is_unsure) = (Time::Future, true);
            }
            "平时" => self.is_habit = true,
            "偶尔" if adverb.word != "还" || !words!("没 在 不 是 住").starts(adverb.after) => {
                self.is_added = true
            }
            "已经" => {
                self.is_changed = true;
                if adverb.word == "开始"
                    && matches!(self.time, Time::Unmarked | Time::Brief | Time::Recent)
                {
                    self.time = Time::Now;
                    self.when.clear();
                }
            }
            _ => {}
        }
        Some(adverb.after)
    }

    fn read_date(&mut self, date: &str) {
        self.when.push_str(date);
        if self.is_habit || self.time == Time::Past {
            return;
        }
        let is_year = number(date).is_some_and(|(_, rest)| rest.starts_with('年'));
        if words!("明 后天 后年 下周 下个 下月 下星期 下礼拜 下学期 下半年 下下 年底 月底")
            .starts(date)
            || date.ends_with('后')
        {
            self.time = Time::Future;
        } else if is_year || date.starts_with("前年") {
            self.time = Time::Past;
        } else if words!("昨 前天 去年 上周 上个 上月 上星期 上礼拜 上学期 上半年 年初")
            .starts(date)
            || date.ends_with('前')
        {
            self.time = Time::Recent;
        } else if words!("今年 这学期 这个学期").starts(date) {
            self.time = Time::Now;
        } else if words!("今 这 本").starts(date) {
            self.time = Time::Brief;
        } else if words!("周末 工作日 睡前").starts(date) {
            self.is_habit = true;
        }
    }
}

/// What follows "每天", "每周三" or "一周".
fn after_frequency(text: &str) -> Option<&str> {
    if let Some(after) = words!("天天 一周 一天 一个月 一星期 一年").after(text) {
        return Some(after).filter(|after| !words!("前 后 没 多").starts(after));
    }
    let period = words!("每 每个 每逢 每隔 每两").after(text)?;
    after_date(period).or(words!("天 日 周 星期 礼拜 月 年 晚 早 季度 学期 顿").after(period))
}

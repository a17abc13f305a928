//! The heading of a fact whose frame does not settle it.

use super::lexicon::people::RELATIONS;
use super::lexicon::things::{EVENTS, PRODUCTS};
use super::words::words;
use crate::Topic;

/// The topic of something that is liked or done.
pub fn of_taste(text: &str) -> Topic {
    let cue = words!(
        "药 烟 减肥 睡 起床 熬夜 体检 康复|吃 喝 菜 饭 茶 咖啡 酒 肉 辣 甜 水果 料理 火锅 食 拿铁 面条 海鲜|\
         项目 工作 上班 下班 加班 客户 团队 开发 负责 创业 出差 代码 开会|考研 备考 论文 考试 课程 雅思 托福 语|\
         球 跑 游泳 健身 瑜伽 爬山 登山 徒步 骑 运动 琴 吉他 歌 音乐 乐队 摇滚 爵士 舞 画 书 小说 电影 剧 动漫 游戏 摄影 拍照 旅 棋 钓鱼 \
         露营 滑 攀岩 手工 烘焙 写作 阅读 收藏 看 听 玩 练 学 艺术"
    );
    match cue.find(text).map(|cue| cue.group) {
        Some("药") => Topic::Health,
        Some("吃") => Topic::Food,
        Some("项目") => Topic::Work,
        Some("考研") => Topic::Education,
        Some(_) => Topic::Interests,
        None => Topic::Preferences,
    }
}

pub fn of_attribute(key: &str) -> Topic {
    let cue = words!(
        "名 昵称 年龄 生日 星座 属相 性别 国籍 母语 电话 邮箱 微信 qq mbti 时区|住 地址 房租 小区 家|\
         职业 单位 工作 部门 工资 年薪 工号 工位 项目 公司 办公 团队|学 专业 论文|身高 体重 血|房贷 预算 车 卡 密码 码|目标 梦想 计划 时间"
    );
    match cue.find(key).map(|cue| cue.group) {
        _ if RELATIONS.has(key) => Topic::People,
        _ if PRODUCTS.has(key) => Topic::Possessions,
        Some("名") => Topic::Identity,
        Some("住") => Topic::Home,
        Some("职业") => Topic::Work,
        Some("学") => Topic::Education,
        Some("身高") => Topic::Health,
        Some("房贷") => Topic::Possessions,
        Some(_) => Topic::Plans,
        None if EVENTS.is_in(key) => Topic::Plans,
        None => Topic::Other,
    }
}

//! Relatives, pets, names and occupations.

use super::things::PRODUCTS;
use crate::chinese::script::{is_han, length};
use crate::chinese::words::{Words, words};

pub static RELATIONS: Words = Words::new(
    "妈妈 妈 母亲 老妈 妈咪|爸爸 爸 父亲 老爸 爹|父母 爸妈 爸爸妈妈 双亲|哥哥 哥 老哥|姐姐 姐 老姐 姊姊|弟弟 弟 老弟|妹妹 妹 老妹|\
     儿子|女儿 闺女|孩子 小孩 娃 宝宝|老大|老二 二宝|老婆 妻子 太太 媳妇 媳妇儿 夫人|老公 丈夫 先生|爱人 伴侣 另一半|\
     女朋友 女友|男朋友 男友|对象|未婚妻|未婚夫|前任 前女友 前男友 前妻 前夫|爷爷 祖父 阿公|奶奶 祖母 阿嬷|外公 姥爷|外婆 姥姥|\
     爷爷奶奶|公公|婆婆|公婆|岳父 老丈人|岳母 丈母娘|叔叔 叔|伯伯 伯父 大伯|舅舅 舅|舅妈|姑姑 姑妈 姑|姑父|阿姨 姨妈 姨|姨父|婶婶 婶|\
     表哥|表姐|表弟|表妹|堂哥|堂姐|堂弟|堂妹|嫂子|姐夫|妹夫|侄子|侄女|外甥|外甥女|孙子|孙女|外孙|外孙女|女婿|儿媳|家人|亲戚|\
     朋友 好友 哥们 哥们儿|闺蜜|发小|同事|同学|室友 舍友|邻居|客户|下属|徒弟|队友|学长|学姐|学弟|学妹|师兄|师姐|合伙人|搭档|\
     老板|上司 领导 主管 经理 直属领导 直属上司 上级 leader|组长|导师|老师|班主任|教练 私教|房东|助理 秘书|保姆|师傅|\
     医生 主治医生|牙医|律师|理发师|心理咨询师 咨询师",
);

/// Relations of whom someone has one at a time.
pub static SOLE: Words = Words::new(
    "妈妈 爸爸 老婆 老公 爱人 女朋友 男朋友 对象 未婚妻 未婚夫 老板 上司 组长 导师 班主任 教练 房东 助理 保姆 医生 \
     牙医 律师 理发师 心理咨询师",
);

/// Relations of whom someone has so many that two mentions are seldom of one person.
pub static NUMEROUS: Words = Words::new(
    "朋友 同事 同学 邻居 客户 下属 队友 亲戚 老师 学长 学姐 学弟 学妹 师兄 师姐 前任 家人",
);

pub static PARTNERS: Words = Words::new("老婆 老公 爱人 女朋友 男朋友 对象 未婚妻 未婚夫");

pub static PETS: Words = Words::new(
    "猫 猫咪 小猫 橘猫 布偶 布偶猫 英短 美短 暹罗 狸花 狸花猫 蓝猫 主子|\
     狗 狗狗 小狗 狗子 犬 金毛 柯基 泰迪 哈士奇 柴犬 边牧 拉布拉多 萨摩耶 比熊 博美 雪纳瑞 德牧 法斗|\
     兔子 兔|仓鼠|鹦鹉|乌龟 龟|金鱼|热带鱼|龙猫|刺猬|守宫|蜥蜴|豚鼠|宠物",
);

const SURNAMES: &str = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁\
    沈姚卢姜崔钟谭陆汪范金石廖贾夏韦傅邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵钱严武戴莫孔汤温康施柯洪高方白任欧";

/// Whether `text` has the shape of someone's name: 林悦, 小周, 阿杰, 王老师, 豆豆, Amy.
pub fn is_name(text: &str) -> bool {
    let characters: Vec<char> = text.chars().take(5).collect();
    let is_word = words!(
        "周末 周围 周边 周一 周二 周三 周四 周五 周六 周日 周会 高中 高考 高铁 高兴 方法 方案 方向 方式 方便 白天 任务 任何 程序 \
         马上 小时 小学 小区 小说 小米 小组 小心 老家 老实 老是 老板 老师 温度 金融 钱包 毛病 严重 许多 何况 曾经 夏天 余额 \
         阿里 黄金 谢谢 哈哈 天天 刚刚 常常 往往 慢慢 好好 人人 想想 看看 试试 聊聊 偏偏 明明 渐渐 嘿嘿 呵呵 欧洲 武汉 苏州"
    );
    if is_word.starts(text) || text.contains(['的', '了', '是', '在', '不', '我', '你', '很', '们'])
    {
        return false;
    }
    match characters[..] {
        _ if text.is_ascii() => {
            text.len() > 1 && !PRODUCTS.has(text) && text.bytes().all(|b| b.is_ascii_alphabetic())
        }
        _ if !characters.iter().all(|&c| is_han(c)) => false,
        [first, second] => "小老阿".contains(first) || first == second || SURNAMES.contains(first),
        [first, _, _] => SURNAMES.contains(first),
        _ => false,
    }
}

/// Whether `text` names an occupation.
pub fn is_job(text: &str) -> bool {
    let endings = words!(
        "师 员工 职工 医生 大夫 护士 员 经理 主管 总监 主任 总裁 店长 校长 院长 科长 处长 部长 组长 队长 厂长 社长 行长 机长 会计 出纳 警察 \
         刑警 交警 民警 记者 编辑 作家 画家 学家 艺术家 音乐家 专家 翻译 司机 工人 电工 木工 焊工 技工 社工 护工 农民 军人 教授 教练 \
         顾问 助理 秘书 销售 运营 客服 前台 保安 导游 导演 编剧 歌手 骑手 写手 主播 博主 模特 中介 律师 法官 检察官 兽医 牙医 中医 \
         码农 产品 开发 前端 后端 测试 运维 设计 财务 行政 人事 采购 策划 hr ceo cto pm 老板 创始人 负责人 合伙人 主持人 经纪人 \
         制片人 自由职业 自由职业者 个体户 主妇 全职妈妈 全职爸爸 宝妈 空姐 大厨 主厨 实习生 学徒 开发者 文案 审计 小哥 月嫂 电商 外贸 生意 自媒体 金融 直播带货 房地产 餐饮 物流 保洁 厨子 匠"
    );
    endings.ends(text) && length(text) <= 14 && !words!("会员 党员 成员 团员 一员 学员").ends(text)
}

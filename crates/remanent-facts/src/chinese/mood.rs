//! What a clause does other than state something.

use super::words::words;

/// Whether the rest of the message is make-believe, or text to work on.
pub fn opens_fiction(clause: &str) -> bool {
    let is_play = words!(
        "扮演 假装 假设 假定 设想 想象一下 想象你 想象我 角色设定 设定是 虚构 第一人称 口吻 视角 的身份 的语气 台词 例句 造句 造个句 改写 续写 \
         润色 翻译成 翻成 译成 翻译一下 翻译这 请翻译 帮我翻译 翻译： 翻译: 英语怎么说 英文怎么说 语法 病句 打个比方 举个例子 \
         梦见 梦到 做了个梦 做了一个梦 玩个游戏 玩一个游戏 你来演 我来演 我演 你演 故事里 小说里 游戏里 剧本里 剧里 梦里 从前有"
    );
    let writes =
        words!("写 编 讲 生成 创作 来 帮我写 请写 给我写 给我讲 帮我编 请帮我写").starts(clause);
    let casts = words!(
        "你是一名 你是一位 你现在是 现在你是 你就是一 现在起你是 开始你是 你当我的 你来当 你是我的"
    )
    .find(clause);
    is_play.is_in(clause)
        || casts.is_some_and(|cast| !words!("好 很 非常").is_in(cast.after))
        || writes
            && words!(
                "故事 小说 诗 剧本 段子 笑话 作文 对话 歌词 独白 日记 开头 一段 文案 台词 情书"
            )
            .is_in(clause)
            && !clause.contains("是我")
}

/// Whether what follows this clause and a colon is someone else's text.
pub fn introduces_quotation(clause: &str) -> bool {
    let is_own =
        words!("记 告诉你 跟你说 介绍 信息 情况 更新 更正 提醒 消息 顺便 补充 再说").is_in(clause);
    !is_own
        && (is_address(clause) || words!("说 写 道 句 段 文 邮件 内容 题 台词 评论").is_in(clause))
}

/// Whether the message takes back what it says.
pub fn is_joke(message: &str) -> bool {
    words!("开玩笑的 开个玩笑 骗你的 逗你的 逗你玩 才怪 瞎说的 瞎编的").is_in(message)
}

/// Whether the rest of the sentence is a supposition or someone else's words.
pub fn opens_aside(clause: &str) -> bool {
    let supposes = words!(
        "如果 假如 要是 假使 倘若 若是 万一 哪怕 就算 即使 除非 只要 但愿 恨不得 下辈子 来世 就好了 该多好 多好啊 的话 等我 等到 \
         以为 听说 据说 有人说 俗话说 常言道 网上说 书上说 书里 写道 新闻说 他说 她说 都说 比如说我 比方说 仿佛"
    );
    let is_other_word = |before: &str, word: &str, after: &str| match word {
        "要是" => before.ends_with(['主', '重', '只', '需']),
        "的话" => {
            after.starts_with(['剧', '题', '费'])
                || !before.starts_with('我') && !before.starts_with('能')
        }
        "都说" => after.starts_with(['了', '过']),
        "只要" => before.ends_with('我'),
        _ => false,
    };
    supposes.all(clause).any(|found| !is_other_word(found.before, found.word, found.after))
}

/// Whether a clause asks something. `is_marked` says that a question mark follows it.
pub fn is_question(clause: &str, is_marked: bool) -> bool {
    let asks = words!(
        "什么 怎么 怎样 咋 为啥 干嘛 如何 哪 谁 多少 多久 多远 多大 几点 几岁 几号 是不是 有没有 能不能 可不可以 要不要 会不会 该不该 好不好 \
         对不对 行不行 是否 能否 请问 啥 难道 为何"
    );
    let is_indefinite = |before: &str, after: &str| {
        before.ends_with(['不', '没'])
            || before.ends_with("没有")
            || after.starts_with(['都', '也', '的'])
    };
    is_marked
        || words!("吗 么 你呢 对吧 是吧").ends(clause)
        || asks.all(clause).any(|found| !is_indefinite(found.before, found.after))
}

/// Whether a clause asks the listener for something, or speaks of them.
pub fn is_address(clause: &str) -> bool {
    let asks = words!(
        "请 帮 麻烦 给我 告诉我 推荐 介绍 解释 列出 列举 总结 查一下 查查 教我 让我们 咱们来 我们来 来个 来点 写个 写一 别 不要 记得 \
         提醒我 继续 祝 感谢 多谢 欢迎 能帮 可以帮 求"
    );
    let mentions_listener =
        clause.match_indices(['你', '您']).any(|(at, _)| !clause[..at].ends_with('迷'));
    mentions_listener
        || asks.starts(clause) && !words!("请了 我们来了 我们来自 别人 介绍人").starts(clause)
}

/// Whether a predicate is about a feeling, an opinion or the conversation itself.
pub fn is_passing(predicate: &str) -> bool {
    let predicate = words!("不 没 没有 太 好 真 是 有点 不太 不是很 还").trim_start(predicate);
    let opens = words!(
        "直接 听懂 听明白 搞 看懂 什么 啥 觉得 感觉 感到 感受 认为 知道 明白 懂 理解 了解 相信 同意 赞同 发现 意识 注意 记得 记住 忘 猜 看看 看一 看下 试 尝试 问 请教 咨询 \
         聊 说 谈 讲 分享 听听 听到 看到 想 思考 期待 需要 应该 可以 能 先 来 走 回来 到 错 确定 清楚 在意 介意 担心 怀疑 认识 遇到 碰到 \
         找 努力 尽力 尽量 加油 继续 好好 认真 考虑 收到 没事 再 等 让 被 给 吃饱 吃完 睡了 醒 下班 出门 去洗 去吃 去睡 去忙 去休息 去上 去拿 去试 去看看 在呢 在线 在吗 的意思 意思 指"
    );
    let feels = words!(
        "累 困 饿 渴 烦 开心 高兴 难过 伤心 无聊 生气 郁闷 焦虑 紧张 兴奋 激动 迷茫 心情 情绪 压力 崩溃 无语 失望 沮丧 孤独 疲 感动 \
         愉快 幸福 快乐 舒服 放松 满足 难受 不爽 emo 天气 下雨 死了 死我 服了 醉了 问题 意见 建议 想法 烦恼 麻烦 疑问 事情 件事 启发 收获 \
         感觉 有趣 不错 状态 废物 傻 笨 心累 头大 裂开 麻了 感冒 头疼 肚子 堵 一下 打错 说错 写错 搞错 发错 不行 报错 迟到 合适 完美 满意 琢磨"
    );
    opens.starts(predicate) || feels.is_in(predicate)
}

/// Whether `text` leans on something said earlier, without which it means nothing.
pub fn is_anaphoric(text: &str) -> bool {
    let pointers =
        words!("这 那个 那些 那里 那种 那样 那部 那本 那家 那边 那儿 它 他 她 其中 里面 此");
    pointers.all(text).any(|found| !found.before.ends_with(['吉', '维']))
}

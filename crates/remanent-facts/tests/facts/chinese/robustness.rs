use remanent_facts::Relation;

use super::{relation, statements};

const PIECES: &str = "我 我的 他 你 妈妈 猫 新 是 在 住 叫 有 不 没 了 的 把 被 和 从 到 改 换 搬到 最喜欢 喜欢 戒 卖 去世 过敏 上班 \
    辞 读 大学 用 开 每天 以前 现在 打算 明天 周 三 十 万 3 1.5 月 号 岁 点 年 米 一只 手机 婚礼 推迟 分手 以后 就 因为 臺灣 \
    ， 。 ？ ： 、 “ ” 《 \" \n a Go é Ａ ３ 😀 İ \u{3000}";

#[test]
fn any_text_gives_spans_in_order() {
    let pieces: Vec<&str> = PIECES.split(' ').chain([" "]).collect();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..8_000 {
        let text: String =
            (0..random.usize(1..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let mut end = 0;
        for statement in statements(&text) {
            assert!(statement.span.start >= end, "{text}");
            assert!(text.get(statement.span.clone()).is_some(), "{text}");
            end = statement.span.end;
        }
        assert_eq!(relation(&text, &text), Relation::Same, "{text}");
    }
}

#[test]
fn a_fact_after_a_long_run_of_anything_is_found() {
    for filler in ["我", "哈", "“", "一", "我的", "很，", "现在 ", "因为", "1."] {
        let text = format!("{}。我住在泉州", filler.repeat(20_000));
        let last = statements(&text).pop().map(|statement| statement.text);
        assert_eq!(last.as_deref(), Some("我住在泉州"), "{filler}");
        assert_eq!(relation(&text, "我喜欢猫"), Relation::Unrelated);
    }
}

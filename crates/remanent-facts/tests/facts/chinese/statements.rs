use remanent_facts::Topic;

use super::facts;

#[test]
fn clauses_that_stand_alone_get_their_subject_back() {
    assert_eq!(
        facts("我叫何苗，是一名园艺师，周末喜欢爬山"),
        ["我叫何苗", "我是一名园艺师", "我周末喜欢爬山"]
    );
    assert_eq!(facts("我姑姑住在泉州，在海关上班。"), ["我姑姑住在泉州", "我姑姑在海关上班。"]);
    assert_eq!(facts("我有个弟弟，他在读高二"), ["我有个弟弟", "我弟弟在读高二"]);
}

#[test]
fn clauses_are_found_without_punctuation() {
    assert_eq!(facts("我叫何苗我住在泉州"), ["我叫何苗", "我住在泉州"]);
    assert_eq!(
        facts("住在泉州 养了两只猫 用 iPhone 15"),
        ["住在泉州", "养了两只猫", "用 iPhone 15"]
    );
    assert_eq!(facts("我对虾过敏有什么能吃的"), ["我对虾过敏"]);
}

#[test]
fn a_clause_that_needs_its_neighbour_stays_with_it() {
    for text in [
        "我养了一只鹦鹉，叫翠翠",
        "我换工作了，现在在海关",
        "我以前住在泉州，在海关上班",
        "我以前爱喝浓茶，现在不喝了",
    ] {
        assert_eq!(facts(text), [text]);
    }
}

#[test]
fn lead_ins_and_questions_are_dropped() {
    assert_eq!(facts("对了，其实我对虾过敏，晚饭吃什么好？"), ["我对虾过敏"]);
}

#[test]
fn traditional_characters_are_kept() {
    assert_eq!(facts("我媽媽住在臺南，喜歡種蘭花"), ["我媽媽住在臺南", "我媽媽喜歡種蘭花"]);
}

#[test]
fn a_standing_request_is_a_fact() {
    assert_eq!(facts("以后回答请简短一点"), ["以后回答请简短一点"]);
}

#[test]
fn what_does_not_last_or_is_not_meant_is_no_fact() {
    for text in [
        "我住在泉州吗",
        "帮我查一下泉州的天气",
        "要是我住在泉州，我就天天吃海鲜",
        "你扮演房东。我是租客，住在三楼。",
        "帮我改一下这句话：我在海关上班。",
        "他说：“我住在泉州。”",
        "我是亿万富翁，开玩笑的",
        "我今天有点烦",
        "我会好好考虑的，谢谢",
        "坚持就是胜利",
    ] {
        assert_eq!(facts(text), [""; 0], "{text}");
    }
}

#[test]
fn each_fact_has_a_topic() {
    for (text, topic) in [
        ("我今年41岁", Topic::Identity),
        ("我住在泉州", Topic::Home),
        ("我在海关上班", Topic::Work),
        ("我在读研二", Topic::Education),
        ("我姑姑住在泉州", Topic::People),
        ("我的猫三岁了", Topic::Pets),
        ("我对虾过敏", Topic::Health),
        ("我爱吃面线糊", Topic::Food),
        ("我喜欢下围棋", Topic::Interests),
        ("以后叫我小何", Topic::Preferences),
        ("我开一辆飞度", Topic::Possessions),
        ("答辩定在5月9号", Topic::Plans),
    ] {
        assert_eq!(super::parse(text).topic(), topic, "{text}");
    }
}

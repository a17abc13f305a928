//! Dates in running text. In the tables, brackets mark the words that should be found.

use jiff::civil::{Date, date};
use remanent_text::{DateMention, dates, query_dates};

/// A Wednesday.
const SAID: Date = date(2024, 3, 13);

/// Checks rows of `text => days`, where several mentions' days are separated by commas.
#[track_caller]
fn check(find: fn(&str, Date) -> Vec<DateMention>, table: &str) {
    let mut wrong = Vec::new();
    for row in table.lines().map(str::trim).filter(|row| !row.is_empty()) {
        let text = row.split(" => ").next().unwrap().replace(['[', ']'], "");
        let found = find(&text, SAID);
        let mut shown = text.clone();
        for mention in found.iter().rev() {
            shown.insert(mention.span.end, ']');
            shown.insert(mention.span.start, '[');
        }
        for (index, DateMention { from, to, .. }) in found.iter().enumerate() {
            shown += if index == 0 { " => " } else { ", " };
            shown += &if from == to { from.to_string() } else { format!("{from}..{to}") };
        }
        if shown != row {
            wrong.push(format!("expected {row}\n     got {shown}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn written_dates() {
    check(
        dates,
        "The lease began on [June 3rd, 2021]. => 2021-06-03
        Signed [the twenty-first of Sept. 1998] => 1998-09-21
        born [oct two, nineteen ninety-one] => 1991-10-02
        Logged at [2023-11-05]T08:00:00Z => 2023-11-05
        backup_[20231105].tar => 2023-11-05
        Paid [01/02/2024], refunded [25/02/2024] => 2024-01-02, 2024-02-25
        Stamped [1.2.2024] and [07-Nov-19] => 2024-02-01, 2019-11-07
        The report is due [4/15] => 2024-04-15
        See you [Tue, April 2] => 2024-04-02
        It is on [21 March] (Thursday) => 2024-03-21
        We met on [Friday the 13th] => 2023-10-13
        Rent went out on [the 28th]. => 2024-02-28
        I graduated in [2009] and moved in [May '11] => 2009-01-01..2009-12-31, 2011-05-01..2011-05-31
        Music of [the 1970s] and [the nineties] => 1970-01-01..1979-12-31, 1990-01-01..1999-12-31
        A church from [the late 12th century] => 1150-01-01..1199-12-31
        Targets for [Q3 2025] and [2026 H1] => 2025-07-01..2025-09-30, 2026-01-01..2026-06-30
        We sailed in [summer 2021] => 2021-06-01..2021-08-31
        Filed under [2021/09/Mar] and [2022-7] => 2021-03-09, 2022-07-01..2022-07-31
        She was born in [June of 64] => 1964-06-01..1964-06-30
        my exam's [3/27], ugh => 2024-03-27
        Shipped in [week 2 of 2020] => 2020-01-06..2020-01-12",
    );
}

#[test]
fn relative_dates() {
    check(
        dates,
        "I got her [last year] => 2023-01-01..2023-12-31
        [last week] was rough, [next month] is calmer => 2024-03-04..2024-03-10, 2024-04-01..2024-04-30
        I ran [last Friday] and [last Monday] => 2024-03-08, 2024-03-11
        Not [this Friday] but [next Friday] => 2024-03-15, 2024-03-22
        Maybe the [Friday after next] => 2024-03-29
        How about [Tuesday next week]? => 2024-03-19
        It broke [the day before yesterday] => 2024-03-11
        Slept badly [last night], tired [this morning] => 2024-03-12, 2024-03-13
        lol [yday] was mad, gym [tmrw], pub [tonite] => 2024-03-12, 2024-03-14, 2024-03-13
        went camping [last wknd] => 2024-03-09..2024-03-10
        We skied [two weekends ago] => 2024-03-02..2024-03-03
        I quit [two weeks ago] => 2024-02-28
        I quit about [two weeks ago] => 2024-02-25..2024-03-03
        She called [a few days ago] => 2024-03-08..2024-03-11
        We met [a year and a half ago] => 2022-09-13
        I retire [in 3 years] => 2027-03-13
        It ships [in 4 business days] => 2024-03-19
        Come [a week from tomorrow] => 2024-03-21
        Busy over [the past month] => 2024-02-13..2024-03-13
        Away for [the next two weeks] => 2024-03-14..2024-03-27
        I will reply [within ten days] => 2024-03-13..2024-03-23
        Try [next week on Thursday] => 2024-03-21
        It snowed [this past Tuesday] => 2024-03-12
        We spoke [three Fridays ago] => 2024-02-23
        It arrived [less than a week ago] => 2024-03-06..2024-03-13
        Plans for [the next 2 quarters] => 2024-04-01..2024-09-30
        We hiked [last summer] and skied [this winter] => 2023-06-01..2023-08-31, 2023-12-01..2024-02-29",
    );
}

#[test]
fn tense_chooses_the_occurrence() {
    check(
        dates,
        "I saw the dentist on [Friday] => 2024-03-08
        I'll see the dentist on [Friday] => 2024-03-15
        dentist on [monday] => 2024-03-18
        We visited Oslo in [June] => 2023-06-01..2023-06-30
        We're going to Oslo in [january] => 2025-01-01..2025-01-31
        It rained. We will marry on [2 October] => 2024-10-02
        I have run daily since [May 4] => 2023-05-04
        The exam was rescheduled for [June 9] => 2024-06-09
        I reserved a table on [March 20] => 2024-03-20
        Her birthday is [February 29] => 2024-02-29",
    );
}

#[test]
fn parts_and_ranges() {
    check(
        dates,
        "It opens in [early May] => 2024-05-01..2024-05-15
        Done by [the end of next month] => 2024-04-21..2024-04-30
        Off for [the rest of the week] => 2024-03-13..2024-03-17
        I moved [earlier this year] => 2024-01-01..2024-03-13
        Away [the first week of June] => 2024-06-03..2024-06-09
        Vote on [the last Sunday in April 2025] => 2025-04-27
        During [the week of May 1] => 2024-04-29..2024-05-05
        Closed [April 8-12, 2023] => 2023-04-08..2023-04-12
        Shut [from 4 to 9 July] => 2024-07-04..2024-07-09
        Closed [from Dec 28 to Jan 3, 2023] => 2022-12-28..2023-01-03
        I am away [from next Monday to Thursday] => 2024-03-18..2024-03-21
        Away [next week from Tuesday to Thursday] => 2024-03-19..2024-03-21
        On leave for [ten days starting April 1] => 2024-04-01..2024-04-10
        Rented for [six months from October 1, 2023] => 2023-10-01..2024-03-31
        On leave [from Monday for a week] => 2024-03-18..2024-03-24
        Pay [two days before the end of the month] => 2024-03-29
        Spending [from January to date] => 2024-01-01..2024-03-13
        I taught [from May to Oct 2020] => 2020-05-01..2020-10-01
        I taught [from May through Oct 2020] => 2020-05-01..2020-10-31
        Please move it from [Thursday] to [Friday] => 2024-03-14, 2024-03-15",
    );
}

#[test]
fn holidays() {
    check(
        dates,
        "Home for [Easter] => 2024-03-31
        We argued [last Thanksgiving] => 2023-11-23
        [Good Friday 2038] is late => 2038-04-23
        I landed [two days before Christmas] => 2023-12-23
        Camping on [Memorial Day weekend] => 2024-05-25..2024-05-27
        [Chinese New Year 2025] => 2025-01-29
        [今年除夕]回了老家 => 2024-02-09
        [2023年中秋节] => 2023-09-29
        [2020年端午] => 2020-06-25
        [2034年春节] => 2034-02-19
        [清明节]要扫墓 => 2024-04-04
        [2021年冬至] => 2021-12-21
        奶奶的生日是[农历三月初五] => 2024-04-13",
    );
}

#[test]
fn chinese() {
    check(
        dates,
        "我[2019年7月8日]入职 => 2019-07-08
        [二〇二一年十二月三十一号] => 2021-12-31
        [２０２２年５月]搬家 => 2022-05-01..2022-05-31
        [九八年]的洪水 => 1998-01-01..1998-12-31
        [民國一百年] => 2011-01-01..2011-12-31
        [上世纪八十年代] => 1980-01-01..1989-12-31
        [上个月]很忙，[上個禮拜]也是 => 2024-02-01..2024-02-29, 2024-03-04..2024-03-10
        [下下周一]下午两点开会 => 2024-03-25
        [上周]一直下雨 => 2024-03-04..2024-03-10
        [前天]发烧，[大后天]复查 => 2024-03-11, 2024-03-16
        [去年夏天]去了青岛 => 2023-06-01..2023-08-31
        [三天前]下单，[一个半月后]到货 => 2024-03-10, 2024-04-28
        [前几天]见过他 => 2024-03-08..2024-03-12
        [过去两周]没睡好 => 2024-02-28..2024-03-13
        [月底]交稿，[五月中旬]出版 => 2024-03-21..2024-03-31, 2024-05-11..2024-05-20
        [明年第二季度] => 2025-04-01..2025-06-30
        [下个月15号] => 2024-04-15
        [五月的第二个星期日] => 2024-05-12
        我[周五]去了医院 => 2024-03-08
        我[周五]要去医院 => 2024-03-15
        [今天]是星期三 => 2024-03-13
        [从4月28日到5月3日]放假 => 2024-04-28..2024-05-03
        [2023年5月1-7日] => 2023-05-01..2023-05-07
        [去年的今天] => 2023-03-13
        [4月3日至5日] => 2024-04-03..2024-04-05
        deadline是[next Friday]，[明天]先写 => 2024-03-22, 2024-03-14",
    );
}

#[test]
fn lookalikes_are_not_dates() {
    check(
        dates,
        "You may first want to march on, and this may be hard
        I sat in the sun for a second and did not fall
        April said that June's dog is Marçal
        It costs $2019, or 1,999.50 with version 3.10.12
        We won 3-1, rated it 9/10 and used 3/4 of a cup
        Stress fell from 7/10 to 4/10
        Call 555-2019 or 415-555-1987, open 24/7
        Write 2000 words, or between 1500 and 2000, at 1080p on port 2022
        I have lived here for 3 years and read it in two days
        It will last two weeks
        I swim every Monday and Thursday, on Sundays, and Friday mornings
        **Monday**: squats
        The shop opens Monday to Friday
        She is in her early 70s and lives on the 4th floor
        In my last year of school we left the next day
        Flowers are nice in the spring
        每周三和周五都去游泳
        每年五月都很忙
        孩子一天天长大，以前天天哭
        我在这里住了三年，工作了20年
        马上出发，看一下周围
        坐3号线到中山路5号
        一日三餐，一周三次，三日游
        他看起来年纪不大，喜欢秋天
        电话是13820240313",
    );
}

#[test]
fn questions_look_back() {
    check(
        query_dates,
        "Where did I go in [April]? => 2023-04-01..2023-04-30
        Anything about the trip in [March]? => 2024-03-01..2024-03-31
        Who came on [Friday]? => 2024-03-08
        What did I plan to do on [March 20]? => 2023-03-20
        Where will I be in [April]? => 2024-04-01..2024-04-30
        What did I cook on the [Sunday before July 24, 2023]? => 2023-07-23
        What did I read [two months ago]? => 2023-12-29..2024-01-29
        Where did I teach [from May to Oct 2020]? => 2020-05-01..2020-10-31
        我[四月]去了哪里？ => 2023-04-01..2023-04-30
        我[周五]要做什么？ => 2024-03-15",
    );
}

#[test]
fn any_text_gives_ordered_spans_and_periods() {
    let pieces: Vec<&str> = "the last next this of in from to between and before after ago within \
        end early rest first 31st half a few business day days week weekend month quarter year \
        decades centuries May feb Friday sat Easter summer today q1 0 1 12 29 53 99 2024 9999 \
        20240229 2147483647 99999999999999999999 １２ - / . , ' s 年 月 日 号 周 天 个 半 多 几 前 后 \
        上 下 第 到 的 十 九 千 零 世纪 年代 工作日 农历 腊月 初 除夕 冬至 民国 最后 每 İ ß 🎉 \u{301} \0"
        .split(' ')
        .collect();
    let days = [Date::MIN, date(0, 1, 1), date(1929, 1, 1), SAID, date(2100, 12, 31), Date::MAX];
    let mut random = fastrand::Rng::with_seed(7);
    let mut mentions = 0;
    for _ in 0..5_000 {
        let mut text = String::new();
        for _ in 0..random.usize(1..14) {
            text += pieces[random.usize(..pieces.len())];
            match random.u8(..20) {
                0 => text.push(random.char(..)),
                1..14 => text.push(' '),
                _ => {}
            }
        }
        let said = days[random.usize(..days.len())];
        for found in [dates(&text, said), query_dates(&text, said)] {
            let mut end = 0;
            for DateMention { span, from, to } in found {
                assert!(end <= span.start && from <= to, "{text:?} on {said}");
                assert!(text.get(span.clone()).is_some_and(|words| !words.is_empty()), "{text:?}");
                end = span.end;
                mentions += 1;
            }
        }
    }
    assert!(mentions > 1_000, "only {mentions} mentions: the pieces no longer reach the grammar");
}

#[test]
fn endless_nesting_ends() {
    let text = "the end of a day before ".repeat(500) + "tomorrow";
    assert_eq!(dates(&text, SAID).last().map(|mention| mention.span.end), Some(text.len()));
}

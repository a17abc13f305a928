//! Words and numbers that only look like dates.

use remanent_text::dates;

use super::check;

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
fn idioms_and_stories_are_not_dates() {
    check(
        dates,
        "At the end of the day, it is my favourite time of the year.
        Word of the day: sturdy
        We had packed the day before.
        He scored in the second half.
        She came home the first time
        I work 24 hours from home with a 3d printer
        In week 3 we cover loops
        我有18年的经验
        怀孕第20周
        房间号是二零一八
        他到了北京，次日就走了",
    );
}

#[test]
fn a_day_on_which_something_is_usually_done_is_no_date() {
    check(
        dates,
        "I usually swim on Friday
        We often eat out on Saturday or Sunday
        我周末喜欢爬山
        我週末喜歡爬山
        周末我都经常加班
        我通常在周五游泳
        I usually swim but on [Friday] I have an exam => 2024-03-15
        I usually swim, [Friday] is an exception => 2024-03-15
        As always the report is out on [Friday] => 2024-03-15
        I always wanted a boat until [Monday] => 2024-03-11
        我[周末]去爬山 => 2024-03-16..2024-03-17
        我喜欢[周五]的电影 => 2024-03-15
        [周五]我最喜欢的歌手开演唱会 => 2024-03-15
        我[上周末]总是咳嗽 => 2024-03-09..2024-03-10",
    );
}

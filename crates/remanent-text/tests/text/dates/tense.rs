//! Which occurrence is meant when the wording leaves it open.

use remanent_text::{dates, query_dates};

use super::check;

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
fn arrangements_prefer_future_dates() {
    check(
        dates,
        "I signed up for a half marathon in [October] => 2024-10-01..2024-10-31
        We got tickets for a show on [12 November] => 2024-11-12
        She invited me to her wedding in [December] => 2024-12-01..2024-12-31
        I booked a table on [Friday] => 2024-03-15
        I signed up in [October] => 2023-10-01..2023-10-31
        I booked it on [Friday] => 2024-03-08
        I registered for a course back in [October] => 2023-10-01..2023-10-31
        I signed up for the gym in [January] => 2024-01-01..2024-01-31",
    );
}

#[test]
fn questions_prefer_past_dates() {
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
fn a_tense_that_may_be_about_something_else_gives_no_date() {
    check(
        dates,
        "That is enough for June, provided it was issued less than ten years before you travel.
        It is fine for June and it was cheap
        A cottage in June, because the hotel was full
        I got a visa for June
        We decided to move in June
        I ordered a cake for Friday
        It is cold in December
        My contract runs out in October
        My contract runs out in October, I signed it ages ago
        We go to Crete in June, the kids loved it
        My contract runs out in June and I signed it ages ago
        I got the job and start in June
        She said she'd come in June
        They extended my visa until June
        护照已经办好了，六月去日本
        In [June], we went to Oslo => 2023-06-01..2023-06-30
        I'm sure [Friday] was great => 2024-03-08
        I paid the rent for [February] => 2024-02-01..2024-02-29
        The passport that I got is valid until [December] => 2024-12-01..2024-12-31
        The wedding is in [December], though we met long ago => 2024-12-01..2024-12-31
        My lease expires in [January] => 2025-01-01..2025-01-31
        Here is a photo from [December] => 2023-12-01..2023-12-31
        This is the place where we met in [June] => 2023-06-01..2023-06-30
        It is hot, but in [June] it rained => 2023-06-01..2023-06-30
        We saw Rome in [May] and Oslo in [June] => 2023-05-01..2023-05-31, 2023-06-01..2023-06-30",
    );
}

#[test]
fn weekdays_that_may_be_a_routine_give_no_date() {
    check(
        dates,
        "I'm in the office tues and weds.
        I'm in the office tues-thurs
        gym mon, wed and fri
        Yoga is Tuesday/Thursday
        She has the kids on Saturday and Sunday
        I teach on Friday
        I work from Tuesday to Thursday
        我周二和周三在办公室
        我周二周三在办公室
        I'm meeting them [Thursday] and [Friday] => 2024-03-14, 2024-03-15
        I was in Rome on [Monday] and [Tuesday] => 2024-03-11, 2024-03-12
        I'll be in the office [thurs] and [fri] => 2024-03-14, 2024-03-15
        I'm away [Thursday to Saturday] => 2024-03-14..2024-03-16
        I'm in [next Tuesday] and [Wednesday] => 2024-03-19, 2024-03-20
        I'm in [weds] and [thurs next week] => 2024-03-20, 2024-03-21",
    );
    check(query_dates, "In the office [tues] and [weds]? => 2024-03-12, 2024-03-13");
}

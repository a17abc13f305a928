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

#[test]
fn routines_as_people_type_them_give_no_date() {
    check(
        dates,
        "Shop's closed Sunday and Monday
        shops closed sunday & monday
        Closed Sunday and Monday.
        Closed on Sunday
        museum closed monday
        The library's closed on Wednesday
        We're normally closed Sunday
        they are also closed tuesday
        The cafe isn't staffed Saturday or Sunday
        we're open tues-sat, closed sunday
        Market's held Wednesday and Saturday
        Bins are collected on Tuesday
        Bins go out on Tuesday
        bin day is thursday
        Yoga is on Tuesday and Thursday
        Class is scheduled for Monday and Wednesday
        I can't do Tuesday or Thursday
        I need to be in the office tuesday and thursday
        I used to swim Tuesday and Thursday
        We always went to my gran's on Sunday
        I've worked Friday and Saturday for years
        I've been going to the gym Monday and Thursday
        I'll be in the office Tuesday and Thursday from now on
        I work Monday and Tuesday, but I'll ask about it
        Sam has football Tuesday evening and Saturday morning
        choir tuesday at 7 and thursday at 6
        wfh mon/fri
        My day off is Wednesday
        Monday is leg day
        Friday's pizza night at ours
        I do the big shop on Saturday
        Book club meets on Thursday
        weekly standup on monday
        I see my therapist on Thursday most weeks
        I tend to visit mum on Sunday
        The pharmacy shuts early on Wednesday
        Cleaner comes on Thursday
        we get paid on friday
        I take my methotrexate on Monday
        The pool's closed for cleaning on Monday
        i never work sunday
        We don't eat meat on Friday
        Sunday is for meal prep
        Rehearsals are Tuesday night
        I'm booked solid monday and tuesday as a rule
        I started doing pilates Tuesday and Thursday
        I switched to Tuesday and Thursday
        my husband works late on thursday
        The bus doesn't run on Sunday
        博物馆周一闭馆
        我周二和周四要上课",
    );
}

#[test]
fn one_occasion_in_the_words_of_a_routine_keeps_its_date() {
    check(
        dates,
        "The shop was closed [Sunday] and [Monday] => 2024-03-10, 2024-03-11
        The shop will be closed [Sunday] and [Monday] => 2024-03-17, 2024-03-18
        Shop's closed [this Sunday] and [Monday] => 2024-03-17, 2024-03-18
        Shop's closed until [Monday] => 2024-03-18
        Shop's closed in [August] => 2024-08-01..2024-08-31
        We closed on the house on [Friday] => 2024-03-08
        The sale closed on [Friday] => 2024-03-08
        I missed the weekly meeting on [Monday] => 2024-03-11
        I've booked [Thursday] and [Friday] off => 2024-03-14, 2024-03-15
        She's going to visit [Thursday] and [Friday] => 2024-03-14, 2024-03-15
        Let's meet [Thursday] or [Friday] => 2024-03-14, 2024-03-15
        [Friday] is the big day => 2024-03-15
        The exam is on [Friday] => 2024-03-15
        We ate at my gran's on [Sunday] => 2024-03-10
        We fly to Rome on [Friday] => 2024-03-15
        I think the exam is on [Friday] => 2024-03-15
        She starts her new job on [Monday] => 2024-03-18
        I have a job interview on [Friday] => 2024-03-15
        I never got the parcel on [Monday] => 2024-03-11
        I can't wait for [Friday] => 2024-03-15
        I need to call mum on [Sunday] => 2024-03-17
        I get back on [Sunday] => 2024-03-17
        That works on [Friday] => 2024-03-15",
    );
}

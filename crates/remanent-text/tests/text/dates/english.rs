//! Dates in English, and holidays in both languages.

use remanent_text::dates;

use super::check;

#[test]
fn written_dates() {
    check(
        dates,
        "The lease began on [June 3rd, 2021]. => 2021-06-03
        Signed [the twenty-first of Sept. 1998] => 1998-09-21
        born [oct two, nineteen ninety-one] => 1991-10-02
        Logged at [2023-11-05]T08:00:00Z => 2023-11-05
        backup_[20231105].tar => 2023-11-05
        Paid [01/02/2024], refunded [25/02/2024] => 2024-02-01, 2024-02-25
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
fn odd_spacing_and_spelling() {
    check(
        dates,
        "Stamped [2022 - 08 - 15] and [6 / Oct / 2021] => 2022-08-15, 2021-10-06
        Born [17.05.88], married [8th, June 2013] => 1988-05-17, 2013-06-08
        notes_[2022_08_15] => 2022-08-15
        Paid on [08152022], billed in [202207]. => 2022-08-15, 2022-07-01..2022-07-31
        It is [Apr. the 9th] => 2024-04-09
        Filed [2021 6th October] and [2020, Nov]. => 2021-10-06, 2020-11-01..2020-11-30
        Come [2morrow] or [Thrusday] or [nextweek] => 2024-03-14, 2024-03-14, 2024-03-18..2024-03-24
        It began [Novmber 3, 2020] => 2020-11-03
        Posted [4d ago], edited [48 hours ago] => 2024-03-09, 2024-03-11
        Rome fell in [476 AD] => 0476-01-01..0476-12-31",
    );
}

#[test]
fn days_by_their_place() {
    check(
        dates,
        "She arrives [the twenty-fifth] => 2024-03-25
        Rent is due on [the 25th of the month] => 2024-03-25
        We close on [the 22]. => 2024-03-22
        I am back [Sat] => 2024-03-16
        Try [Thursday of week 30] => 2024-07-25
        Try [Monday week], or [a week on Thursday] => 2024-03-25, 2024-03-21
        It was [the last Friday of 2022] => 2022-12-30
        Paid on [the last working day of August 2024] => 2024-08-30
        It was [the penultimate day of 2020] => 2020-12-30
        Ship it the [Tuesday following Easter] => 2024-04-02
        We will leave [the day after]. => 2024-03-14
        We met [this day last year] => 2023-03-13
        Open on [2] and [9 June 2021] => 2021-06-02, 2021-06-09",
    );
}

#[test]
fn divisions_of_the_year() {
    check(
        dates,
        "Compare [2Q21], [quarter 4 of 2021] and [Q1 FY22] => 2021-04-01..2021-06-30, 2021-10-01..2021-12-31, 2022-01-01..2022-03-31
        It grew in [2021 second half] => 2021-07-01..2021-12-31
        Planned for [CW 14] and [weeks 30-31] => 2024-04-01..2024-04-07, 2024-07-22..2024-08-04
        Try [week 3 of May] => 2024-05-13..2024-05-19
        Costs [so far this month] => 2024-03-01..2024-03-13
        Compare [the same quarter last year] => 2023-01-01..2023-03-31
        That was the highlight of [the week]! => 2024-03-11..2024-03-17
        It shut [two months after May 2021] => 2021-07-01..2021-07-31
        It rained [earlier last month] => 2024-02-01..2024-02-15
        Hits of [the twenty-tens] => 2010-01-01..2019-12-31",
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
fn ranges_that_share_their_words() {
    check(
        dates,
        "Away [from April 29 to 2]. => 2024-04-29..2024-05-02
        Away [from 29 to 2 May] => 2024-04-29..2024-05-02
        Away [4/8-12] => 2024-04-08..2024-04-12
        Away [Mon 25 - Thu 28 March] => 2024-03-25..2024-03-28
        Away in [June from the 3rd to the 6th] => 2024-06-03..2024-06-06
        I taught in [2019 from April through July] => 2019-04-01..2019-07-31
        Shut [from 6pm on April 2 to 9am on April 4] => 2024-04-02..2024-04-04
        Shut [from the end of May to the middle of July] => 2024-06-01..2024-07-15
        It came [between 3 and 5 days ago] => 2024-03-08..2024-03-10
        Reply [within a week of April 2] => 2024-04-02..2024-04-09",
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
fn holidays_of_other_calendars() {
    check(
        dates,
        "[Ramadan 2024], [Eid 2024] and [Eid al-Adha 2022] => 2024-03-11, 2024-04-10, 2022-07-09
        [Diwali 2020] and [Diwali 2025] => 2020-11-14, 2025-10-20
        [Passover 2024], [Rosh Hashanah 2024] and [Yom Kippur 2021] => 2024-04-23, 2024-10-03, 2021-09-16
        [Hanukkah 2023] and [Hanukkah 2024] => 2023-12-08, 2024-12-26",
    );
}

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

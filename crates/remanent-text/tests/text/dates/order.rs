//! Whether the day or the month comes first.

use remanent_text::DateOrder::{DayFirst, MonthFirst};
use remanent_text::{dates, dates_in_order, query_dates};

use super::check;

#[test]
fn with_no_order_an_ambiguous_date_is_left_out() {
    let table = "My operation is on 03/04/2027.
        born 5/6/88, dated 03-04-2027, due 4/5, on 03042027, on 5.12
        Away from 10/1/2024 to 10/7/2024
        Paid on [25/03/2024] and [03/26/2024], refunded on 03/04/2024 => 2024-03-25, 2024-03-26
        It is on [04/04/2027], or [2027/03/04] => 2027-04-04, 2027-03-04
        Termin: [3.4.2027] => 2027-04-03
        On [Friday 5/4/2024] or [Saturday 5/4/2024] => 2024-04-05, 2024-05-04
        我们[2024/3/4]见 => 2024-03-04";
    check(dates, table);
    check(query_dates, table);
}

#[test]
fn other_dates_in_the_text_give_the_order() {
    check(
        |text, said| dates_in_order(text, said, || unreachable!()),
        "I flew on [25/03/2027]. It is on [03/04/2027]. => 2027-03-25, 2027-04-03
        It is on [03/04/2027]. I flew on [03/25/2027]. => 2027-03-04, 2027-03-25
        Away [from 1/4/2024 to 14/4/2024] => 2024-04-01..2024-04-14
        I used 3/4 of a cup, 2-3 times, [yesterday] => 2024-03-12",
    );
}

#[test]
fn a_known_order_is_followed() {
    check(
        |text, said| dates_in_order(text, said, || Some(DayFirst)),
        "It is on [03/04/2027], due [4/5] => 2027-04-03, 2024-05-04
        It is on [2027/03/04] => 2027-03-04
        我们[5.6号]出发 => 2024-05-06",
    );
    check(
        |text, said| dates_in_order(text, said, || Some(MonthFirst)),
        "It is on [03/04/2027], due [4/5], or [3.4.2027] => 2027-03-04, 2024-04-05, 2027-03-04",
    );
}

//! Holidays by their English names. Where countries differ, the United States' day is meant.

use super::{words, years};
use crate::dates::calendar::Holiday::{
    self, Diwali, Easter, Fixed, Hanukkah, Islamic, Lunar, RoshHashanah, SolarTerm, Thanksgiving,
    Weekday,
};
use crate::dates::calendar::{Cycle, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::{Expr, Which};

/// A name comes before any other that it begins with.
const NAMES: &[(&str, Holiday)] = &[
    ("new year's eve|new years eve|new year eve|nye", Fixed(12, 31)),
    ("new year's day|new years day|new year day|new year's|new years|yuandan", Fixed(1, 1)),
    ("chinese new year|lunar new year|spring festival", Lunar(1, 1)),
    ("lantern festival", Lunar(1, 15)),
    ("australia day", Fixed(1, 26)),
    (
        "martin luther king day|martin luther king jr day|martin luther king jr. day|mlk day\
         |martin luther king's day|martin luther king's birthday",
        Weekday(1, 3, 1),
    ),
    ("groundhog day", Fixed(2, 2)),
    ("valentine's day|valentines day|valentine day|valentine's|valentines", Fixed(2, 14)),
    ("presidents' day|president's day|presidents day", Weekday(2, 3, 1)),
    ("international women's day|women's day|womens day", Fixed(3, 8)),
    ("st patrick's day|st patricks day|st paddy's day|saint patrick's day", Fixed(3, 17)),
    ("patrick's day|patricks day|saint patrick", Fixed(3, 17)),
    ("mardi gras|shrove tuesday|pancake day", Easter(-47)),
    ("ash wednesday", Easter(-46)),
    ("palm sunday", Easter(-7)),
    ("maundy thursday", Easter(-3)),
    ("pentecost|whit sunday", Easter(49)),
    ("good friday", Easter(-2)),
    ("easter monday", Easter(1)),
    ("easter sunday|easter day|easter", Easter(0)),
    ("april fools' day|april fool's day|april fools day|april fools", Fixed(4, 1)),
    ("earth day", Fixed(4, 22)),
    ("may day|international workers' day|international workers day", Fixed(5, 1)),
    ("mother's day|mothers day|mothers' day", Weekday(5, 2, 7)),
    ("cinco de mayo", Fixed(5, 5)),
    ("memorial day", Weekday(5, -1, 1)),
    ("dragon boat festival", Lunar(5, 5)),
    ("father's day|fathers day|fathers' day", Weekday(6, 3, 7)),
    ("juneteenth", Fixed(6, 19)),
    ("canada day", Fixed(7, 1)),
    ("independence day", Fixed(7, 4)),
    ("bastille day", Fixed(7, 14)),
    ("labor day|labour day", Weekday(9, 1, 1)),
    ("mid-autumn festival|mid autumn festival", Lunar(8, 15)),
    ("columbus day", Weekday(10, 2, 1)),
    ("halloween", Fixed(10, 31)),
    ("all saints' day|all saints day", Fixed(11, 1)),
    ("all souls' day|all souls day", Fixed(11, 2)),
    ("guy fawkes night|guy fawkes day|bonfire night", Fixed(11, 5)),
    ("veterans day|veterans' day|remembrance day|singles day|singles' day", Fixed(11, 11)),
    ("thanksgiving day|thanksgiving|thanks giving day|thanks giving", Thanksgiving(0)),
    ("black friday", Thanksgiving(1)),
    ("cyber monday", Thanksgiving(4)),
    ("christmas eve|xmas eve", Fixed(12, 24)),
    ("christmas day|christmas|xmas", Fixed(12, 25)),
    ("boxing day", Fixed(12, 26)),
    ("washington's birthday|washingtons birthday", Weekday(2, 3, 1)),
    ("arbor day", Weekday(4, -1, 5)),
    ("anzac day", Fixed(4, 25)),
    ("st george's day|saint george's day|george's day", Fixed(4, 23)),
    ("children's day|childrens day", Fixed(6, 1)),
    ("flag day", Fixed(6, 14)),
    ("indigenous peoples' day|indigenous peoples day", Weekday(10, 2, 1)),
    ("holy saturday|easter saturday", Easter(-1)),
    ("ascension day", Easter(39)),
    ("whit monday", Easter(50)),
    ("trinity sunday", Easter(56)),
    ("tomb sweeping day|tomb-sweeping day|qingming", SolarTerm(15)),
    ("islamic new year", Islamic(1, 1)),
    ("ramadan", Islamic(9, 1)),
    ("eid al-adha|eid al adha|eid ul-adha|eid ul adha|eid-al-adha", Islamic(12, 10)),
    ("eid al-fitr|eid al fitr|eid ul-fitr|eid ul fitr|eid-al-fitr|eid", Islamic(10, 1)),
    ("passover", RoshHashanah(-163)),
    ("rosh hashanah|rosh hashana", RoshHashanah(0)),
    ("yom kippur", RoshHashanah(9)),
    ("hanukkah|hanukah|chanukah", Hanukkah),
    ("diwali|deepavali", Diwali),
];

/// "Christmas", "last Easter", "Halloween weekend 2021".
pub fn holiday(c: &mut Cursor) -> Option<Expr> {
    ensure(!c.previous().is("a") && (c.peek().capitalised || !c.previous().is("of")))?;
    let which = words::which(c);
    // The table is long, and these begin nothing in it.
    ensure(!c.peek().is("the|a|in|of|from|and|day|days|week|weeks|month|year|today"))?;
    ensure(words::month(c.peek().text).is_none() || c.token(1).is("day|fool|fools"))?;
    // "The new year" is all of it.
    let on_the_day =
        c.previous().is("on|at|for|before|after|until|till|over|since|next|last|to|and");
    let holiday =
        c.choose(NAMES).or_else(|| (on_the_day && c.eat("new year")).then_some(Fixed(1, 1)));
    let holiday = Cycle::Holiday(holiday?);
    ensure(!c.sees("egg|eggs|island|tree|lights|movie|movies|music|song|songs|carol"))?;
    let spans = [("weekend", Unit::Weekend), ("week", Unit::Week)];
    let around = c.choose(&spans);
    let day = match years::qualifier(c) {
        Some(year) => year.at(holiday),
        None => Expr::Recurring(holiday, which.unwrap_or(Which::Open)),
    };
    Some(match around.or_else(|| c.choose(&spans)) {
        Some(unit) => Expr::Around(unit, Box::new(day)),
        None => day,
    })
}

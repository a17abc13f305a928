//! The English vocabulary of dates.

use super::numbers;
use crate::dates::calendar::{Cycle, Unit};
use crate::dates::cursor::Cursor;
use crate::dates::expr::Which;
use crate::dates::tokens::{Role, Token};

/// The role of `word` in a date. No rule is tried at a word that is missing here.
pub fn role(word: &str) -> Role {
    match word {
        "the" | "a" | "an" | "of" | "in" | "and" | "or" | "from" | "between" | "within"
        | "this" | "last" | "next" | "past" | "coming" | "upcoming" | "previous" | "prior"
        | "following" | "current" | "early" | "earlier" | "mid" | "middle" | "late" | "later"
        | "beginning" | "start" | "end" | "rest" | "remainder" | "final" | "half" | "few"
        | "couple" | "several" | "other" | "business" | "working" | "work" | "calendar"
        | "fiscal" | "new" | "good" | "black" | "cyber" | "boxing" | "saint" | "st" | "s"
        | "labor" | "labour" | "memorial" | "independence" | "veterans" | "presidents"
        | "president" | "columbus" | "mother" | "mothers" | "father" | "fathers" | "earth"
        | "chinese" | "lunar" | "dragon" | "boat" | "martin" | "luther" | "king" | "jr" | "ash"
        | "palm" | "groundhog" | "international" | "women" | "womens" | "workers" | "all"
        | "saints" | "hundred" | "nxt" | "starting" | "after" | "less" | "fewer" | "than"
        | "under" | "lantern" | "australia" | "shrove" | "pancake" | "maundy" | "whit"
        | "canada" | "bastille" | "souls" | "guy" | "fawkes" | "bonfire" | "remembrance"
        | "singles" | "paddy" | "same" | "so" | "far" | "latter" | "remaining" | "financial"
        | "arbor" | "anzac" | "george" | "children" | "childrens" | "flag" | "indigenous"
        | "peoples" | "holy" | "ascension" | "trinity" | "tomb" | "sweeping" | "islamic"
        | "rosh" | "yom" | "preceding" | "trailing" | "most" | "recent" | "another" | "thanks"
        | "eve" | "close" | "tail" | "my" | "whole" | "entire" | "ad" | "penultimate" => {
            Role::Prefix
        }
        "washington" | "washingtons" | "qingming" | "ramadan" | "eid" | "passover" | "hashanah"
        | "hashana" | "kippur" | "hanukkah" | "hanukah" | "chanukah" | "diwali" | "deepavali"
        | "cw" | "sy" | "qtd" | "eow" | "hours" | "giving" | "yuandan" | "nights" => Role::Anchor,
        "today" | "tonight" | "tonite" | "tomorrow" | "tommorow" | "tmrw" | "tmr" | "tmw"
        | "tomoz" | "yesterday" | "yday" | "ystd" | "night" | "nite" | "morning" | "afternoon"
        | "evening" | "now" | "christmas" | "xmas" | "easter" | "halloween" | "thanksgiving"
        | "valentine" | "valentines" | "patrick" | "patricks" | "juneteenth" | "mlk" | "nye"
        | "mardi" | "q" | "h" | "cy" | "fy" | "ytd" | "eoy" | "eom" | "eod" | "mtd" | "midweek"
        | "w" | "thousand" | "thousands" | "festival" | "pentecost" | "cinco" | "mondays"
        | "tuesdays" | "wednesdays" | "thursdays" | "fridays" | "saturdays" | "sundays" => {
            Role::Anchor
        }
        _ if month(word).is_some()
            || weekday(word).is_some()
            || unit(word).is_some()
            || season(word).is_some()
            || decade(word).is_some() =>
        {
            Role::Anchor
        }
        // "The third" may be a date. "One" is too common to count alone.
        _ => match (numbers::cardinal_word(word), numbers::ordinal_word(word)) {
            (Some(1..=18), _) => Role::Prefix,
            (None, None) => Role::Other,
            _ => Role::Anchor,
        },
    }
}

pub fn month(word: &str) -> Option<i32> {
    Some(match word {
        "january" | "jan" => 1,
        "february" | "feb" => 2,
        "march" | "mar" => 3,
        "april" | "apr" => 4,
        "may" => 5,
        "june" | "jun" => 6,
        "july" | "jul" => 7,
        "august" | "aug" => 8,
        "september" | "sep" | "sept" => 9,
        "october" | "oct" => 10,
        "november" | "nov" => 11,
        "december" | "dec" => 12,
        _ => return None,
    })
}

pub fn weekday(word: &str) -> Option<i32> {
    Some(match word {
        "monday" | "mon" => 1,
        "tuesday" | "tue" | "tues" => 2,
        "wednesday" | "wed" | "weds" => 3,
        "thursday" | "thu" | "thur" | "thurs" => 4,
        "friday" | "fri" => 5,
        "saturday" | "sat" => 6,
        "sunday" | "sun" => 7,
        _ => return None,
    })
}

pub fn season(word: &str) -> Option<Cycle> {
    Some(match word {
        "spring" => Cycle::SPRING,
        "summer" => Cycle::SUMMER,
        "autumn" | "fall" => Cycle::AUTUMN,
        "winter" => Cycle::WINTER,
        _ => return None,
    })
}

pub fn decade(word: &str) -> Option<i32> {
    Some(match word {
        "noughties" => 0,
        "tens" => 10,
        "twenties" => 20,
        "thirties" => 30,
        "forties" => 40,
        "fifties" => 50,
        "sixties" => 60,
        "seventies" => 70,
        "eighties" => 80,
        "nineties" => 90,
        _ => return None,
    })
}

pub fn unit(word: &str) -> Option<Unit> {
    Some(match word.strip_suffix('s').unwrap_or(word) {
        "day" => Unit::Day,
        "workday" | "weekday" => Unit::Workday,
        "weekend" | "wknd" | "wkend" => Unit::Weekend,
        "workweek" => Unit::Workweek,
        "week" | "wk" => Unit::Week,
        "fortnight" => Unit::Fortnight,
        "month" | "mo" | "mth" => Unit::Month,
        "quarter" | "qtr" => Unit::Quarter,
        "year" | "yr" => Unit::Year,
        "decade" => Unit::Decade,
        "century" | "centurie" => Unit::Century,
        _ => return None,
    })
}

/// Reads a unit of one word or two.
pub fn read_unit(c: &mut Cursor) -> Option<Unit> {
    c.attempt(|c| {
        let working = c.eat("business|working|work");
        c.eat("calendar|fiscal|financial");
        match (working, c.word(unit)?) {
            (true, Unit::Day) => Some(Unit::Workday),
            (true, Unit::Week) => Some(Unit::Workweek),
            (_, unit) => Some(unit),
        }
    })
}

/// Reads "this", "last", "next" and their like.
pub fn which(c: &mut Cursor) -> Option<Which> {
    let (which, length) = match (c.peek().text, c.token(1).text) {
        ("this", "past" | "last") => (Which::Last, 2),
        ("this", "coming" | "upcoming" | "next") => (Which::Coming, 2),
        ("most", "recent") => (Which::Last, 2),
        ("this" | "current", _) => (Which::This, 1),
        ("last" | "past" | "previous" | "prior" | "preceding" | "trailing", _) => (Which::Last, 1),
        ("next" | "nxt" | "following", _) => (Which::Next, 1),
        ("coming" | "upcoming", _) => (Which::Coming, 1),
        _ => return None,
    };
    (0..length).for_each(|_| c.advance());
    Some(which)
}

/// Whether `token` is about travel or availability, and so may take a date without "on".
pub fn is_availability_word(token: &Token) -> bool {
    token.is(
        "back|away|out|off|home|gone|leave|leaves|leaving|return|returns|returning|arrive|arrives\
         |arriving|available|unavailable|busy|closed",
    )
}

/// Whether a number before `token` is a quantity.
pub fn is_measure(token: &Token) -> bool {
    token.is_word()
        && (unit(token.text).is_some() && token.text.ends_with('s')
            || token.is(
                "word|words|characters|chars|tokens|pages|lines|steps|times|points|people|users\
                 |items|rows|calories|kcal|dollars|bucks|euros|pounds|usd|eur|gbp|percent|miles\
                 |km|meters|metres|feet|ft|sq|square|kg|lbs|mg|ml|px|pixels|bytes|kb|mb|gb|hz\
                 |mhz|rpm|ms|seconds|minutes|mins|hours|hrs|am|pm|x|cup|cups|tsp|tbsp|per",
            ))
}

/// Whether `token` looks like a plural noun, which a number before it would be counting.
pub fn is_plural(token: &Token) -> bool {
    token.is_word()
        && !token.capitalised
        && token.text.len() > 3
        && token.text.ends_with('s')
        && !token.is("this|does|seems|looks|works|sounds|feels|unless|plus|thanks|starts|ends")
}

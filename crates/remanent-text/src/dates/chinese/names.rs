//! Holidays and reigns by their Chinese names.

use crate::dates::calendar::Holiday::{
    self, Easter, Fixed, Lunar, SolarTerm, Thanksgiving, Weekday,
};

/// A name comes before any other that it begins with.
pub const HOLIDAYS: &[(&str, Holiday)] = &[
    ("元旦节|元旦", Fixed(1, 1)),
    ("除夕夜|除夕|大年三十|年三十", Lunar(1, 0)),
    ("春节|农历新年", Lunar(1, 1)),
    ("元宵节", Lunar(1, 15)),
    ("情人节", Fixed(2, 14)),
    ("三八妇女节|妇女节|三八节", Fixed(3, 8)),
    ("植树节", Fixed(3, 12)),
    ("愚人节", Fixed(4, 1)),
    ("清明节|清明", SolarTerm(15)),
    ("复活节", Easter(0)),
    ("五一劳动节|劳动节|五一节|五一", Fixed(5, 1)),
    ("五四青年节|青年节", Fixed(5, 4)),
    ("母亲节", Weekday(5, 2, 7)),
    ("六一儿童节|儿童节", Fixed(6, 1)),
    ("端午节|端午", Lunar(5, 5)),
    ("父亲节", Weekday(6, 3, 7)),
    ("夏至", SolarTerm(90)),
    ("七夕节|七夕", Lunar(7, 7)),
    ("中元节", Lunar(7, 15)),
    ("教师节", Fixed(9, 10)),
    ("中秋节|中秋", Lunar(8, 15)),
    ("国庆节|国庆|十一假期", Fixed(10, 1)),
    ("重阳节", Lunar(9, 9)),
    ("万圣节", Fixed(10, 31)),
    ("双十一|光棍节", Fixed(11, 11)),
    ("感恩节", Thanksgiving(0)),
    ("冬至", SolarTerm(270)),
    ("平安夜|圣诞夜", Fixed(12, 24)),
    ("圣诞节|圣诞", Fixed(12, 25)),
    ("腊八节", Lunar(12, 8)),
];

/// The first year of the Republic's calendar, of the Qing reigns and of well-known earlier ones.
pub const ERAS: &[(&str, i32)] = &[
    ("民国", 1912),
    ("宣统", 1909),
    ("光绪", 1875),
    ("同治", 1862),
    ("咸丰", 1851),
    ("道光", 1821),
    ("嘉庆", 1796),
    ("乾隆", 1736),
    ("雍正", 1723),
    ("康熙", 1662),
    ("顺治", 1644),
    ("崇祯", 1628),
    ("万历", 1573),
    ("嘉靖", 1522),
    ("永乐", 1403),
    ("洪武", 1368),
    ("开元", 713),
    ("贞观", 627),
];

//! The headings of a profile.

use serde::{Deserialize, Serialize};

/// What a fact is about. The order is that of a profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// Name, age, origin, languages and contact details.
    Identity,
    /// Where and how someone lives.
    Home,
    /// Jobs and projects.
    Work,
    /// Schools, courses and degrees.
    Education,
    /// Family, partners and friends.
    People,
    /// Animals that someone keeps.
    Pets,
    /// Conditions, allergies and treatments.
    Health,
    /// Diet, and tastes in food and drink.
    Food,
    /// Hobbies, sports and the arts.
    Interests,
    /// Other tastes, and how someone wants to be helped.
    Preferences,
    /// Things and money.
    Possessions,
    /// Goals, appointments and deadlines.
    Plans,
    /// What has happened.
    Events,
    /// Anything else.
    Other,
}

impl Topic {
    /// Every topic, in order.
    pub const ALL: [Self; 14] = [
        Self::Identity,
        Self::Home,
        Self::Work,
        Self::Education,
        Self::People,
        Self::Pets,
        Self::Health,
        Self::Food,
        Self::Interests,
        Self::Preferences,
        Self::Possessions,
        Self::Plans,
        Self::Events,
        Self::Other,
    ];

    /// The heading, in English or Chinese.
    pub fn name(self, chinese: bool) -> &'static str {
        let names = match self {
            Self::Identity => ("Identity", "个人信息"),
            Self::Home => ("Home", "居住"),
            Self::Work => ("Work", "工作"),
            Self::Education => ("Education", "教育"),
            Self::People => ("People", "家人朋友"),
            Self::Pets => ("Pets", "宠物"),
            Self::Health => ("Health", "健康"),
            Self::Food => ("Food", "饮食"),
            Self::Interests => ("Interests", "兴趣爱好"),
            Self::Preferences => ("Preferences", "偏好"),
            Self::Possessions => ("Possessions", "财物"),
            Self::Plans => ("Plans", "计划"),
            Self::Events => ("Events", "经历"),
            Self::Other => ("Other", "其他"),
        };
        if chinese { names.1 } else { names.0 }
    }
}

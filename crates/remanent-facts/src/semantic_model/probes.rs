//! Reference sentences, for calibrating a model's cosines and for assigning topics.

use crate::Topic;

/// Pairs of paraphrases, on unrelated subjects.
pub(super) const PARAPHRASES: [[&str; 2]; 4] = [
    ["I am scared of heights.", "Heights frighten me."],
    ["My aunt repairs clocks.", "My aunt fixes clocks for a living."],
    ["I grow tomatoes on my balcony.", "I have tomato plants on the balcony."],
    ["The lease ends in June.", "June is when the lease runs out."],
];

pub(super) const TOPICS: [(Topic, &str); 20] = [
    (Topic::Identity, "My name, age, gender, nationality and the languages I speak."),
    (Topic::Home, "I live in a house, in my neighbourhood, with a garden and furniture."),
    (Topic::Work, "My job, my career, my company and my colleagues at the office."),
    (Topic::Work, "I run my own business and have customers."),
    (Topic::Work, "I am building a software project with my team."),
    (Topic::Education, "I am studying for a course and exams at school."),
    (Topic::People, "My family, my children, my partner and my friends."),
    (Topic::Pets, "I look after my pets, a dog and a cat."),
    (Topic::Health, "My health, my illness, my sleep and the medicine I take."),
    (Topic::Food, "The food I eat, cook and drink."),
    (Topic::Interests, "I play sports, exercise and spend time outdoors."),
    (Topic::Interests, "I enjoy books, films, video games and art."),
    (Topic::Interests, "I play and listen to music."),
    (Topic::Preferences, "I prefer answers written in a certain style."),
    (Topic::Possessions, "I bought and own a car, gadgets, clothes and shoes."),
    (Topic::Possessions, "My money, savings, budget and debts."),
    (Topic::Plans, "My deadline, my goal and my upcoming appointment."),
    (Topic::Events, "I went on a trip and visited another city."),
    (Topic::Events, "I attended an event last week."),
    (Topic::Interests, "I volunteer for a charity in my community."),
];

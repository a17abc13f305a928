//! How far a score stands out from the rest.

/// A running mean and deviation.
#[derive(Clone, Copy, Default)]
pub(super) struct Spread {
    count: f64,
    sum: f64,
    squares: f64,
}

/// How many messages the prior counts for. It steadies a store of three notes and fades in a large one.
const PRIOR_COUNT: f64 = 12.0;

impl Spread {
    pub fn add(&mut self, value: f32) {
        let value = f64::from(value);
        self.count += 1.0;
        self.sum += value;
        self.squares += value * value;
    }

    /// Settles the mean and deviation, drawn towards those that unrelated messages are expected to have.
    pub fn with_prior(self, mean: f32, deviation: f32) -> Standard {
        let (prior_mean, prior_deviation) = (f64::from(mean), f64::from(deviation));
        let count = self.count + PRIOR_COUNT;
        let mean = (self.sum + PRIOR_COUNT * prior_mean) / count;
        let squares =
            (self.squares + PRIOR_COUNT * (prior_mean.powi(2) + prior_deviation.powi(2))) / count;
        Standard {
            mean: mean as f32,
            per_unit: (squares - mean * mean).max(1e-12).sqrt().recip() as f32,
        }
    }
}

/// Turns scores into deviations from their mean.
#[derive(Clone, Copy)]
pub(super) struct Standard {
    mean: f32,
    per_unit: f32,
}

impl Standard {
    pub fn of(self, value: f32) -> f32 {
        (value - self.mean) * self.per_unit
    }
}

//! How far a score stands out from the rest.

/// A running mean and deviation.
#[derive(Clone, Copy, Default)]
pub(super) struct RunningStats {
    count: f64,
    sum: f64,
    squares: f64,
}

/// How many messages the prior counts for. It steadies a store of three notes and fades in a large one.
const PRIOR_COUNT: f64 = 12.0;

impl RunningStats {
    /// Counts `count` values as zeros, until they are [included](Self::include).
    pub fn of_zeros(count: usize) -> Self {
        Self { count: count as f64, ..Self::default() }
    }

    pub fn include(&mut self, value: f32) {
        let value = f64::from(value);
        self.sum += value;
        self.squares += value * value;
    }

    /// The spread of those `values` that are not NaN and whose flag is `wanted`.
    pub fn of_selected(values: &[f32], flags: &[bool], wanted: bool) -> Self {
        // Short runs in single precision, lane by lane, are what the compiler can vectorise.
        const LANES: usize = 8;
        let mut stats = Self::default();
        for (values, flags) in values.chunks(32 * LANES).zip(flags.chunks(32 * LANES)) {
            let (mut counts, mut sums, mut squares) =
                ([0.0_f32; LANES], [0.0_f32; LANES], [0.0_f32; LANES]);
            let mut add = |lane: usize, value: f32, flag: bool| {
                let chosen = (flag == wanted) & !value.is_nan();
                let value = if chosen { value } else { 0.0 };
                counts[lane] += if chosen { 1.0 } else { 0.0 };
                sums[lane] += value;
                squares[lane] += value * value;
            };
            let ((rows, last_values), (flag_rows, last_flags)) =
                (values.as_chunks::<LANES>(), flags.as_chunks::<LANES>());
            for (values, flags) in rows.iter().zip(flag_rows) {
                (0..LANES).for_each(|lane| add(lane, values[lane], flags[lane]));
            }
            last_values.iter().zip(last_flags).for_each(|(&value, &flag)| add(0, value, flag));
            let total = |lanes: [f32; LANES]| lanes.map(f64::from).iter().sum::<f64>();
            stats.count += total(counts);
            stats.sum += total(sums);
            stats.squares += total(squares);
        }
        stats
    }

    /// Takes each value as standing for `weight` of them.
    pub fn weighted(self, weight: f64) -> Self {
        Self { count: self.count * weight, sum: self.sum * weight, squares: self.squares * weight }
    }

    /// Settles the mean and deviation, drawn towards those that unrelated messages are expected to have.
    pub fn with_prior(self, mean: f32, deviation: f32) -> Standardiser {
        let (prior_mean, prior_deviation) = (f64::from(mean), f64::from(deviation));
        let count = self.count + PRIOR_COUNT;
        let mean = (self.sum + PRIOR_COUNT * prior_mean) / count;
        let squares =
            (self.squares + PRIOR_COUNT * (prior_mean.powi(2) + prior_deviation.powi(2))) / count;
        Standardiser {
            mean: mean as f32,
            inverse_deviation: (squares - mean * mean).max(1e-12).sqrt().recip() as f32,
        }
    }
}

/// Turns scores into deviations from their mean.
#[derive(Clone, Copy)]
pub(super) struct Standardiser {
    mean: f32,
    inverse_deviation: f32,
}

impl Standardiser {
    pub fn of(self, value: f32) -> f32 {
        (value - self.mean) * self.inverse_deviation
    }
}

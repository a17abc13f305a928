//! The mean and standard deviation of scores, for computing z-scores.

/// Running sums, from which the mean and standard deviation follow.
#[derive(Clone, Copy, Default)]
pub(super) struct RunningStats {
    count: f64,
    sum: f64,
    squares: f64,
}

/// The prior's pseudo-count. It stabilises a tiny index, and is negligible in a large one.
const PRIOR_COUNT: f64 = 12.0;

impl RunningStats {
    /// Starts with `count` zeros. Each call of [`Self::include`] replaces one of them.
    pub fn of_zeros(count: usize) -> Self {
        Self { count: count as f64, ..Self::default() }
    }

    pub fn include(&mut self, value: f32) {
        let value = f64::from(value);
        self.sum += value;
        self.squares += value * value;
    }

    /// The statistics of the `values` that are not NaN and whose flag equals `wanted`.
    pub fn of_selected(values: &[f32], flags: &[bool], wanted: bool) -> Self {
        // The compiler can vectorise short runs of single-precision sums in separate lanes.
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

    /// Counts each value `weight` times.
    pub fn weighted(self, weight: f64) -> Self {
        Self { count: self.count * weight, sum: self.sum * weight, squares: self.squares * weight }
    }

    /// Computes the mean and standard deviation, shrunk towards a prior for unrelated messages.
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

/// Converts scores to z-scores.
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

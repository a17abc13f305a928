//! An embedding, quantised to one byte per dimension.

#[derive(Clone)]
pub(crate) struct QuantisedVector {
    parts: Box<[i8]>,
    length: f32,
}

impl QuantisedVector {
    pub fn new(vector: &[f32]) -> Self {
        let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, x| largest.max(x.abs()));
        let parts: Box<[i8]> = vector.iter().map(|x| (x / largest * 127.0) as i8).collect();
        Self { length: dot(&parts, &parts).sqrt().max(1.0), parts }
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.parts, &other.parts) / (self.length * other.length)
    }

    pub fn bytes(&self) -> usize {
        self.parts.len()
    }
}

fn dot(a: &[i8], b: &[i8]) -> f32 {
    a.iter().zip(b).map(|(&a, &b)| i64::from(a) * i64::from(b)).sum::<i64>() as f32
}

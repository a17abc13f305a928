pub(super) struct Classifier {
    pub model: &'static str,
    pub bias: f32,
    pub step: f32,
    pub weights: &'static [i8],
}
pub(super) static CLASSIFIERS: [Classifier; 0] = [];

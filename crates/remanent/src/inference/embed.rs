//! Embeds texts that callers supply.

use super::{Models, PASSAGE_TOKENS};
use crate::model::{Error, Result};

impl Models {
    pub fn embed(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vec<f32>>> {
        let most = self.settings.limits.page_size;
        if texts.len() > most {
            return Err(Error::invalid(format!("there are over {most} texts (page_size)")));
        }
        let (mut masked, mut passages) = (Vec::new(), Vec::new());
        for text in texts.iter().map(AsRef::as_ref) {
            self.settings.limits.check_text("input", text).map_err(Error::invalid)?;
            masked.push(self.settings.config.secrets.mask(text));
        }
        for text in &masked {
            let own = remanent_text::passages(text, PASSAGE_TOKENS);
            // Servers refuse an empty text.
            passages.push(if text.trim().is_empty() { vec![" "] } else { own });
        }
        let mut vectors = self.model()?.embed_texts(&passages.concat())?.into_iter();
        Ok(passages.iter().map(|own| mean(own.iter().zip(&mut vectors))).collect())
    }
}

fn mean<'a>(passages: impl Iterator<Item = (&'a &'a str, Vec<f32>)>) -> Vec<f32> {
    let mut sum = Vec::new();
    for (passage, vector) in passages {
        sum.resize(vector.len(), 0.0);
        sum.iter_mut().zip(vector).for_each(|(sum, it)| *sum += it * passage.len() as f32);
    }
    let length = sum.iter().map(|it| it * it).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    sum.into_iter().map(|it| it / length).collect()
}

//! Terms, sentences and dates in English and Chinese, for Remanent.

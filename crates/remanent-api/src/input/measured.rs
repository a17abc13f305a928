//! Checks the size and depth of JSON before it is parsed.

use remanent::Limits;

use crate::{Code, Error, Result};

/// A request wraps a record in an object and an array.
const WRAPPING_LEVELS: usize = 2;

/// JSON that has passed the request limits.
#[derive(Clone, Copy)]
pub struct Measured<'a> {
    pub(super) json: &'a [u8],
    /// The approximate number of values, including keys.
    pub values: usize,
}

impl<'a> Measured<'a> {
    /// Fails if the JSON exceeds a limit.
    pub fn new(json: &'a [u8], limits: &Limits) -> Result<Self> {
        Ok(Self { json, values: count_values(json, limits)? })
    }
}

fn count_values(json: &[u8], limits: &Limits) -> Result<usize> {
    if json.len() > limits.request_bytes {
        return Err(Error::request_too_large(limits));
    }
    let (mut values, mut depth, mut bytes) = (1, 0_usize, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => {
                while bytes.find(|&&byte| byte == b'"' || byte == b'\\') == Some(&b'\\') {
                    bytes.next();
                }
            }
            b'[' | b'{' => (values, depth) = (values + 1, depth + 1),
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' | b':' => values += 1,
            _ => continue,
        }
        if depth > limits.json_depth + WRAPPING_LEVELS {
            let most = limits.json_depth;
            return Err(Error::invalid(format!(
                "the request is nested over the limit of {most} (json_depth)"
            )));
        }
        if values > limits.request_values {
            let most = limits.request_values;
            let cause = format!("the request has over {most} JSON values (request_values)");
            return Err(Error::new(Code::TooLarge, cause));
        }
    }
    Ok(values)
}

impl Error {
    /// Returns the error for a request over `request_bytes`.
    pub fn request_too_large(limits: &Limits) -> Self {
        let most = limits.request_bytes;
        let cause = format!("the request is over the limit of {most} bytes (request_bytes)");
        Self::new(Code::TooLarge, cause)
    }
}

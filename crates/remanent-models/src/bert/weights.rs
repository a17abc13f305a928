//! A memory-mapped `model.safetensors`, and the adapter that may lie over it.

use std::fs::File;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use safetensors::SafeTensors;
use safetensors::tensor::{Dtype, Metadata, TensorInfo};

use crate::digest::Digest;
use crate::{Error, Result};

/// The file's tensors, read as `f32` on demand. An adapter's tensor hides one of the same name.
pub(crate) struct Weights {
    path: PathBuf,
    map: Mmap,
    header: Header,
    adapter: Option<(&'static [u8], Header)>,
}

struct Header {
    data_start: usize,
    metadata: Metadata,
}

/// Where a tensor lies in its [`Weights`].
#[derive(Clone, Copy)]
pub(crate) struct Tensor {
    is_adapted: bool,
    start: usize,
    format: Format,
}

#[derive(Clone, Copy)]
enum Format {
    F32,
    F16,
    Bf16,
}

/// Hashes of a sample of the encoder's weights.
#[derive(Clone, Copy)]
pub(crate) struct Identity {
    /// Differs between any two models.
    pub values: u64,
    /// Of the signs alone, which survive conversion to 16 bits.
    pub signs: u64,
}

impl Weights {
    pub fn open(path: &Path, adapter: Option<&'static [u8]>) -> Result<Self> {
        let file = File::open(path).map_err(|error| Error::damaged(path, error))?;
        // SAFETY: the file must not be rewritten in place while mapped. The cache replaces files
        // by renaming, and `LocalEmbedder::load` asks the same of a folder's owner.
        let map = unsafe { Mmap::map(&file) }.map_err(|error| Error::damaged(path, error))?;
        let read_header = |bytes: &[u8]| {
            // This checks every tensor's place and size against the file's length.
            let (header_len, metadata) = SafeTensors::read_metadata(bytes).map_err(|error| {
                Error::damaged(path, format!("it is damaged or cut short ({error})"))
            })?;
            Ok(Header { data_start: size_of::<u64>() + header_len, metadata })
        };
        let adapter = adapter.map(|bytes| Ok((bytes, read_header(bytes)?))).transpose()?;
        Ok(Self { path: path.into(), header: read_header(&map)?, map, adapter })
    }

    /// A value from the adapter's metadata.
    pub fn adapter_setting(&self, name: &str) -> Option<&str> {
        self.adapter.as_ref()?.1.metadata.metadata().as_ref()?.get(name).map(String::as_str)
    }

    /// A tensor's entry, where its file's data starts, and whether that file is the adapter.
    fn find(&self, name: &str) -> Option<(&TensorInfo, usize, bool)> {
        let adapted = self.adapter.iter().map(|(_, header)| (header, true));
        adapted.chain([(&self.header, false)]).find_map(|(header, is_adapted)| {
            Some((header.metadata.info(name)?, header.data_start, is_adapted))
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The shape of a tensor, if there is one of that name.
    pub fn shape(&self, name: &str) -> Option<&[usize]> {
        self.find(name).map(|(info, ..)| info.shape.as_slice())
    }

    /// Finds a tensor, which must have this shape.
    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        // Checkpoints with a task's head nest the encoder, and early ones use TensorFlow's names.
        let early = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
        let names = [name.into(), format!("bert.{name}"), format!("bert.{early}"), early];
        let Some((info, data_start, is_adapted)) = names.iter().find_map(|name| self.find(name))
        else {
            return Err(Error::unsupported(&self.path, format!("it has no tensor `{name}`")));
        };
        if info.shape != shape {
            let cause =
                format!("`{name}` has shape {:?}, where config.json implies {shape:?}", info.shape);
            return Err(Error::damaged(&self.path, cause));
        }
        let format = match info.dtype {
            Dtype::F32 => Format::F32,
            Dtype::F16 => Format::F16,
            Dtype::BF16 => Format::Bf16,
            other => {
                let cause =
                    format!("`{name}` is {other:?}, and only F32, F16 and BF16 are supported");
                return Err(Error::unsupported(&self.path, cause));
            }
        };
        Ok(Tensor { is_adapted, start: data_start + info.data_offsets.0, format })
    }

    /// Fills `values` from a tensor, starting at its element number `first`.
    pub fn read(&self, tensor: Tensor, first: usize, values: &mut [f32]) {
        fn convert<const N: usize>(
            bytes: &[u8],
            first: usize,
            values: &mut [f32],
            decode: impl Fn([u8; N]) -> f32,
        ) {
            let stored = &bytes.as_chunks().0[first..][..values.len()];
            for (value, bytes) in values.iter_mut().zip(stored) {
                *value = decode(*bytes);
            }
        }
        let adapter = self.adapter.as_ref().filter(|_| tensor.is_adapted);
        let bytes = &adapter.map_or(&*self.map, |(bytes, _)| bytes)[tensor.start..];
        match tensor.format {
            Format::F32 => convert(bytes, first, values, f32::from_le_bytes),
            Format::F16 => {
                convert(bytes, first, values, |half| f16_to_f32(u16::from_le_bytes(half)))
            }
            Format::Bf16 => {
                convert(bytes, first, values, |[low, high]| f32::from_le_bytes([0, 0, low, high]))
            }
        }
    }

    /// Reads the whole of a small tensor.
    pub fn read_all(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let tensor = self.tensor(name, shape)?;
        let mut values = vec![0.0; shape.iter().product()];
        self.read(tensor, 0, &mut values);
        if values.iter().all(|value| value.is_finite()) {
            Ok(values)
        } else {
            Err(self.not_finite())
        }
    }

    pub fn not_finite(&self) -> Error {
        Error::damaged(&self.path, "it holds weights that are not usable numbers")
    }

    /// Hashes some runs of each of these tensors. Training moves nearly every weight, so a sample
    /// tells models apart without reading hundreds of megabytes.
    pub fn identify(&self, tensors: &[(String, Vec<usize>)]) -> Result<Identity> {
        const RUNS: usize = 16;
        let (mut values, mut signs) = (Digest::new(), Digest::new());
        let mut run = [0.0; 16];
        for (name, shape) in tensors {
            let tensor = self.tensor(name, shape)?;
            let Some(last) = shape.iter().product::<usize>().checked_sub(run.len()) else {
                continue;
            };
            for index in 0..RUNS {
                self.read(tensor, last / (RUNS - 1) * index, &mut run);
                for value in run {
                    values.bytes(&value.to_le_bytes());
                    signs.bytes(&[u8::from(value.is_sign_negative())]);
                }
            }
        }
        Ok(Identity { values: values.finish(), signs: signs.finish() })
    }
}

fn f16_to_f32(half: u16) -> f32 {
    let (exponent, fraction) = (u32::from(half >> 10 & 0x1f), u32::from(half & 0x3ff));
    let size = match exponent {
        0 => fraction as f32 / (1 << 24) as f32,
        0x1f => f32::from_bits(0xff << 23 | fraction << 13),
        _ => f32::from_bits((exponent + 127 - 15) << 23 | fraction << 13),
    };
    if half >> 15 == 1 { -size } else { size }
}

#[cfg(test)]
mod tests {
    use super::f16_to_f32;

    #[test]
    fn halves_widen_exactly() {
        let cases = [
            (0x3c00, 1.0),
            (0xc100, -2.5),
            (0x7bff, 65504.0),
            (0x0001, 1.0 / 16_777_216.0),
            (0x7c00, f32::INFINITY),
        ];
        for (half, expected) in cases {
            assert_eq!(f16_to_f32(half), expected);
        }
        assert!(f16_to_f32(0x8000).is_sign_negative() && f16_to_f32(0x7e00).is_nan());
    }
}

//! The small encodings: whole numbers, reals, compressed sections, and the one use of `bincode`.

use std::cell::RefCell;

use rebattle_engine::math::rint;
use serde::Serialize;
use serde::de::DeserializeOwned;
use zstd::bulk::{Compressor, Decompressor};

use super::limits;

/// Why bytes with a good checksum make no sense.
pub(crate) type Decoded<T> = Result<T, String>;

pub(crate) fn encode(value: &impl Serialize, bytes: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, bytes, bincode::config::standard())
        .expect("plain data fits in memory");
}

/// A value, and the bytes after it.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Decoded<(T, &[u8])> {
    let config = bincode::config::standard().with_limit::<{ limits::RECORD_BYTES }>();
    let (value, used) = bincode::serde::decode_from_slice(bytes, config).map_err(|error| error.to_string())?;
    Ok((value, &bytes[used..]))
}

/// Level 3 would make logs 1% to 3% smaller, and playing with built-in robots 5% slower.
const COMPRESSION_LEVEL: i32 = 1;

thread_local! {
    // Setting these up costs more than a small section does.
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::new(Compressor::new(COMPRESSION_LEVEL).expect("a valid level"));
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// A zstd frame, or nothing if the section is empty.
pub(crate) fn compress(section: &[u8]) -> Vec<u8> {
    let frame = || {
        COMPRESSOR
            .with_borrow_mut(|zstd| zstd.compress(section))
            .expect("the buffer has zstd's own bound")
    };
    if section.is_empty() { Vec::new() } else { frame() }
}

/// The contents of a section's frame, of at most `limit` bytes.
pub(crate) fn decompress(frame: &[u8], limit: usize) -> Decoded<Vec<u8>> {
    match zstd::zstd_safe::get_frame_content_size(frame) {
        _ if frame.is_empty() => Ok(Vec::new()),
        Ok(Some(size)) if size <= limit as u64 => DECOMPRESSOR
            .with_borrow_mut(|zstd| zstd.decompress(frame, size as usize))
            .map_err(|error| error.to_string()),
        Ok(Some(size)) => Err(format!(
            "a section of {size} bytes once decompressed, past the limit of {limit}"
        )),
        _ => Err("a section that is not a zstd frame of known size".into()),
    }
}

#[inline]
pub(super) fn put_whole(mut number: u64, bytes: &mut Vec<u8>) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn zigzag(number: i64) -> u64 {
    (number << 1 ^ number >> 63) as u64
}

fn unzigzag(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}

#[inline]
pub(super) fn put_signed(number: i64, bytes: &mut Vec<u8>) {
    put_whole(zigzag(number), bytes);
}

pub(super) fn put_bytes(contents: &[u8], bytes: &mut Vec<u8>) {
    put_whole(contents.len() as u64, bytes);
    bytes.extend(contents);
}

const POWERS: [f64; 13] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12];
const RAW_REAL: u64 = 15;

/// A real as the short decimal that a robot sent, if that gives the same bits, and else as those bits.
#[inline]
pub(super) fn put_real(value: f64, bytes: &mut Vec<u8>) {
    for most in [2, 12] {
        let mut digits = rint(value * POWERS[most]) as i64;
        if digits.unsigned_abs() < 1 << 53 && (digits as f64 / POWERS[most]).to_bits() == value.to_bits() {
            let mut decimals = most;
            while decimals > 0 && digits % 10 == 0 {
                (digits, decimals) = (digits / 10, decimals - 1);
            }
            return put_whole(zigzag(digits) << 4 | decimals as u64, bytes);
        }
    }
    put_whole(RAW_REAL, bytes);
    bytes.extend(value.to_le_bytes());
}

/// Reads the encodings above.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor<'a>(pub &'a [u8]);

#[cold]
fn cut_short<T>() -> Decoded<T> {
    Err("a section ends too soon".into())
}

#[cold]
fn past_the_limit(what: &str, number: u64, most: usize) -> Decoded<usize> {
    Err(format!("{what} {number}, past the limit of {most}"))
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    pub fn whole(&mut self) -> Decoded<u64> {
        let (number, rest) = match *self.0 {
            [low @ ..0x80, ref rest @ ..] => (u64::from(low), rest),
            [low, high @ ..0x80, ref rest @ ..] => (u64::from(low & 0x7f) | u64::from(high) << 7, rest),
            _ => self.long_whole()?,
        };
        self.0 = rest;
        Ok(number)
    }

    fn long_whole(self) -> Decoded<(u64, &'a [u8])> {
        let mut number = 0;
        for (place, &byte) in self.0.iter().enumerate().take(10) {
            number |= u64::from(byte & 0x7f) << (7 * place);
            if byte < 0x80 {
                return Ok((number, &self.0[place + 1..]));
            }
        }
        cut_short()
    }

    /// A count or an index of at most `most`.
    #[inline(always)]
    pub fn at_most(&mut self, most: usize, what: &str) -> Decoded<usize> {
        match self.whole()? {
            number if number <= most as u64 => Ok(number as usize),
            number => past_the_limit(what, number, most),
        }
    }

    #[inline(always)]
    pub fn signed(&mut self) -> Decoded<i64> {
        self.whole().map(unzigzag)
    }

    pub fn take(&mut self, count: usize) -> Decoded<&'a [u8]> {
        self.0.split_off(..count).map_or_else(cut_short, Ok)
    }

    pub fn bytes(&mut self) -> Decoded<&'a [u8]> {
        let length = self.at_most(limits::RECORD_BYTES, "a length of")?;
        self.take(length)
    }

    /// Refuses a section that goes on after all that it should hold.
    pub fn expect_end(self) -> Decoded<()> {
        match self.0.len() {
            0 => Ok(()),
            count => Err(format!("a section has {count} bytes too many")),
        }
    }

    pub fn text(&mut self) -> Decoded<&'a str> {
        str::from_utf8(self.bytes()?).map_err(|_| "text that is not UTF-8".into())
    }

    #[inline(always)]
    pub fn real(&mut self) -> Decoded<f64> {
        let number = self.whole()?;
        match POWERS.get(number as usize & 15) {
            Some(power) => Ok(unzigzag(number >> 4) as f64 / power),
            None => self
                .take(8)?
                .first_chunk()
                .map_or_else(cut_short, |bits| Ok(f64::from_le_bytes(*bits))),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn encoded(value: f64) -> Vec<u8> {
        let mut bytes = Vec::new();
        put_real(value, &mut bytes);
        assert_eq!(Cursor(&bytes).real().unwrap().to_bits(), value.to_bits());
        bytes
    }

    #[test]
    fn short_decimals_are_short() {
        let lengths =
            [0.0, 2.0, -0.53, 0.5108, 4e-6, 0.0523592, -0.0, f64::NAN, 1e300].map(|value| encoded(value).len());
        assert_eq!(lengths, [1, 1, 2, 3, 2, 4, 9, 9, 9]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_real_keeps_its_bits(bits: u64, digits: i32, decimals in 0..20_u32) {
            encoded(f64::from_bits(bits));
            encoded(format!("{digits}e-{decimals}").parse().unwrap());
        }
    }
}

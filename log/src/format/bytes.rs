//! The small encodings that all else is made of: wholes, signed numbers, reals, byte strings and `bincode` structures.

use rebattle_engine::math::rint;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::{DecodeError, Decoded, SectionNumber};
use super::limits;

/// This bit is set in every byte of a whole but the last. The other seven bits hold the number.
const MORE_FOLLOWS: u8 = 0x80;
/// Ten bytes of seven bits hold any `u64`.
const LONGEST_WHOLE: usize = 10;

/// A real is a whole with a tag in this many low bits. The tag is its number of decimals, or [`RAW_REAL_TAG`].
const REAL_TAG_BITS: u32 = 4;
const REAL_TAG_MASK: u64 = (1 << REAL_TAG_BITS) - 1;
/// This tag says that the eight bytes of an `f64` follow.
const RAW_REAL_TAG: u64 = 15;
const POWERS_OF_TEN: [f64; 13] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12];
/// An `f64` holds every whole number below this exactly.
const EXACT_DIGITS: u64 = 1 << 53;

/// Appends a structure in `bincode`'s standard encoding.
pub(crate) fn encode(value: &impl Serialize, bytes: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, bytes, bincode::config::standard())
        .expect("plain data fits in memory");
}

/// Appends a number as LEB128: seven bits a byte, lowest first.
#[inline]
pub(super) fn put_whole(mut number: u64, bytes: &mut Vec<u8>) {
    while number >= u64::from(MORE_FOLLOWS) {
        bytes.push(number as u8 | MORE_FOLLOWS);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[inline]
pub(super) fn put_signed(number: i64, bytes: &mut Vec<u8>) {
    put_whole(zigzag(number), bytes);
}

/// Appends the length of `contents`, and then `contents`.
pub(super) fn put_bytes(contents: &[u8], bytes: &mut Vec<u8>) {
    put_whole(contents.len() as u64, bytes);
    bytes.extend(contents);
}

/// Appends a real as the short decimal that a robot sent, if that gives the same bits, and otherwise as those bits.
#[inline]
pub(super) fn put_real(value: f64, bytes: &mut Vec<u8>) {
    match Decimal::exactly(value, 2).or_else(|| Decimal::exactly(value, 12)) {
        Some(Decimal { digits, decimals }) => put_whole((zigzag(digits) << REAL_TAG_BITS) | decimals as u64, bytes),
        None => {
            put_whole(RAW_REAL_TAG, bytes);
            bytes.extend(value.to_le_bytes());
        }
    }
}

/// This stands for `digits` divided by ten to the power of `decimals`.
struct Decimal {
    digits: i64,
    decimals: usize,
}

impl Decimal {
    /// Returns the shortest decimal of at most so many decimals that has the very bits of `value`, if there is one.
    #[inline(always)]
    fn exactly(value: f64, most_decimals: usize) -> Option<Decimal> {
        let power = POWERS_OF_TEN[most_decimals];
        let mut digits = rint(value * power) as i64;
        if digits.unsigned_abs() >= EXACT_DIGITS || (digits as f64 / power).to_bits() != value.to_bits() {
            return None;
        }
        let mut decimals = most_decimals;
        while decimals > 0 && digits % 10 == 0 {
            digits /= 10;
            decimals -= 1;
        }
        Some(Decimal { digits, decimals })
    }
}

/// Maps 0, -1, 1, -2, … to 0, 1, 2, 3, …, so that a small number of either sign takes few bytes.
fn zigzag(number: i64) -> u64 {
    ((number << 1) ^ (number >> 63)) as u64
}

fn unzigzag(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}

/// A byte reader takes values off the front of a slice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ByteReader<'a> {
    rest: &'a [u8],
}

/// This is a whole that has been read, with the bytes after it.
struct Whole<'a> {
    number: u64,
    rest: &'a [u8],
}

impl<'a> ByteReader<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> ByteReader<'a> {
        ByteReader { rest: bytes }
    }

    /// Returns how many bytes are left to read.
    #[inline]
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    #[inline]
    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// Refuses a section that goes on after all that it should hold.
    pub fn expect_end(self) -> Decoded<()> {
        match self.remaining() {
            0 => Ok(()),
            count => Err(DecodeError::TrailingBytes { count }.into()),
        }
    }

    /// Reads a structure that [`encode`] wrote.
    pub fn structure<T: DeserializeOwned>(&mut self) -> Decoded<T> {
        let config = bincode::config::standard().with_limit::<{ limits::RECORD_BYTES }>();
        let (value, length) = bincode::serde::decode_from_slice(self.rest, config).map_err(DecodeError::Bincode)?;
        self.rest = &self.rest[length..];
        Ok(value)
    }

    /// Reads a whole. Most have one byte or two, so those are read without a loop or a call.
    #[inline(always)]
    pub fn whole(&mut self) -> Decoded<u64> {
        let whole = match *self.rest {
            [low @ ..MORE_FOLLOWS, ref rest @ ..] => Whole {
                number: u64::from(low),
                rest,
            },
            [low, high @ ..MORE_FOLLOWS, ref rest @ ..] => Whole {
                number: u64::from(low & !MORE_FOLLOWS) | (u64::from(high) << 7),
                rest,
            },
            _ => read_long_whole(self.rest)?,
        };
        self.rest = whole.rest;
        Ok(whole.number)
    }

    /// Reads a count or an index, and refuses one that is above `limit`.
    #[inline(always)]
    pub fn at_most(&mut self, limit: usize, what: SectionNumber) -> Decoded<usize> {
        let number = self.whole()?;
        if number > limit as u64 {
            return Err(past_limit(what, number, limit));
        }
        Ok(number as usize)
    }

    #[inline(always)]
    pub fn signed(&mut self) -> Decoded<i64> {
        self.whole().map(unzigzag)
    }

    #[inline(always)]
    pub fn real(&mut self) -> Decoded<f64> {
        let number = self.whole()?;
        let tag = (number & REAL_TAG_MASK) as usize;
        if let Some(power) = POWERS_OF_TEN.get(tag) {
            return Ok(unzigzag(number >> REAL_TAG_BITS) as f64 / power);
        }
        if tag as u64 != RAW_REAL_TAG {
            return Err(unknown_real_tag(tag));
        }
        let (bits, rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
        self.rest = rest;
        Ok(f64::from_le_bytes(*bits))
    }

    /// Reads a length, and then that many bytes.
    pub fn bytes(&mut self) -> Decoded<&'a [u8]> {
        let length = self.at_most(limits::RECORD_BYTES, SectionNumber::Length)?;
        self.rest.split_off(..length).ok_or_else(cut_short)
    }

    pub fn text(&mut self) -> Decoded<&'a str> {
        str::from_utf8(self.bytes()?).map_err(|_| DecodeError::NotUtf8.into())
    }
}

/// Reads a whole of any length. It takes a slice and not the reader, so that the reader can stay in registers.
fn read_long_whole(bytes: &[u8]) -> Decoded<Whole<'_>> {
    // Most long wholes are the bits of a real, and take nine bytes or ten. Their first eight need no branch each.
    if let Some((first_eight, rest)) = bytes.split_first_chunk::<8>()
        && first_eight.iter().fold(MORE_FOLLOWS, |all, byte| all & byte) != 0
        && let [ninth, tenth, ..] = *rest
        && (ninth < MORE_FOLLOWS || tenth < MORE_FOLLOWS)
    {
        let low_bits = first_eight
            .iter()
            .rfold(0, |bits, byte| bits << 7 | u64::from(byte & !MORE_FOLLOWS));
        let has_tenth = ninth >= MORE_FOLLOWS;
        let top_bit = u64::from(has_tenth) & u64::from(tenth);
        let number = low_bits | u64::from(ninth & !MORE_FOLLOWS) << 56 | top_bit << 63;
        let rest = &rest[1 + usize::from(has_tenth)..];
        return Ok(Whole { number, rest });
    }
    let mut number = 0;
    for (index, &byte) in bytes.iter().enumerate().take(LONGEST_WHOLE) {
        number |= u64::from(byte & !MORE_FOLLOWS) << (7 * index);
        if byte < MORE_FOLLOWS {
            let rest = &bytes[index + 1..];
            return Ok(Whole { number, rest });
        }
    }
    Err(cut_short())
}

#[cold]
fn cut_short() -> Box<DecodeError> {
    DecodeError::CutShort.into()
}

#[cold]
fn unknown_real_tag(tag: usize) -> Box<DecodeError> {
    DecodeError::UnknownRealTag { tag }.into()
}

#[cold]
fn past_limit(what: SectionNumber, number: u64, limit: usize) -> Box<DecodeError> {
    DecodeError::PastLimit { what, number, limit }.into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Checks that a real is read back with the same bits, and returns how many bytes it took.
    fn round_trip(value: f64) -> usize {
        let mut bytes = Vec::new();
        put_real(value, &mut bytes);
        assert_eq!(ByteReader::new(&bytes).real().unwrap().to_bits(), value.to_bits());
        bytes.len()
    }

    #[test]
    fn short_decimals_take_few_bytes() {
        let lengths = [0.0, 2.0, -0.53, 0.5108, 4e-6, 0.0523592].map(round_trip);
        assert_eq!(lengths, [1, 1, 2, 3, 2, 4]);
    }

    #[test]
    fn other_reals_take_a_tag_and_eight_bytes() {
        assert_eq!([-0.0, f64::NAN, 1e300].map(round_trip), [9, 9, 9]);
    }

    #[test]
    fn a_real_with_an_undefined_tag_is_refused() {
        for tag in [13, 14] {
            let error = ByteReader::new(&[tag, 0, 0, 0, 0, 0, 0, 0, 0]).real().unwrap_err();
            assert_eq!(error.to_string(), format!("a real with an unknown tag, {tag}"));
        }
    }

    #[test]
    fn a_whole_with_no_last_byte_is_refused() {
        let error = ByteReader::new(&[0x80, 0x80]).whole().unwrap_err();
        assert!(matches!(*error, DecodeError::CutShort));
    }

    #[test]
    fn a_number_past_its_limit_is_refused_with_its_value() {
        let error = ByteReader::new(&[7]).at_most(6, SectionNumber::Batch).unwrap_err();
        assert!(matches!(
            *error,
            DecodeError::PastLimit {
                what: SectionNumber::Batch,
                number: 7,
                limit: 6
            }
        ));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_real_keeps_its_bits(bits: u64) {
            round_trip(f64::from_bits(bits));
        }

        #[test]
        fn every_decimal_keeps_its_bits(digits: i32, decimals in 0..20_u32) {
            round_trip(format!("{digits}e-{decimals}").parse().unwrap());
        }
    }
}

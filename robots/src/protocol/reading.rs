//! This module rounds and writes reals as the protocol carries them: with six significant digits, like C's `%g`.

use std::io::Write;

use rebattle_engine::math::rint;

/// These are the powers of ten that an `f64` holds exactly.
const POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];

const SIGNIFICANT_DIGITS: i32 = 6;
/// `%g` writes no exponent if the first digit stands for at least this power of ten, and for less than a million.
const MIN_PLAIN_EXPONENT: i32 = -4;
/// A product whose distance from a whole number is below this is safely short of a tie, despite its own rounding.
const CLEAR_OF_TIE: f64 = 0.499_999;

// These describe the bits of an `f64`.
const MANTISSA_BITS: u64 = 52;
const EXPONENT_BIAS: u64 = 1023;

/// This is a size rounded to six digits, as `digits / 10^decimals`.
struct FixedPoint {
    /// This is a whole number. It is 1,000,000 if the rounding carried into a seventh digit.
    digits: f64,
    decimals: usize,
}

/// This is a size rounded to exactly six digits, of which the first stands for `10^exponent`.
struct Scientific {
    digits: u32,
    exponent: i32,
}

/// Rounds a size to six digits quickly, or gives up if no exact power of ten scales it to that many.
#[inline(always)]
fn to_fixed_point(size: f64) -> Option<FixedPoint> {
    let binary_exponent = (size.to_bits() >> MANTISSA_BITS) as i32 - EXPONENT_BIAS as i32;
    // 1233 / 4096 is log10(2), so this is the decimal exponent or one less.
    let exponent = (binary_exponent * 1233) >> 12;
    // A negative count wraps round to a huge one, which `get` refuses.
    let guess = (SIGNIFICANT_DIGITS - 1 - exponent) as usize;
    let has_seven_digits = size * POWERS.get(guess)? >= 1e6;
    let decimals = if has_seven_digits { guess.wrapping_sub(1) } else { guess };

    let scaled = size * POWERS.get(decimals)?;
    let nearest = rint(scaled);
    let digits = if (scaled - nearest).abs() < CLEAR_OF_TIE {
        nearest
    } else {
        settle_tie(size, decimals)
    };
    Some(FixedPoint { digits, decimals })
}

/// Rounds `size * 10^decimals` in whole-number arithmetic, because a rounded product could tip a near tie. Near ties
/// are not rare: from 10,000 s on, every other tick's time is one.
#[inline(never)]
fn settle_tie(size: f64, decimals: usize) -> f64 {
    // The size is `mantissa / 2^shift`.
    let mantissa = size.to_bits() % (1 << MANTISSA_BITS) + (1 << MANTISSA_BITS);
    let shift = EXPONENT_BIAS + MANTISSA_BITS - (size.to_bits() >> MANTISSA_BITS);
    let exact = u128::from(mantissa) * 10_u128.pow(decimals as u32);
    // Adding just under a half, or a full half to an odd number, sends an exact tie to the even one.
    let half = 1 << (shift - 1);
    let last_bit = (exact >> shift) % 2;
    f64::from(((exact + half - 1 + last_bit) >> shift) as u32)
}

/// Rounds a finite size above zero to six digits.
fn to_scientific(size: f64) -> Scientific {
    let Some(FixedPoint { digits, decimals }) = to_fixed_point(size) else {
        return to_scientific_slowly(size).expect("a finite number has digits and an exponent");
    };
    let exponent = SIGNIFICANT_DIGITS - 1 - decimals as i32;
    if digits == 1e6 {
        Scientific {
            digits: 100_000,
            exponent: exponent + 1,
        }
    } else {
        Scientific {
            digits: digits as u32,
            exponent,
        }
    }
}

fn to_scientific_slowly(size: f64) -> Option<Scientific> {
    let text = format!("{size:.5e}").replace('.', "");
    let (digits, exponent) = text.split_once('e')?;
    Some(Scientific {
        digits: digits.parse().ok()?,
        exponent: exponent.parse().ok()?,
    })
}

/// Returns the number that a robot gets by reading back what the protocol writes for `value`.
#[inline(always)]
pub fn round(value: f64) -> f64 {
    match to_fixed_point(value.abs()) {
        Some(FixedPoint { digits, decimals }) => (digits / POWERS[decimals]).copysign(value),
        None if value == 0.0 => value,
        None => round_slowly(value),
    }
}

#[cold]
fn round_slowly(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}

/// Appends `value` as `%g` would.
pub fn write(value: f64, text: &mut Vec<u8>) {
    if value.is_sign_negative() {
        text.push(b'-');
    }
    if value == 0.0 {
        text.push(b'0');
    } else if value.is_finite() {
        write_size(value.abs(), text);
    } else if value.is_nan() {
        text.extend(b"nan");
    } else {
        text.extend(b"inf");
    }
}

/// Appends a finite size above zero, without zeros at the end of its fraction.
fn write_size(size: f64, text: &mut Vec<u8>) {
    let Scientific { digits, exponent } = to_scientific(size);
    let figures = [100_000, 10_000, 1000, 100, 10, 1].map(|power| b'0' + (digits / power % 10) as u8);
    let significant = figures
        .iter()
        .rposition(|figure| *figure != b'0')
        .map_or(1, |last| last + 1);
    if (MIN_PLAIN_EXPONENT..0).contains(&exponent) {
        text.extend(&b"0.000"[..(1 - exponent) as usize]);
        text.extend(&figures[..significant]);
        return;
    }

    let is_plain = (0..SIGNIFICANT_DIGITS).contains(&exponent);
    let before_point = if is_plain { exponent as usize + 1 } else { 1 };
    text.extend(&figures[..before_point]);
    if significant > before_point {
        text.push(b'.');
        text.extend(&figures[before_point..significant]);
    }
    if !is_plain {
        // Writing to a vector can't fail.
        _ = write!(text, "e{exponent:+03}");
    }
}

/// Returns a number as C's `%g` writes it.
pub fn show(value: f64) -> String {
    let mut text = Vec::new();
    write(value, &mut text);
    String::from_utf8_lossy(&text).into_owned()
}

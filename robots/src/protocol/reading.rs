//! Reals as the protocol carries them: six significant digits, written like C's `%g`.

use std::io::Write;

use rebattle_engine::math::rint;

/// The powers of ten that an `f64` holds exactly.
const POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];

/// The six digits of `size` as a whole number, and how many of them are decimals. Gives up on unusual sizes.
#[inline(always)]
fn quick_digits(size: f64) -> Option<(f64, usize)> {
    // 1233 / 4096 is log10(2), so this is the decimal exponent or one less.
    let exponent = (((size.to_bits() >> 52) as i32 - 1023) * 1233) >> 12;
    let guess = (5 - exponent) as usize;
    let decimals = guess.wrapping_sub(usize::from(size * POWERS.get(guess)? >= 1e6));
    let scaled = size * POWERS.get(decimals)?;
    let digits = rint(scaled);
    Some((if (scaled - digits).abs() < 0.499_999 { digits } else { settle_tie(size, decimals) }, decimals))
}

/// The same digits with no rounding on the way, which could tip a near tie. From 10,000 s on, every other tick's time
/// is one.
#[inline(never)]
fn settle_tie(size: f64, decimals: usize) -> f64 {
    let (mantissa, shift) = (size.to_bits() % (1 << 52) + (1 << 52), 1075 - (size.to_bits() >> 52));
    let exact = u128::from(mantissa) * 10_u128.pow(decimals as u32);
    let is_odd = (exact >> shift) % 2;
    f64::from(((exact + (1 << (shift - 1)) - 1 + is_odd) >> shift) as u32)
}

/// Six digits, and the decimal exponent of the first, for a finite size above zero.
fn digits(size: f64) -> (u32, i32) {
    match quick_digits(size) {
        Some((1e6, decimals)) => (100_000, 6 - decimals as i32),
        Some((digits, decimals)) => (digits as u32, 5 - decimals as i32),
        None => {
            let exact = format!("{size:.5e}").replace('.', "");
            let parts =
                exact.split_once('e').and_then(|(digits, power)| Some((digits.parse().ok()?, power.parse().ok()?)));
            parts.expect("a finite number has digits and an exponent")
        }
    }
}

/// The number that a robot gets by reading back what [`write`] writes.
#[inline(always)]
pub fn round(value: f64) -> f64 {
    match quick_digits(value.abs()) {
        Some((digits, decimals)) => (digits / POWERS[decimals]).copysign(value),
        None if value == 0.0 => value,
        None => round_exactly(value),
    }
}

#[cold]
fn round_exactly(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}

/// Appends `value` as `%g` would.
pub fn write(value: f64, text: &mut Vec<u8>) {
    if value.is_sign_negative() {
        text.push(b'-');
    }
    if value == 0.0 || !value.is_finite() {
        return text.extend(if value == 0.0 {
            &b"0"[..]
        } else if value.is_nan() {
            b"nan"
        } else {
            b"inf"
        });
    }
    let (digits, exponent) = digits(value.abs());
    let figures = [100_000, 10_000, 1000, 100, 10, 1].map(|place| b'0' + (digits / place % 10) as u8);
    let used = figures.iter().rposition(|figure| *figure != b'0').map_or(1, |last| last + 1);
    if (-4..0).contains(&exponent) {
        text.extend(&b"0.000"[..(1 - exponent) as usize]);
        return text.extend(&figures[..used]);
    }
    let is_plain = (0..6).contains(&exponent);
    let whole = if is_plain { exponent as usize + 1 } else { 1 };
    text.extend(&figures[..whole]);
    if used > whole {
        text.push(b'.');
        text.extend(&figures[whole..used]);
    }
    if !is_plain {
        _ = write!(text, "e{exponent:+03}");
    }
}

/// A number as C's `%g` writes it.
pub fn show(value: f64) -> String {
    let mut text = Vec::new();
    write(value, &mut text);
    String::from_utf8_lossy(&text).into_owned()
}

#[cfg(test)]
mod tests {
    use rebattle_engine::random::{Purpose, Stream};

    use super::*;

    #[allow(unsafe_code)]
    fn percent_g(value: f64) -> String {
        let mut buffer = [0_u8; 32];
        // SAFETY: the format takes one double, and snprintf is told the buffer's size.
        let length = unsafe { nix::libc::snprintf(buffer.as_mut_ptr().cast(), buffer.len(), c"%g".as_ptr(), value) };
        String::from_utf8_lossy(&buffer[..length as usize]).into_owned()
    }

    #[test]
    fn readings_are_those_of_c() {
        let mut random = Stream::new(1, Purpose::Robot);
        let mut values = vec![0.0, 1e10, 999_999.4, 999_999.5, 100_000.5, 0.5, 1e-4, 9.999_995e-5, 5e-324, f64::MAX];
        for power in -30..30 {
            let scale: f64 = format!("1e{power}").parse().unwrap();
            values.push(scale);
            values.extend((0..1000).map(|_| random.between(1.0, 10.0) * scale));
            // Ties, as nearly as a double can hold them.
            values.extend((0..300).map(|_| ((100_000 + random.below(900_000)) as f64 + 0.5) * scale));
        }
        for value in values.into_iter().flat_map(|v| [v, -v, v.next_down(), -v.next_down().next_down()]) {
            let (mut text, expected) = (Vec::new(), percent_g(value));
            write(value, &mut text);
            assert_eq!(String::from_utf8(text).unwrap(), expected, "{value:e}");
            assert_eq!(round(value).to_bits(), expected.parse::<f64>().unwrap().to_bits(), "{value:e}");
        }
    }
}

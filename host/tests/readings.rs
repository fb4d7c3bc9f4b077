//! This test checks that the protocol's numbers are those that C's `%g` writes. It is in this crate because calling C
//! takes `unsafe`.

use rebattle_engine::random::{Purpose, Stream};
use rebattle_robots::protocol::{round_to_six_digits, six_digits};

#[allow(unsafe_code)]
fn percent_g(value: f64) -> String {
    let mut buffer = [0_u8; 32];
    // SAFETY: the format takes one double, and snprintf is told the buffer's size.
    let length = unsafe { nix::libc::snprintf(buffer.as_mut_ptr().cast(), buffer.len(), c"%g".as_ptr(), value) };
    String::from_utf8_lossy(&buffer[..length as usize]).into_owned()
}

/// Returns edge cases, and random values of every likely magnitude.
fn sample_values() -> Vec<f64> {
    let mut random = Stream::new(1, Purpose::Robot);
    let mut values = vec![
        0.0,
        1e10,
        999_999.4,
        999_999.5,
        100_000.5,
        0.5,
        1e-4,
        9.999_995e-5,
        5e-324,
        f64::MAX,
    ];
    for power in -30..30 {
        let scale: f64 = format!("1e{power}").parse().unwrap();
        values.push(scale);
        for _ in 0..1000 {
            values.push(random.between(1.0, 10.0) * scale);
        }
        // These are ties, as nearly as a double can hold them.
        for _ in 0..300 {
            let digits = 100_000 + random.below(900_000);
            values.push((digits as f64 + 0.5) * scale);
        }
    }
    values
}

#[test]
fn readings_are_those_of_c() {
    for sample in sample_values() {
        for value in [sample, -sample, sample.next_down(), -sample.next_down().next_down()] {
            let expected = percent_g(value);
            assert_eq!(six_digits(value), expected, "{value:e}");
            assert_eq!(
                round_to_six_digits(value).to_bits(),
                expected.parse::<f64>().unwrap().to_bits(),
                "{value:e}"
            );
        }
    }
}

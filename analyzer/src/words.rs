//! This module puts counts and lists into English.

/// Returns a count with its noun, such as "1 game" or "2,000 games".
pub fn counted(count: u64, noun: &str) -> String {
    let plural_ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural_ending}", with_thousands_separators(count))
}

/// Joins items as "a", "a and b", or "a, b and c", if the conjunction is "and".
pub fn listed(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match &items[..] {
        [] => String::new(),
        [only] => only.to_string(),
        [others @ .., last] => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

fn with_thousands_separators(number: u64) -> String {
    if number < 1000 {
        return number.to_string();
    }
    format!("{},{:03}", with_thousands_separators(number / 1000), number % 1000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_grouped_in_thousands() {
        assert_eq!(counted(999, "tick"), "999 ticks");
        assert_eq!(counted(1_000, "tick"), "1,000 ticks");
        assert_eq!(counted(12_003_040, "tick"), "12,003,040 ticks");
    }
}

//! This module measures how far apart two values are. That distance is called their error.

use rebattle_engine::Event;
use rebattle_engine::fields::{Field, Kind};
use rebattle_engine::math::max;
use rebattle_log::LoggedEvent;

/// A difference has this error if it is not one of degree.
pub(super) const UNMEASURABLE: f64 = f64::INFINITY;
/// A message gives its readings to six digits, so rounding alone can move one by this fraction of itself.
const READING_STEP: f64 = 1.0001e-5;
/// A log keeps an event's numbers to a thousandth, so rounding alone can move one by this much.
const EVENT_STEP: f64 = 0.001_000_1;

/// Returns how far apart two numbers are, beyond the `step` to which they were rounded. The result is absolute for
/// numbers below 1, and relative above. It is never NaN, which would hide other errors from a search for the largest.
fn number_error(old: f64, new: f64, step: f64) -> f64 {
    if !(old - new).is_finite() {
        return UNMEASURABLE;
    }
    let distance = max((old - new).abs() - step, 0.0);
    let scale = max(1.0, max(old.abs(), new.abs()));
    distance / scale
}

/// Returns the error between two unequal words of a field of the state.
pub(super) fn field_error(field: &Field, old: u64, new: u64) -> f64 {
    if field.kind == Kind::Real {
        number_error(field.number(old), field.number(new), 0.0)
    } else {
        UNMEASURABLE
    }
}

/// Returns the largest error between the readings of two messages, or `None` if the messages are equal.
pub(super) fn message_error(old: &str, new: &str) -> Option<f64> {
    if old == new {
        return None;
    }
    if old.split(' ').count() != new.split(' ').count() {
        return Some(UNMEASURABLE);
    }
    let word_pairs = old.split(' ').zip(new.split(' '));
    Some(word_pairs.map(|(old, new)| word_error(old, new)).fold(0.0, max))
}

fn word_error(old: &str, new: &str) -> f64 {
    if old == new {
        return 0.0;
    }
    match (old.parse::<f64>(), new.parse::<f64>()) {
        (Ok(old), Ok(new)) => number_error(old, new, READING_STEP * max(old.abs(), new.abs())),
        _ => UNMEASURABLE,
    }
}

/// Returns the largest error between the numbers of two events, or `None` if a log would keep them alike.
pub(super) fn event_error(old: &Event, new: &Event) -> Option<f64> {
    if old.kind != new.kind || old.robot != new.robot || old.by != new.by {
        return Some(UNMEASURABLE);
    }
    let value_error = logged_number_error(old.value, new.value);
    let energy_error = logged_number_error(old.energy, new.energy);
    value_error.into_iter().chain(energy_error).reduce(max)
}

fn logged_number_error(old: f64, new: f64) -> Option<f64> {
    let old = LoggedEvent::rounded(old);
    let new = LoggedEvent::rounded(new);
    if old == new {
        None
    } else {
        Some(number_error(old, new, EVENT_STEP))
    }
}

/// This holds the items that two lists have at one index, and their error. A list that is too short has `None`.
pub(super) struct UnequalPair<'a, Item> {
    pub old: Option<&'a Item>,
    pub new: Option<&'a Item>,
    pub error: f64,
}

/// Finds the first of the pairs that differ most. `error_of` returns `None` for two items that are equal.
pub(super) fn worst_pair<'a, Item>(
    old_items: &'a [Item],
    new_items: &'a [Item],
    error_of: impl Fn(&Item, &Item) -> Option<f64>,
) -> Option<UnequalPair<'a, Item>> {
    let mut worst: Option<UnequalPair<Item>> = None;
    for index in 0..old_items.len().max(new_items.len()) {
        let old = old_items.get(index);
        let new = new_items.get(index);
        let error = match (old, new) {
            (Some(old), Some(new)) => error_of(old, new),
            _ => Some(UNMEASURABLE),
        };
        if let Some(error) = error
            && worst.as_ref().is_none_or(|worst| error > worst.error)
        {
            worst = Some(UnequalPair { old, new, error });
        }
    }
    worst
}

#[cfg(test)]
mod tests {
    use rebattle_engine::EventKind;
    use rebattle_engine::fields::TABLES;

    use super::*;

    const NOT_FINITE: [f64; 3] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];

    #[test]
    fn an_event_with_a_number_that_is_not_finite_is_past_any_tolerance() {
        let sound = Event::new(EventKind::ShotHit, None);
        for value in NOT_FINITE {
            let broken = Event { value, ..sound };
            assert_eq!(event_error(&sound, &broken), Some(UNMEASURABLE), "{value}");
            assert_eq!(event_error(&broken, &sound), Some(UNMEASURABLE), "{value}");
        }
    }

    #[test]
    fn a_field_that_is_not_finite_is_past_any_tolerance() {
        let mut fields = TABLES.iter().flat_map(|table| &table.fields);
        let field = fields.find(|field| field.kind == Kind::Real).unwrap();
        let sound = 1.0_f64.to_bits();
        for value in NOT_FINITE {
            assert_eq!(field_error(field, sound, value.to_bits()), UNMEASURABLE, "{value}");
            assert_eq!(field_error(field, value.to_bits(), sound), UNMEASURABLE, "{value}");
        }
    }
}

//! Figures are kept in maps whose keys are the names of robots, teams or arenas.

use std::collections::BTreeMap;

pub(super) type ByName<T> = BTreeMap<String, T>;

/// Returns the value for a name. `BTreeMap::entry` would need a new string for every robot of every game.
pub(super) fn get_or_add<'a, T: Default>(map: &'a mut ByName<T>, name: &str) -> &'a mut T {
    if !map.contains_key(name) {
        map.insert(name.to_owned(), T::default());
    }
    map.get_mut(name).expect("it was just put there")
}

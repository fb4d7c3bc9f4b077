//! Figures are kept in maps whose keys are the names of robots, teams or arenas.

use std::collections::BTreeMap;
use std::ops::Deref;

/// This is a map that is read as any other, and that copies a name only the first time that it is added to.
#[derive(Debug, Default)]
pub(super) struct ByName<T>(BTreeMap<String, T>);

impl<T: Default> ByName<T> {
    /// Returns the value for a name. `BTreeMap::entry` would need a new string for every robot of every game.
    pub fn get_or_add(&mut self, name: &str) -> &mut T {
        if !self.0.contains_key(name) {
            self.0.insert(name.to_owned(), T::default());
        }
        self.0.get_mut(name).expect("it was just put there")
    }
}

impl<T> Deref for ByName<T> {
    type Target = BTreeMap<String, T>;

    fn deref(&self) -> &BTreeMap<String, T> {
        &self.0
    }
}

//! Hashing values in a way that is the same on every machine and in every release.

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::format::encode;

/// A fingerprint gathers values, encoded as a header would hold them, into one hash. A tournament's id is one.
#[derive(Clone, Debug, Default)]
pub struct Fingerprint(Vec<u8>);

impl Fingerprint {
    /// Takes in one more value. The order counts.
    pub fn add(&mut self, value: &impl Serialize) {
        encode(value, &mut self.0);
    }

    /// Returns the hash of all that was added.
    pub fn finish(&self) -> u64 {
        xxh3_64(&self.0)
    }
}

//! This module turns the state's types into lists of fields, through the macros that declare them.

use super::field::{Field, Kind};

/// A record is a value that is stored as a fixed number of 64-bit words, one for each field.
pub(crate) trait Record: Sized {
    /// This is how many fields it has.
    const WORDS: usize = 1;

    /// Appends its fields. `name` is that of the field that holds the value, or is empty for a whole row.
    fn describe(name: &str, fields: &mut Vec<Field>);

    /// Writes the value to the start of `words`.
    fn write(&self, words: &mut [u64]);

    /// Reads a value from the start of `words`. Each word must be one that its field holds.
    fn read(words: &[u64]) -> Self;
}

/// Makes a type a record of one field, given the field's kind and the conversions to and from a word.
macro_rules! single_word {
    ($type:ty, $kind:expr, $write:expr, $read:expr) => {
        impl $crate::state::record::Record for $type {
            fn describe(name: &str, fields: &mut Vec<$crate::state::field::Field>) {
                fields.push($crate::state::field::Field {
                    name: name.to_owned(),
                    kind: $kind,
                });
            }
            #[inline(always)]
            fn write(&self, words: &mut [u64]) {
                words[0] = $write(*self);
            }
            fn read(words: &[u64]) -> Self {
                $read(words[0])
            }
        }
    };
}

single_word!(f64, Kind::Real, f64::to_bits, f64::from_bits);
single_word!(u64, Kind::Whole(u64::MAX), u64::from, u64::from);
single_word!(u32, Kind::Whole(u32::MAX.into()), u64::from, |word| word as u32);

/// Declares an enum that is one field.
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $type:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[repr(u64)]
        pub enum $type { $($(#[$doc])* $variant,)* }

        $crate::state::record::single_word!(
            $type,
            $crate::state::field::Kind::Choice(&[$($name),*]),
            |choice| choice as u64,
            |word| [$($type::$variant),*][word as usize]
        );
    };
}

/// Declares a struct and lists its fields. A field that is itself a record gives `outer_inner` names.
/// The fields stay in order in memory, so that the digest can load several at once.
macro_rules! record {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$doc:meta])* pub $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[repr(C)]
        pub struct $name { $($(#[$doc])* pub $field: $type,)* }

        #[allow(unused_assignments, reason = "nothing reads the words that follow the last field")]
        impl $crate::state::record::Record for $name {
            const WORDS: usize = 0 $(+ <$type>::WORDS)*;
            fn describe(outer: &str, fields: &mut Vec<$crate::state::field::Field>) {
                $(
                    let name = format!("{outer}_{}", stringify!($field));
                    <$type>::describe(name.trim_start_matches('_'), fields);
                )*
            }
            #[inline(always)]
            fn write(&self, mut words: &mut [u64]) {
                $(
                    self.$field.write(words);
                    words = &mut words[<$type>::WORDS..];
                )*
            }
            fn read(mut words: &[u64]) -> Self {
                $(
                    let $field = <$type>::read(words);
                    words = &words[<$type>::WORDS..];
                )*
                $name { $($field),* }
            }
        }
    };
}

pub(super) use {choice, record, single_word};

//! The one list of the state's fields. The digest, keyframes, comparisons and scenario files all walk it, so a
//! field added to a struct in `state.rs` reaches them all.

use std::sync::LazyLock;

use crate::state::{Item, Progress, Robot, Shot, State};

/// How a field's 64 bits are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An `f64`.
    Real,
    /// A whole number, from 0 to this.
    Whole(u64),
    /// The place of a name in this list.
    Choice(&'static [&'static str]),
}

/// One number in the state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its name in logs, reports and scenario files.
    pub name: String,
    /// Its type.
    pub kind: Kind,
}

impl Field {
    /// A word of this field as a number, for measuring how far two are apart.
    pub fn number(&self, word: u64) -> f64 {
        if self.kind == Kind::Real { f64::from_bits(word) } else { word as f64 }
    }

    /// A word of this field as people write it.
    pub fn show(&self, word: u64) -> String {
        match self.kind {
            Kind::Real => format!("{:?}", f64::from_bits(word)),
            Kind::Whole(_) => word.to_string(),
            Kind::Choice(names) => names.get(word as usize).unwrap_or(&"?").to_string(),
        }
    }

    fn holds(&self, word: u64) -> bool {
        match self.kind {
            Kind::Real => f64::from_bits(word).abs() <= crate::limits::STATE_VALUE,
            Kind::Whole(most) => word <= most,
            Kind::Choice(names) => word < names.len() as u64,
        }
    }
}

/// Something that is a fixed number of 64-bit words, one for each field.
pub(crate) trait Record: Sized {
    const WORDS: usize = 1;
    fn describe(name: &str, fields: &mut Vec<Field>);
    fn write(&self, words: &mut [u64]);
    /// The words must be ones that their fields hold.
    fn read(words: &[u64]) -> Self;
}

macro_rules! single_word {
    ($type:ty, $kind:expr, $write:expr, $read:expr) => {
        impl $crate::fields::Record for $type {
            fn describe(name: &str, fields: &mut Vec<$crate::fields::Field>) {
                fields.push($crate::fields::Field { name: name.to_owned(), kind: $kind });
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

        $crate::fields::single_word!(
            $type,
            $crate::fields::Kind::Choice(&[$($name),*]),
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

        #[allow(unused_assignments)]
        impl $crate::fields::Record for $name {
            const WORDS: usize = 0 $(+ <$type>::WORDS)*;
            fn describe(outer: &str, fields: &mut Vec<$crate::fields::Field>) {
                $(<$type>::describe(format!("{outer}_{}", stringify!($field)).trim_start_matches('_'), fields);)*
            }
            #[inline(always)]
            fn write(&self, mut words: &mut [u64]) {
                $(self.$field.write(words); words = &mut words[<$type>::WORDS..];)*
            }
            fn read(mut words: &[u64]) -> Self {
                $(let $field = <$type>::read(words); words = &words[<$type>::WORDS..];)*
                $name { $($field),* }
            }
        }
    };
}

pub(crate) use {choice, record, single_word};

/// The fields of one kind of thing.
#[derive(Debug)]
pub struct Table {
    /// What a row is: `game`, `robot`, `shot`, `cookie` or `mine`.
    pub name: &'static str,
    /// Its columns.
    pub fields: Vec<Field>,
    /// A row with every field at its default.
    pub blank: Vec<u64>,
}

/// The tables of a state, in the order of a [`Snapshot`].
pub static TABLES: LazyLock<[Table; 5]> = LazyLock::new(|| {
    fn table<R: Record + Default>(name: &'static str) -> Table {
        let mut fields = Vec::new();
        R::describe("", &mut fields);
        Table { name, fields, blank: words_of(&[R::default()]) }
    }
    [
        table::<Progress>("game"),
        table::<Robot>("robot"),
        table::<Shot>("shot"),
        table::<Item>("cookie"),
        table::<Item>("mine"),
    ]
});

/// A state as bare words: for each of the [`TABLES`], its rows one after another. Equal means equal to the bit.
pub type Snapshot = [Vec<u64>; 5];

fn words_of<R: Record>(rows: &[R]) -> Vec<u64> {
    let mut words = vec![0; rows.len() * R::WORDS];
    rows.iter().zip(words.chunks_exact_mut(R::WORDS)).for_each(|(row, words)| row.write(words));
    words
}

fn rows_of<R: Record>(words: &[u64]) -> Vec<R> {
    words.chunks_exact(R::WORDS).map(R::read).collect()
}

impl State {
    /// Every field of the state.
    pub fn snapshot(&self) -> Snapshot {
        let State { game, robots, shots, cookies, mines } = self;
        [words_of(&[*game]), words_of(robots), words_of(shots), words_of(cookies), words_of(mines)]
    }

    /// The state that these words describe, or why the engine can't play it.
    pub fn from_snapshot(snapshot: &Snapshot) -> Result<State, String> {
        for (table, words) in TABLES.iter().zip(snapshot) {
            for (row, words) in (1..).zip(words.chunks(table.fields.len())) {
                if let Some((field, &word)) = table.fields.iter().zip(words).find(|(field, word)| !field.holds(**word))
                {
                    return Err(format!(
                        "{} {row}: {} is {}, past its limit",
                        table.name,
                        field.name,
                        field.show(word)
                    ));
                }
            }
        }
        let [game, robots, shots, cookies, mines] = snapshot;
        let [game] = rows_of(game)[..] else { return Err("a state has exactly one game row".into()) };
        let state = State {
            game,
            robots: rows_of(robots),
            shots: rows_of(shots),
            cookies: rows_of(cookies),
            mines: rows_of(mines),
        };
        state.check()?;
        Ok(state)
    }
}

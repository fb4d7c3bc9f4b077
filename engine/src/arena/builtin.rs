//! This module embeds the arenas that come with the program.

/// A built-in arena is one that comes with the program.
#[derive(Debug)]
#[non_exhaustive]
pub struct BuiltinArena {
    /// Users choose the arena by this name.
    pub name: &'static str,
    /// This is the text of its `.arena` file.
    pub text: &'static str,
    /// This is the text of its `.starts.toml` file.
    pub starts: &'static str,
}

macro_rules! builtin {
    ($($name:literal),*) => {
        &[$(BuiltinArena {
            name: $name,
            text: include_str!(concat!("../../arenas/", $name, ".arena")),
            starts: include_str!(concat!("../../arenas/", $name, ".starts.toml")),
        }),*]
    };
}

/// These are the built-in arenas. The first is the default.
pub static BUILTIN_ARENAS: &[BuiltinArena] = builtin!["ring", "yard", "pillars", "stadium", "citadel", "coast"];

/// Returns the built-in arena of this name, in any letter case.
pub fn builtin_arena(name: &str) -> Option<&'static BuiltinArena> {
    BUILTIN_ARENAS
        .iter()
        .find(|arena| arena.name.eq_ignore_ascii_case(name))
}

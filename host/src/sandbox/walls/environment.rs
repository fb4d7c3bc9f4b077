//! This module chooses the environment variables that a robot sees.

use std::env;
use std::process::Command;

use super::scratch::Scratch;

/// These are passed on, because they choose a program, an interpreter, its libraries, or how it writes.
const KEPT_VARIABLES: [&str; 13] = [
    "PATH",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "JAVA_HOME",
    "CLASSPATH",
    "PYTHONPATH",
    "PYTHONUNBUFFERED",
    "PYENV_VERSION",
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
    "PERL5LIB",
    "LD_LIBRARY_PATH",
];

/// Removes all other variables of the user's from a command, and points the robot at its scratch folder.
pub(super) fn restrict(command: &mut Command, scratch: &Scratch) {
    for (name, _) in env::vars_os() {
        let is_set_by_the_host = command.get_envs().any(|(set, _)| set == name);
        if !is_set_by_the_host && !KEPT_VARIABLES.iter().any(|kept| name == *kept) {
            command.env_remove(name);
        }
    }
    command.env("HOME", scratch.home());
    command.env("TMPDIR", scratch.home());
    command.env("TZ", "UTC");
    if let Some(library) = scratch.preloaded_library() {
        command.env("LD_PRELOAD", library);
    }
    // Python would otherwise try to cache each module beside its source, and be refused.
    command.env("PYTHONDONTWRITEBYTECODE", "1");
    // Python looks for `pip install --user`'s packages under `HOME`, which is no longer the user's.
    if let Some(packages) = env::home_dir().map(|home| home.join(".local"))
        && packages.join("lib").is_dir()
    {
        command.env("PYTHONUSERBASE", packages);
    }
}

//! This module cuts folders out of a robot's standard error and arguments, because a log is to hold no path.

use std::path::{Path, PathBuf};

/// This knows the folders that are to be cut.
#[derive(Default)]
pub(crate) struct Redaction {
    /// The longest folder comes first, so that one inside another is cut whole.
    cuts: Vec<Cut>,
}

struct Cut {
    folder: String,
    /// This is written in the folder's place.
    stand_in: &'static str,
}

impl Redaction {
    /// Cuts the robot's own folders down to `.`, and the user's home folder to `~`.
    pub fn new(own_folders: impl IntoIterator<Item = PathBuf>) -> Redaction {
        let mut redaction = Redaction::default();
        for folder in own_folders {
            redaction.add(&folder, ".");
        }
        for home in [std::env::home_dir().as_deref(), crate::paths::home_folder()]
            .into_iter()
            .flatten()
        {
            redaction.add(home, "~");
        }
        redaction
    }

    fn add(&mut self, folder: &Path, stand_in: &'static str) {
        let folder = folder.to_string_lossy().trim_end_matches('/').to_owned();
        if folder.starts_with('/') {
            self.cuts.push(Cut { folder, stand_in });
            self.cuts.sort_by_key(|cut| std::cmp::Reverse(cut.folder.len()));
        }
    }

    pub fn apply(&self, text: &str) -> String {
        let mut redacted = String::new();
        let mut rest = text;
        while let Some(slash) = rest.find('/') {
            redacted.push_str(&rest[..slash]);
            rest = &rest[slash..];
            let starts_a_path = !redacted.ends_with(is_part_of_a_name);
            match self
                .cuts
                .iter()
                .find(|cut| starts_a_path && starts_with_folder(rest, &cut.folder))
            {
                Some(cut) => {
                    redacted.push_str(cut.stand_in);
                    rest = &rest[cut.folder.len()..];
                    // Python shows a script that was started as `./bot.py` as `/folder/./bot.py`.
                    rest = rest
                        .strip_prefix("/.")
                        .filter(|after| after.starts_with('/'))
                        .unwrap_or(rest);
                }
                None => {
                    redacted.push('/');
                    rest = &rest[1..];
                }
            }
        }
        redacted + rest
    }
}

/// Cuts each absolute path in an argument down to `.` and what follows the last of its folders that exists.
pub(crate) fn without_folders(argument: &str) -> String {
    // In `-w/data/weights`, the option's letter is no part of the path.
    let is_short_option = argument.starts_with('-') && argument.find('/') == Some(2);
    let (option, value) = argument.split_at(if is_short_option { 2 } else { 0 });
    let mut folders = Vec::new();
    for (slash, _) in value.match_indices('/') {
        let mut ancestors = Path::new(&value[slash..]).ancestors().skip(1);
        folders.extend(ancestors.find(|folder| folder.is_dir()).map(Path::to_owned));
    }
    format!("{option}{}", Redaction::new(folders).apply(value))
}

fn starts_with_folder(text: &str, folder: &str) -> bool {
    text.strip_prefix(folder)
        .is_some_and(|after| !after.starts_with(is_part_of_a_name))
}

fn is_part_of_a_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '-'
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redact(text: &str) -> String {
        let mut redaction = Redaction::default();
        redaction.add(Path::new("/home/ann"), "~");
        redaction.add(Path::new("/home/ann/bots"), ".");
        redaction.apply(text)
    }

    #[test]
    fn the_innermost_folder_is_cut() {
        let traceback = r#"File "/home/ann/bots/./a.py", file:///home/ann/lib/b.py in /home/ann"#;
        assert_eq!(redact(traceback), r#"File "./a.py", file://~/lib/b.py in ~"#);
    }

    #[test]
    fn an_argument_loses_the_folders_of_its_absolute_paths_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let cut = |argument: &str| without_folders(&argument.replace("FOLDER", folder.path().to_str().unwrap()));
        assert_eq!(cut("--log=FOLDER/new.txt"), "--log=./new.txt");
        assert_eq!(cut("-wFOLDER/a:FOLDER/b"), "-w./a:./b");
        for unchanged in ["1/2", "data/usr/bin/x", "https://example.org/a/b", "-é/"] {
            assert_eq!(cut(unchanged), unchanged);
        }
    }

    #[test]
    fn a_path_that_only_resembles_a_folder_stays() {
        let text = "/home/anna/x /mnt/home/ann 1/2";
        assert_eq!(redact(text), text);
    }
}

//! No subcommand that writes costs the user a file. Every output is aimed at every input, in every way.

use std::fs;

use crate::test_dir::TestDir;

/// Makes one input of each kind.
pub fn dir_with_inputs() -> TestDir {
    let dir = TestDir::new();
    dir.write("own.arena", "boundary -9 -9 9 9\ninner_circle 1 1 0 0 9\n");
    dir.write(
        "own.starts.toml",
        "points = [[-4, 0], [4, 0], [0, 4]]\n[layouts]\n2 = [[1, 2]]\n",
    );
    dir.write("points.toml", "points = [[-4, 0], [4, 0], [0, 4]]\n");
    dir.write("rules.toml", "timeout = 1\n");
    dir.write("duel.toml", "arena = 'own.arena'\nticks = 5\n[[robots]]\n[[robots]]\n");
    dir.write("cup.txt", "Robots: ./bot idle\nArenas: own.arena\n");
    dir.write(".rtbrc", "Timeout [s]: 1\n");
    dir.run("ln -s $PWD/.rtbrc ~");
    dir.write_script("bot", "exec rebattle robot hunter");
    dir.write_script("fails", "exit 1");
    dir.run("rebattle run hunter idle --set timeout=1 --seed 1 -o a.rbl && cp a.rbl b.rbl");
    dir.run("rebattle convert a.rbl -o a.log");
    dir.run("rebattle tournament hunter idle --set timeout=1 --seed 1 -o folder");
    dir
}

/// Runs a line of shell and returns its exit status. Every file that was there must be as it was, and no temporary
/// file may be left. New files are then removed, so that the next line finds the same directory.
#[track_caller]
pub fn run_without_loss(dir: &TestDir, line: &str) -> Option<i32> {
    let before = dir.read_all_files();
    let status = dir.run_for_status(line);
    let after = dir.read_all_files();
    for (name, contents) in &before {
        assert!(after.get(name) == Some(contents), "{name} is lost by: {line}");
    }
    for name in after.keys().filter(|name| !before.contains_key(*name)) {
        assert!(!name.contains(".rebattle-"), "{name} is left by: {line}");
        fs::remove_file(dir.path(name)).unwrap();
    }
    status
}

#[track_caller]
fn assert_refused_without_loss(dir: &TestDir, line: &str) {
    assert_eq!(run_without_loss(dir, line), Some(2), "{line}");
}

/// A subcommand that writes a file.
struct WritingCommand {
    /// `OUT` stands for the output's name. It is absent if the subcommand chooses that name itself.
    arguments: &'static str,
    /// The output would usually have this name.
    output: &'static str,
    /// The subcommand reads these files of [`dir_with_inputs`].
    inputs: &'static [&'static str],
}

impl WritingCommand {
    fn takes_output_name(&self) -> bool {
        self.arguments.contains("OUT")
    }

    fn line_with_output(&self, output: &str) -> String {
        format!("rebattle {}", self.arguments.replace("OUT", output))
    }

    fn usual_line(&self) -> String {
        self.line_with_output(self.output)
    }
}

const LINK_COMMANDS: [&str; 2] = ["ln -s", "ln"];

const TOURNAMENT_INPUTS: &[&str] = &["cup.txt", "bot", "own.arena", "own.starts.toml", ".rtbrc"];

const WRITING_COMMANDS: &[WritingCommand] = &[
    WritingCommand {
        arguments: "run ./bot idle --arena own.arena --rules rules.toml --force -o OUT",
        output: "x.rbl",
        inputs: &["bot", "own.arena", "own.starts.toml", "rules.toml"],
    },
    WritingCommand {
        arguments: "run idle idle --starts points.toml --like a.rbl --force -o OUT",
        output: "x.rbl",
        inputs: &["points.toml", "a.rbl"],
    },
    WritingCommand {
        arguments: "run --scenario duel.toml --rules rules.toml --force -o OUT",
        output: "x.rbl",
        inputs: &["duel.toml", "own.arena", "rules.toml"],
    },
    WritingCommand {
        arguments: "clip a.rbl --ticks 1..2 --force -o OUT",
        output: "x.rbl",
        inputs: &["a.rbl"],
    },
    WritingCommand {
        arguments: "shrink a.rbl --force -o OUT -- ./fails {}",
        output: "x.rbl",
        inputs: &["a.rbl", "fails"],
    },
    WritingCommand {
        arguments: "convert a.rbl --force -o OUT",
        output: "x.rbl",
        inputs: &["a.rbl"],
    },
    WritingCommand {
        arguments: "convert a.rbl --force -o OUT",
        output: "x.toml",
        inputs: &["a.rbl"],
    },
    WritingCommand {
        arguments: "convert a.rbl --force -o OUT",
        output: "x.log",
        inputs: &["a.rbl"],
    },
    WritingCommand {
        arguments: "convert a.log --force -o OUT",
        output: "x.log",
        inputs: &["a.log"],
    },
    WritingCommand {
        arguments: "convert duel.toml --force -o OUT",
        output: "x.rbl",
        inputs: &["duel.toml", "own.arena"],
    },
    WritingCommand {
        arguments: "convert duel.toml --force -o OUT",
        output: "x.toml",
        inputs: &["duel.toml", "own.arena"],
    },
    WritingCommand {
        arguments: "convert folder --force -o OUT",
        output: "x.log",
        inputs: &["folder/sequence-001.rbl"],
    },
    WritingCommand {
        arguments: "view a.rbl -o OUT",
        output: "x.html",
        inputs: &["a.rbl"],
    },
    WritingCommand {
        arguments: "view a.log -o OUT",
        output: "x.html",
        inputs: &["a.log"],
    },
    WritingCommand {
        arguments: "plot a.log folder -o OUT",
        output: "x.svg",
        inputs: &["a.log", "folder/sequence-001.rbl"],
    },
    WritingCommand {
        arguments: "diff a.rbl b.rbl --plot OUT",
        output: "x.svg",
        inputs: &["a.rbl", "b.rbl"],
    },
    WritingCommand {
        arguments: "verify a.rbl folder --plot OUT",
        output: "x.svg",
        inputs: &["a.rbl", "folder/sequence-001.rbl"],
    },
    WritingCommand {
        arguments: "layouts own.arena --rules rules.toml --force -o OUT",
        output: "x.toml",
        inputs: &["own.arena", "own.starts.toml", "rules.toml"],
    },
    WritingCommand {
        arguments: "layouts points.toml --force -o OUT",
        output: "x.toml",
        inputs: &["points.toml"],
    },
    WritingCommand {
        arguments: "layouts own.arena --players 2 --trials 2 --robot ./bot --set timeout=1 --plot OUT",
        output: "x.svg",
        inputs: &["own.arena", "own.starts.toml", "bot"],
    },
    WritingCommand {
        arguments: "rtb -t cup.txt -l OUT",
        output: "x.log",
        inputs: TOURNAMENT_INPUTS,
    },
    WritingCommand {
        arguments: "rtb -t cup.txt -s OUT",
        output: "x.stat",
        inputs: TOURNAMENT_INPUTS,
    },
    WritingCommand {
        arguments: "rtb -t cup.txt -m OUT",
        output: "x.messages",
        inputs: TOURNAMENT_INPUTS,
    },
    WritingCommand {
        arguments: "rtb -t cup.txt -o rules.toml -m OUT",
        output: "x.messages",
        inputs: &["rules.toml"],
    },
    WritingCommand {
        arguments: "view a.rbl",
        output: "a.html",
        inputs: &["a.rbl"],
    },
    WritingCommand {
        arguments: "rtb -r a.log",
        output: "a.log.html",
        inputs: &["a.log"],
    },
    WritingCommand {
        arguments: "tournament cup.txt --rules .rtbrc --seed 1 -o new",
        output: "new/sequence-001.rbl",
        inputs: TOURNAMENT_INPUTS,
    },
    WritingCommand {
        arguments: "verify --bless duel.toml",
        output: "duel.rbl",
        inputs: &["duel.toml", "own.arena"],
    },
];

/// Adds the folder that the table's tournament writes to, so that a link can be made in it.
fn dir_for_writing_commands() -> TestDir {
    let dir = dir_with_inputs();
    fs::create_dir(dir.path("new")).unwrap();
    dir
}

#[test]
fn writing_to_a_new_name_changes_no_other_file() {
    let dir = dir_for_writing_commands();
    for command in WRITING_COMMANDS {
        let line = command.usual_line();
        assert_eq!(run_without_loss(&dir, &line), Some(0), "{line}");
    }
}

#[test]
fn an_output_with_an_inputs_name_is_refused() {
    let dir = dir_for_writing_commands();
    for command in WRITING_COMMANDS.iter().filter(|command| command.takes_output_name()) {
        for input in command.inputs {
            assert_refused_without_loss(&dir, &command.line_with_output(input));
        }
    }
}

#[test]
fn an_output_that_is_linked_to_an_input_is_refused() {
    let dir = dir_for_writing_commands();
    for command in WRITING_COMMANDS {
        for input in command.inputs {
            for link in LINK_COMMANDS {
                let make_link = format!("{link} \"$PWD/{input}\" {}", command.output);
                assert_refused_without_loss(&dir, &format!("{make_link} && {}", command.usual_line()));
            }
        }
    }
}

#[test]
fn an_input_that_is_linked_to_the_outputs_part_file_is_kept() {
    let dir = dir_for_writing_commands();
    for command in WRITING_COMMANDS {
        for input in command.inputs {
            for link in LINK_COMMANDS {
                let make_link = format!("{link} \"$PWD/{input}\" {}.part", command.output);
                run_without_loss(&dir, &format!("{make_link} && {}", command.usual_line()));
            }
        }
    }
}

#[test]
fn no_output_replaces_a_log_unless_it_is_forced() {
    let dir = dir_with_inputs();
    dir.run("cp a.rbl kept.dat && cp a.log kept-text.dat");
    for command in WRITING_COMMANDS.iter().filter(|command| command.takes_output_name()) {
        let unforced = command.usual_line().replace(" --force", "");
        let mut protected_logs = vec!["kept.dat"];
        // `rtb -l` does replace a text log, as the next test shows.
        if !command.arguments.ends_with("-l OUT") {
            protected_logs.push("kept-text.dat");
        }
        for log in protected_logs {
            for link in LINK_COMMANDS {
                assert_refused_without_loss(&dir, &format!("{link} {log} {} && {unforced}", command.output));
            }
        }
    }
}

#[test]
fn the_originals_flags_replace_an_earlier_text_log_as_old_scripts_expect() {
    let dir = dir_with_inputs();
    dir.run("rebattle rtb -t cup.txt -l games.log --seed 1");
    dir.run("rebattle rtb -t cup.txt -l games.log --seed 2");
}

//! The commands that the manual and `--help` show are run here, and must print what the manual says.

use std::fs;

use rebattle_engine::{EventKind, RULES};

use crate::test_dir::{ROOT, TestDir, paths_in};

/// A command in one of the manual's `console` blocks.
struct Example<'a> {
    command: &'a str,
    /// The manual shows these lines after it.
    shown_output: Vec<&'a str>,
}

impl Example<'_> {
    /// Returns 0, unless the command ends in `# exits N`.
    fn expected_status(&self) -> i32 {
        match self.command.rsplit_once("# exits ") {
            Some((_, status)) => status.parse().unwrap(),
            None => 0,
        }
    }

    /// Runs the command. Each line that is shown must be in its output, up to any `…`.
    fn check(&self, dir: &TestDir) {
        let printed = dir.run_expecting(self.expected_status(), self.command);
        for line in &self.shown_output {
            let before_ellipsis = line.split('…').next().unwrap();
            printed.assert_printed(before_ellipsis.trim());
        }
    }
}

fn examples_in(page: &str) -> Vec<Example<'_>> {
    let mut examples = Vec::new();
    for after_fence in page.split("```console").skip(1) {
        let block = after_fence.split("```").next().unwrap();
        for step in block.split("\n$ ").skip(1) {
            let mut lines = step.lines();
            let command = lines.next().unwrap();
            examples.push(Example {
                command,
                shown_output: lines.collect(),
            });
        }
    }
    examples
}

/// Whether there is a Python that is new enough for the example robots.
fn has_python(dir: &TestDir) -> bool {
    dir.run("python3 -c 'match 0:\n case _: print(1)' || true").stdout == "1\n"
}

/// Checks a page's examples in order, in one directory, and returns how many were run.
fn check_examples_in(page: &str) -> usize {
    let dir = TestDir::new();
    dir.run("cp -R $ROOT/replays $ROOT/scripts . && mkdir robots && cp -R $ROOT/robots/examples robots");
    let mut checked = 0;
    for example in examples_in(page) {
        // The tests themselves need no more than Rust and a C compiler.
        if example.command.contains(".py") && !has_python(&dir) {
            continue;
        }
        example.check(&dir);
        checked += 1;
    }
    checked
}

#[test]
fn the_manuals_commands_do_what_it_shows() {
    let mut pages = paths_in(format!("{ROOT}/docs"));
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.push(format!("{ROOT}/README.md").into());

    let mut checked = 0;
    for page in pages {
        checked += check_examples_in(&fs::read_to_string(page).unwrap());
    }
    assert!(checked > 30, "only {checked} examples were found");
}

#[test]
fn the_manual_lists_every_rule() {
    let page = fs::read_to_string(format!("{ROOT}/docs/rules.md")).unwrap();
    for rule in RULES.iter() {
        assert!(page.contains(&format!("`{}`", rule.key)), "{}", rule.key);
    }
}

#[test]
fn the_manual_lists_every_event() {
    let page = fs::read_to_string(format!("{ROOT}/docs/format.md")).unwrap();
    for kind in EventKind::ALL.iter() {
        assert!(page.contains(&format!("`{}`", kind.name())), "{}", kind.name());
    }
}

/// Reads the names of the subcommands, other than `help`, from the program's help.
fn subcommands(dir: &TestDir) -> Vec<String> {
    let help = dir.run("rebattle --help").stdout;
    let (_, list) = help.split_once("Commands:\n").unwrap();
    let mut names = Vec::new();
    for line in list.lines().take_while(|line| !line.is_empty()) {
        // A name is indented by two spaces. A description that runs on is indented further, and gives no name.
        let name = line[2..].split(' ').next().unwrap();
        if !name.is_empty() && name != "help" {
            names.push(name.to_owned());
        }
    }
    names
}

#[test]
fn every_subcommand_has_an_example_that_works() {
    let dir = TestDir::new();
    dir.write("tournament.txt", "Robots: hunter sniper\nArenas: ring");
    dir.run("rebattle run hunter rammer sniper --games 3 --seed 1 -o match.rbl");
    for name in subcommands(&dir) {
        let help = dir.run(&format!("rebattle {name} --help"));
        help.assert_printed("Example:");
        let example = help.stdout.lines().last().unwrap();
        dir.run(example);
    }
    // The example of `completions` writes this file.
    assert!(dir.read_text("rebattle.bash").contains("--per-sequence"));
}

#[test]
fn no_color_takes_the_colour_out_of_the_help() {
    let dir = TestDir::new();
    let coloured = dir.run("CLICOLOR_FORCE=1 rebattle --help").stdout;
    let plain = dir.run("CLICOLOR_FORCE=1 NO_COLOR=1 rebattle --help").stdout;
    assert!(coloured.contains('\x1b'));
    assert!(!plain.contains('\x1b'));
}

//! The commands that the manual and `--help` show are run here, and must print what the manual says.

use crate::test_dir::{ROOT, TestDir};

/// Runs a page's `console` blocks in one folder. A command exits 0 unless it ends in `# exits N`. Each line shown
/// after it must be in its output, up to any `…`.
fn run_page(text: &str) -> usize {
    let (desk, mut commands) = (TestDir::new(), 0);
    desk.run("cp -R $ROOT/replays $ROOT/scripts . && mkdir robots && cp -R $ROOT/robots/examples robots");
    for block in text
        .split("```console\n")
        .skip(1)
        .map(|block| format!("\n{}", block.split("```").next().unwrap()))
    {
        for (command, shown) in block
            .split("\n$ ")
            .skip(1)
            .map(|step| step.split_once('\n').unwrap_or((step, "")))
        {
            // The tests themselves need no more than Rust and a C compiler.
            if command.contains(".py") && desk.run("python3 -c 'match 0:\n case _: print(1)' || true").stdout != "1\n" {
                continue;
            }
            let printed = desk.run_expecting(
                command
                    .rsplit_once("# exits ")
                    .map_or(0, |(_, status)| status.parse().unwrap()),
                command,
            );
            shown
                .lines()
                .for_each(|line| _ = printed.assert_printed(line.split('…').next().unwrap().trim()));
            commands += 1;
        }
    }
    commands
}

#[test]
fn the_manuals_commands_do_what_it_shows() {
    let pages = std::fs::read_dir(format!("{ROOT}/docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([format!("{ROOT}/README.md").into()]);
    let pages = pages.filter(|page| page.extension().is_some_and(|it| it == "md"));
    assert!(
        pages
            .map(|page| run_page(&std::fs::read_to_string(page).unwrap()))
            .sum::<usize>()
            > 30
    );
}

#[test]
fn the_manual_lists_every_rule_and_event() {
    let manual = ["rules.md", "format.md"]
        .map(|page| std::fs::read_to_string(format!("{ROOT}/docs/{page}")).unwrap())
        .concat();
    let names = rebattle_engine::RULES
        .iter()
        .map(|rule| rule.key)
        .chain(rebattle_engine::EventKind::ALL.iter().map(|kind| kind.name()));
    assert_eq!(
        names.into_iter().find(|name| !manual.contains(&format!("`{name}`"))),
        None
    );
}

#[test]
fn every_subcommand_has_an_example_that_works() {
    let desk = TestDir::new();
    desk.write("tournament.txt", "Robots: hunter sniper\nArenas: ring");
    desk.run("rebattle run hunter rammer sniper --games 3 --seed 1 -o match.rbl");
    let help = desk.run("rebattle --help").stdout;
    let names = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .take_while(|line| !line.is_empty())
        .filter_map(|line| line[2..].split(' ').next().filter(|it| !it.is_empty()));
    for name in names.filter(|name| *name != "help") {
        desk.run(
            desk.run(&format!("rebattle {name} --help"))
                .assert_printed("Example:")
                .stdout
                .lines()
                .last()
                .unwrap(),
        );
    }
    assert!(desk.read_text("rebattle.bash").contains("--per-sequence"));
    assert!(
        desk.run("CLICOLOR_FORCE=1 rebattle --help").stdout.contains('\x1b')
            && !desk
                .run("CLICOLOR_FORCE=1 NO_COLOR=1 rebattle --help")
                .stdout
                .contains('\x1b')
    );
}

//! `run --format` prints results that a script can read, and `-o /dev/null` keeps no log.

use crate::test_dir::{TestDir, paths_in};

#[test]
fn a_run_prints_the_rows_of_stats_and_nothing_else() {
    let dir = TestDir::new();
    for format in ["json", "csv"] {
        let printed = dir.run(&format!(
            "rebattle run hunter sniper --games 5 --format {format} --force -o a.rbl"
        ));
        assert_eq!(
            printed.stdout,
            dir.run(&format!("rebattle stats a.rbl --format {format}")).stdout
        );
        assert!(printed.stderr.starts_with("recorded a.rbl: 5 games"));
    }
}

#[test]
fn a_run_with_no_log_gives_the_same_results_and_leaves_no_file() {
    let dir = TestDir::new();
    let run = "rebattle run hunter sniper --games 30 --seed 1 --format json -o";
    let without_log = dir.run(&format!("{run} /dev/null"));
    assert!(dir.file_names().is_empty());
    assert!(paths_in(dir.temporary_folder()).is_empty());
    assert!(without_log.stderr.starts_with("played 30 games"));
    assert_eq!(without_log.stdout, dir.run(&format!("{run} a.rbl")).stdout);
}

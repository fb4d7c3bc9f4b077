//! Mistakes, limits, and absurd files: a clear refusal, and nothing half written.

use rebattle_engine::fields::TABLES;
use rebattle_engine::random::{Purpose, Stream};
use rebattle_log::Header;
use rebattle_recorder::Output;

use crate::pieces::{FIRST_CHUNK, Pieces, pack, unpack};
use crate::readers::{READERS, samples};
use crate::test_dir::{ROOT, TestDir};

#[test]
fn a_mistake_names_its_place_and_cause_and_leaves_no_log() {
    let desk = TestDir::new();
    let robots = "[[robots]]\nx = 0\ny = 0\n[[robots]]\nx = 3\ny = 0\n";
    let files = [
        (
            "--rules",
            "a.toml",
            "timeout = 60\ngravty = 5".to_owned(),
            "a.toml, line 2: unknown rule \"gravty\"; did you mean gravity?",
        ),
        ("--rules", "a.toml", "gravity = 9,5".into(), "decimal point"),
        (
            "--rules",
            "a.toml",
            "timeout = 9\ngravity\u{a0}= 5".into(),
            "line 2: \"gravity\\u{a0}= 5\": it has a no-break space",
        ),
        (
            "--rules",
            "a.toml",
            "gravity = 5\u{a0}".into(),
            "it has a no-break space (U+00A0)",
        ),
        (
            "--starts",
            "a.toml",
            "points = [[0,\u{202f}0]]".into(),
            "it has a no-break space (U+202F)",
        ),
        (
            "--scenario",
            "a.toml",
            format!("{robots}script = '1 Rotate 1\u{a0}2'"),
            "it has a no-break space",
        ),
        (
            "--rules",
            "a.rtbrc",
            "\nRobot radius: 50".into(),
            "a.rtbrc, line 2: Robot radius: robot_radius is 50, expected 0.1 to 10",
        ),
        (
            "--rules",
            "a.rtbrc",
            "Robot radius: 0,5".into(),
            "line 1: Robot radius: robot_radius: \"0,5\" has a comma",
        ),
        (
            "--rules",
            "a.rtbrc",
            "Timeout [s]: 5\nTimeout [s]: 6".into(),
            "another value on line 1",
        ),
        (
            "--arena",
            "a.arena",
            "boundary 0 0 9 9\ncircle 1 1 x".into(),
            "a.arena, line 2: circle: x: expected a number",
        ),
        (
            "--arena ring --arena",
            "a.arena",
            "boundary 0 0 0.5 0.5".into(),
            "a.arena: no room for robot 2 of 2",
        ),
        (
            "--arena",
            "a.arena",
            format!("boundary 0 0 9 9\n{}", "circle 1 1 0 0 1\n".repeat(10_001)),
            "line 10002: circle: past the limit of 10000 walls",
        ),
        (
            "--arena",
            "a.arena",
            " ".repeat(17 << 20),
            "past the limit of 16777216 bytes",
        ),
        (
            "--starts",
            "a.toml",
            "points = [[0, 0],\n[11.9, 0]]".into(),
            "line 2: point 2, (11.9, 0), is in a wall",
        ),
        (
            "--starts",
            "a.toml",
            format!("points = [{}]", "0,".repeat(1 << 20)),
            "past the limit of 2000000 words",
        ),
        (
            "--starts",
            "a.toml",
            "points = [[0, 0], [40, 0]]".into(),
            "is outside the arena",
        ),
        (
            "--starts",
            "a.toml",
            "points = [[0, 0], [4, 0]]\n[layouts]\n2 = [[1, 3]]".into(),
            "line 3: point 3 does not exist",
        ),
        (
            "--starts",
            "a.toml",
            "points = [[0, 0], [4, 0]]\n[layouts]\n2 = [[1]]".into(),
            "a list of 1 points, expected 2",
        ),
        (
            "--starts",
            "a.toml",
            "points = [[0, 0], [4, 0]]\n[layouts]\n2 = [[1, 1]]".into(),
            "point 1 is repeated",
        ),
        (
            "--scenario",
            "a.toml",
            format!("{robots}headng = 1"),
            "line 7: unknown key \"headng\"; did you mean heading?",
        ),
        (
            "--scenario",
            "a.toml",
            format!("{robots}script = '''\n1 Shoot 1\n\nShoot 2\n'''"),
            "line 10: expected a tick and a command",
        ),
        (
            "--scenario",
            "a.toml",
            format!("{robots}script = '1 Accelerate 1,5'"),
            "line 7: \"Accelerate 1,5\" has a comma",
        ),
        (
            "--scenario",
            "a.toml",
            format!("{robots}vx = nan"),
            "line 7: vx: expected a finite number",
        ),
        (
            "--scenario",
            "a.toml",
            format!("\narena = 'rnig'\n{robots}"),
            "line 2: unknown arena \"rnig\"",
        ),
        (
            "--scenario",
            "a.toml",
            format!("{robots}[[shots]]\nx = 1\ny = 1\nenergy = 1\nowner = 3"),
            "robot 3 does not exist",
        ),
    ];
    for (option, name, text, cause) in files {
        desk.write(name, text);
        desk.run_expecting(
            2,
            &format!(
                "rebattle run {} {option} {name} -o a.rbl",
                if option == "--scenario" { "" } else { "idle idle" }
            ),
        )
        .assert_printed(cause);
    }
    desk.run_expecting(2, "rebattle run idle huntr -o a.rbl")
        .assert_printed("unknown robot \"huntr\"; did you mean hunter?");
    desk.run_expecting(2, "rebattle run idle idle --set timeout=0 -o a.rbl")
        .assert_printed("timeout is 0, expected 1 to 100000000");
    desk.run_expecting(2, "rebattle run idle idle --games 0 -o a.rbl")
        .assert_printed("0 games");
    desk.run_expecting(2, &format!("rebattle run {} -o a.rbl", "idle ".repeat(4097)))
        .assert_printed("4097 robots in a game, past the limits");
    desk.run_expecting(2, "rebattle run idle idle -o /dev/null --force")
        .assert_printed("a plain file");
    assert!(!desk.path("a.rbl").exists() && !desk.path("a.rbl.part").exists());
}

/// A change, and what the refusal must say of it.
type Spoiling<T> = (fn(&mut T), &'static str);

#[test]
fn a_log_with_good_checksums_and_absurd_contents_is_refused() {
    let desk = TestDir::new();
    desk.run("rebattle run idle idle --set timeout=1 --seed 1 -o good.rbl");
    let good = unpack(&desk.read("good.rbl"));
    desk.write("same.rbl", pack(&good));
    desk.run("rebattle verify same.rbl");

    const HEAD: usize = FIRST_CHUNK;
    const KEYFRAME: usize = FIRST_CHUNK + 3;
    const EVENTS: usize = FIRST_CHUNK + 5;
    /// Writes over the first robot's first field, which comes after a count, the game's row, and another count.
    fn first_x(pieces: &mut Pieces, word: &[u8]) {
        let ends: Vec<usize> = (0..pieces[KEYFRAME].len())
            .filter(|at| pieces[KEYFRAME][*at] < 0x80)
            .collect();
        let before = TABLES[0].fields.len() + 1;
        pieces[KEYFRAME].splice(ends[before] + 1..=ends[before + 1], word.iter().copied());
    }
    let cases: [Spoiling<Pieces>; 6] = [
        (
            |it| first_x(it, b"\xff\xff\xff\xff\xff\xff\xff\xff\x7f"),
            "x is NaN, past its limit",
        ),
        (|it| it[EVENTS] = vec![1, 0, 0, 0, 1, 9], "robot 9, past the limit of 2"),
        (|it| it[HEAD][2..4].fill(0xff), "65535 ticks in a chunk, past the limit"),
        (|it| it[HEAD][8..12].fill(0xff), "ticks in a game, past the limit"),
        (
            |it| it[KEYFRAME] = b"\x80\x80\x80\x80\x80\x80\x80\x80\x10".to_vec(),
            "rows of game, past the limit",
        ),
        (
            |it| it[KEYFRAME] = vec![0; 60 << 20],
            "once decompressed, past the limit",
        ),
    ];
    for (spoil, cause) in cases {
        let mut pieces = good.clone();
        spoil(&mut pieces);
        desk.write("absurd.rbl", pack(&pieces));
        desk.run_expecting(2, "ulimit -v 1000000; rebattle verify absurd.rbl")
            .assert_printed(cause);
    }
    let headers: [Spoiling<Header>; 2] = [
        (
            |it| it.arenas[0].text = "boundary 0 0 1e300 1".into(),
            "past its limits",
        ),
        (|it| it.rules[0].value = f64::NAN, "gravity is NaN"),
    ];
    for (spoil, cause) in headers {
        let mut log = desk.open_log("good.rbl");
        spoil(&mut log.header);
        log.recover(Output::file(&desk.path("absurd.rbl"), true).unwrap())
            .unwrap();
        desk.run_expecting(2, "rebattle verify absurd.rbl")
            .assert_printed(cause);
    }
}

#[test]
fn no_reader_panics_on_mangled_samples_or_on_what_the_fuzzers_found() {
    let mut random = Stream::new(1, Purpose::Search);
    for (name, read) in READERS {
        for sample in samples(name).iter().cycle().take(400) {
            let mut bytes = sample.clone();
            for _ in 0..random.below(4) {
                let (at, from) = (random.below(bytes.len()), random.below(bytes.len()));
                match random.below(4) {
                    0 => bytes[at] = random.below(256) as u8,
                    1 => bytes[at] = bytes[from],
                    2 => {
                        _ = bytes.splice(
                            at..at,
                            [&b"9e99"[..], b"-", b"0", b"\xff\xff\xff\xff\x0f"][from % 4].to_vec(),
                        )
                    }
                    _ => _ = bytes.remove(at),
                }
            }
            read(&bytes);
        }
        std::fs::read_dir(format!("{ROOT}/tests/fuzzed/{name}"))
            .into_iter()
            .flatten()
            .for_each(|case| read(&std::fs::read(case.unwrap().path()).unwrap()));
    }
}

//! Files as people really save and type them give the same log as clean ones.

use crate::test_dir::TestDir;

const FILES: [(&str, &str); 4] = [
    (
        "own.arena",
        "scale 1.5\nangle_unit degrees\nboundary -9 -9 9 9\ninner_circle 1 1 0 0 9\npoly_curve 1 1 0.2 0 0 1 0 L 2 A 90 1 Q\n",
    ),
    ("options", "Robot radius: 0.6\nMine colour: ff0000\nTimeout [s]: 8\n"),
    (
        "cup",
        "Robots: hunter sniper rammer\nArenas: own.arena ring\nGames/Sequence: *\nRobots/Sequence: 3\nSequences: 1\n",
    ),
    (
        "duel.toml",
        "arena = \"own.arena\"\nticks = 30\n[rules]\ngravity = 5\n[[robots]]\nx = 4\ny = 4\nscript = '''\n1 Accelerate 1\n9 Shoot 2\n'''\n[[robots]]\nx = -4\ny = 4\n",
    ),
];

type Saving = fn(&str) -> Vec<u8>;

fn logs(folder: &str, save: Saving) -> [Vec<u8>; 2] {
    let desk = TestDir::new();
    FILES
        .iter()
        .for_each(|(name, text)| desk.write(&format!("{folder}/{name}"), save(text)));
    desk.run(&format!("rebattle tournament '{folder}/cup' --rules '{folder}/options' --seed 1 -o out && rebattle run --scenario '{folder}/duel.toml' -o duel.rbl"));
    [desk.read("out/sequence-001.rbl"), desk.read("duel.rbl")]
}

#[test]
fn every_way_of_saving_gives_the_same_logs() {
    let ways: [(&str, Saving); 10] = [
        ("cr", |text| text.replace('\n', "\r").into()),
        ("crlf", |text| text.replace('\n', "\r\n").into()),
        ("bom", |text| format!("\u{feff}{text}").into()),
        ("utf-16", |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        }),
        ("tabs", |text| text.replace(' ', "\t").into()),
        ("blank lines", |text| format!("\n{}", text.replace('\n', "\n\n")).into()),
        ("trailing spaces", |text| text.replace('\n', "  \n").into()),
        ("no final newline", |text| text.trim_end().into()),
        ("capitals", |text| {
            text.to_uppercase().replace("OWN.ARENA", "own.arena").into()
        }),
        ("små bokstäver", |text| text.to_lowercase().into()),
    ];
    let clean = logs("clean", |text| text.into());
    ways.into_iter()
        .for_each(|(name, save)| assert!(logs(name, save) == clean, "{name}"));
}

#[test]
fn a_tournament_file_finds_paths_with_spaces_stars_and_the_search_path() {
    let desk = TestDir::new();
    desk.write("mes arènes/a b.arena", FILES[0].1);
    desk.write("bots/notes.txt", "");
    ["hunter", "sniper"]
        .iter()
        .for_each(|name| desk.write_script(&format!("bots/{name}.robot"), &format!("exec rebattle robot {name}")));
    desk.write("options", "Robot search path: nowhere:bots\nTimeout [s]: 1");
    desk.write(
        "cup",
        "r: * hunter.robot bots/* a: mes arènes/a b.arena \"mes arènes/*\" ring g/s:* r/s: *",
    );
    desk.run("rebattle tournament cup --rules options -o out");
    let info = desk.run("rebattle info out/sequence-001.rbl --json").json();
    assert_eq!(info["arenas"], serde_json::json!(["a b", "a b", "ring"]));
    assert_eq!(
        Vec::from_iter(
            info["robots"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["label"].as_str().unwrap())
        ),
        ["hunter(1)", "sniper(1)", "hunter(2)", "hunter(3)", "sniper(2)"]
    );
    for (text, cause) in [
        (
            "r: idle idle\na: ring\nseq: 1,5",
            "cup, line 3: expected * or a whole number",
        ),
        ("r: idle\n  nobody", "line 2: unknown robot"),
        ("Robot's: idle", "unknown keyword"),
    ] {
        desk.write("cup", text);
        desk.run_expecting(2, "rebattle tournament cup -o other")
            .assert_printed(cause);
    }
}

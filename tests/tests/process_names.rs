//! A player's name stays harmless text in everything that another player's game writes.

use std::fs;

use crumple_tests::process::{Lan, crumple_with_bytes};

#[test]
fn a_long_name_with_a_formula_a_path_and_control_characters_stays_text() {
    let typed = format!(
        "=A1,\"/../x\u{1b}[2J\u{7}\u{9b}\u{202e}{}",
        "Я".repeat(20_000)
    );
    let kept = format!("=A1,\"/../x[2J{}", "Я".repeat(11));
    let lan = Lan::build();
    let machines = [(); 2].map(|()| lan.machine());
    let rules = "--headless --players 2 --ticks 30";
    let mut host = machines[0].run(&format!(
        "host {rules} --events events --results results.csv --record replay"
    ));
    host.wait_for_text("crumple join");
    let join = format!("join {} {rules} --name {typed}", machines[0].address());
    let guest = machines[1].run(&join);
    let (host, _) = (host.finish().succeeded(), guest.finish().succeeded());

    let files = fs::read_dir(host.folder.path(".")).unwrap();
    let mut files: Vec<_> = files.map(|it| it.unwrap().file_name()).collect();
    files.sort();
    assert_eq!(
        files,
        [
            "data",
            "events",
            "replay",
            "results.csv",
            "stderr",
            "stdout"
        ]
    );
    for file in ["events", "results.csv", "stderr", "stdout"] {
        let text = host.folder.read(file);
        let is_strange = |it: char| (it.is_control() && it != '\n') || it == '\u{202e}';
        assert!(
            !text.contains(is_strange) && text.len() < 4_000,
            "{file}: {text:?}"
        );
    }
    assert!(host.stderr().contains(&format!("{kept} joined")));
    let results = host.folder.read("results.csv");
    let cell = format!(",\"'{}\",", kept.replace('"', "\"\""));
    assert!(results.contains(&cell), "{results}");

    let replay = fs::read(host.folder.path("replay")).unwrap();
    let export = "replay replay --headless --results results.csv";
    let export = crumple_with_bytes(export, &[("replay", &replay)]).succeeded();
    assert_eq!(export.folder.read("results.csv"), results);
}

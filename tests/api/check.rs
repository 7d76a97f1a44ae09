//! The `check` subcommand, which needs no database.

use crate::support::*;

fn check(input: impl AsRef<[u8]>) -> Result<String, String> {
    run(&mut preference(&["check", "-"]), input.as_ref())
}

/// Makes one record for each way in which a match can finish. The first is played to its end.
fn records() -> (Value, String) {
    let (world, node) = World::with_node();
    let (linh, minh) = (node.register("Nguyễn_Linh"), node.guest());
    Game::start(&linh, &minh, json!({"hands": 2, "entropy": "abc"})).play_out();
    for reason in ["resignation", "timeout"] {
        let game = Game::about_to_end(&linh, &minh, reason);
        game.end(&world, reason);
        game.view(0);
    }
    (node.export(""), linh.get("/v1/me/export").text)
}

#[test]
fn records_hold_however_they_were_saved() {
    let (records, account) = records();
    let lines = Vec::from_iter(records.list().iter().map(Value::to_string));
    let pretty = format!("{records:#}").replace('\n', "\r\n");
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        Vec::from_iter(
            format!("\u{feff}{pretty}")
                .encode_utf16()
                .flat_map(to_bytes),
        )
    };
    for saved in [
        (lines.join("\n") + "\n").into_bytes(),
        format!("\u{feff}{}", lines.join("\r\n\r\n\u{feff}")).into_bytes(),
        records
            .list()
            .iter()
            .map(|record| format!("{record:#}"))
            .collect::<String>()
            .into_bytes(),
        pretty.clone().into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        account.into_bytes(),
        records
            .to_string()
            .replace("\"seat\":1", "\"seat\":1.0")
            .replace("\"hands\":2", "\"hands\":2.0")
            .into_bytes(),
    ] {
        assert!(check(saved).unwrap().starts_with("Records checked: 3."));
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &lines[0]).unwrap();
    assert!(
        run(preference(&["check"]).arg(file.path()), b"")
            .unwrap()
            .starts_with("Records checked: 1.")
    );
}

#[test]
fn a_changed_record_is_caught_with_its_match_and_event_named() {
    let (records, _) = records();
    let record = &records[0];
    let other_seat = |pointer: &str| json!(1 - record.pointer(pointer).unwrap().number());
    let cut_short = Value::from(&record["events"].list()[..30]);
    for (pointer, value, fault) in [
        (
            "/match/fairness/secret",
            json!("00".repeat(32)),
            "its secret does not match its commitment",
        ),
        ("/match/fairness/entropy/0", json!("abd"), "event 3: `deal"),
        (
            "/match/fairness/scheme",
            json!("later-v2"),
            "needs a newer build",
        ),
        (
            "/events/23/deals/0/cards",
            record["events"][23]["deals"][1]["cards"].clone(),
            "event 24: `deals`",
        ),
        (
            "/events/4/card",
            record["events"][3]["card"].clone(),
            "event 5: ",
        ),
        ("/events/3/seat", other_seat("/events/3/seat"), "event 4: "),
        (
            "/events/4/trick_winner",
            other_seat("/events/4/trick_winner"),
            "event 5: `trick_winner`",
        ),
        ("/events/22/points", json!([9, 9]), "event 23: `points`"),
        (
            "/events/43/result",
            json!({"reason": "score", "winner": 2}),
            "event 44: `result`",
        ),
        ("/events", cut_short, "stop after event 30"),
        ("/match/settings/hands", json!(1), "event 23: `result`"),
        ("/match/players/1/score", json!(99), "`players[1].score`"),
        (
            "/match/completed_hands/0/tricks_won",
            json!([0, 0]),
            "`completed_hands`",
        ),
        ("/match/result/reason", json!("timeout"), "`result`"),
    ] {
        let mut changed = records.clone();
        *changed[0].pointer_mut(pointer).unwrap() = value;
        let report = check(changed.to_string()).unwrap_err();
        assert!(
            report.starts_with(&format!("match {}: ", record["match"]["id"].text())),
            "{pointer}: {report}"
        );
        assert!(
            report.contains(fault) && report.ends_with("1 of 3\n"),
            "{pointer}: {report}"
        );
    }

    let (line, huge) = (
        record.to_string(),
        format!("{{\"match\": \"{}\"}}", "x".repeat(8 << 20)),
    );
    for (input, advice) in [
        (
            format!("{line}\n{}", &line[..line.len() / 2]),
            "after 1 records: the input is cut off",
        ),
        (format!("[{line},"), "cut off"),
        (" \r\n".to_owned(), "no record"),
        ("[]".to_owned(), "no record"),
        ("\u{feff}sequence,match_id\r\n".to_owned(), "CSV"),
        ("<html>".to_owned(), "not JSON"),
        (record["match"].to_string(), "no `events`"),
        (
            records[2]
                .to_string()
                .replace("\"turn_seconds\":60", "\"turn_seconds\":0"),
            "\"timed_out\" cannot happen",
        ),
        (huge, "larger than 8 MiB"),
    ] {
        let report = check(input).unwrap_err();
        assert!(report.contains(advice), "{advice}: {report}");
    }
}

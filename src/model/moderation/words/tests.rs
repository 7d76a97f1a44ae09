use super::*;

fn filter(own_list: &str) -> WordFilter {
    WordFilter::new(own_list).unwrap()
}

fn fault(filter: &WordFilter, name: &str) -> Option<NameFault> {
    match filter.check_username(&name.parse().unwrap()) {
        Err(Error::InvalidName { problem, .. }) => Some(problem.fault),
        _ => None,
    }
}

#[track_caller]
fn assert_judges(filter: &WordFilter, refused: &[&str], passed: &[&str]) {
    for text in refused {
        assert!(filter.check("text", text).is_err(), "{text} passes");
    }
    for text in passed {
        assert!(filter.check("text", text).is_ok(), "{text} is refused");
    }
}

#[test]
fn peoples_names_and_talk_at_the_table_pass() {
    let filter = filter("");
    let names = "Phuc Bich Dung Phúc_Bích Hoa Ho Ji-ho Kumar Yamashita Somporn van_Dijk Van_Dyke Nga Dong Fuchs Dick_Smith \
                 Kike Coon Fukuda Scunthorpe badminton Stafford София ანდრია Lộc Long Dư_Mai linh455 Đức";
    for name in names.split_whitespace() {
        assert_eq!(fault(&filter, name), None, "{name}");
    }
    let talk = [
        "Damn, you killed me with that ace of spades",
        "I had AS 8S 7S and KD, and then 10 5 5",
        "my wife is pregnant",
        "Oh shit, I overslept, and my pussy cat is hungry",
        "sorry i cnt play today",
        "Don't snigger, I watched a film about Hitler",
        "Lesbian bridge night, from Niger",
        "Con át bích của bạn lớn quá. Ngủ ngon nhé!",
        "cac ban choi di, buoi toi minh danh con bich",
        "Mình đang uống sữa óc chó",
        "Nhà mình nuôi súc vật, và trồng cây chó đẻ",
        "Đủ mà, du lịch về rồi, chơi đi",
        "thua rồi kkk, kkkk",
    ];
    assert_judges(&filter, &[], &talk);
}

#[test]
fn insults_and_posing_as_staff_are_refused_in_their_common_disguises() {
    let filter = filter("");
    let names = "BigBitch69 sh1t f.u.c.k xxfuckxx n1gg3r Hitler88 địt_mẹ dit.me DitMeMay con_cặc";
    for name in names.split(' ') {
        assert_eq!(fault(&filter, name), Some(NameFault::Offensive), "{name}");
    }
    for name in "admin Admin_2 adm1n TheModerator real.staff Quản_trị_viên".split(' ') {
        assert_eq!(fault(&filter, name), Some(NameFault::Reserved), "{name}");
    }
    let abuse = [
        "You a$$hole!",
        "𝐟𝐮𝐜𝐤",
        "biiiitch",
        "assssshole",
        "cu\u{200b}nt",
        "cu\u{2063}nt",
        "@bitch",
        "ĐU\u{323} má",
        "kill  yourself",
        "you piece of sh1t",
        "đồ óc chó",
    ];
    assert_judges(&filter, &abuse, &[]);
}

#[test]
fn no_list_refuses_a_code_an_id_or_a_made_up_name() {
    let filter = filter("*x, *7, *f");
    for _ in 0..200 {
        let code = InviteCode::random();
        let texts = [
            code.as_str().to_owned(),
            format!("https://cards.test/join/{}.", code.as_str()),
            format!("https://cards.test/match/{}?messages", Uuid::new_v4()),
            format!("Ask {}!", Username::made_up("guest").as_str()),
        ];
        assert_judges(&filter, &[], &texts.each_ref().map(String::as_str));
    }
    assert_judges(
        &filter,
        &["7FXQ0DW58A fun", "you-bastardx"],
        &["7FXQ0DW58A"],
    );
}

#[test]
fn the_operators_list_adds_and_allows_words_and_no_filter_refuses_nothing() {
    let filter = filter(
        "# ours, too\r\n Rival Club # next, door\r*zork\n!shit, !staff\r\n\"dick\";\tgrue;;\r\n",
    );
    for name in ["rival_club", "bazorka", "Dick", "grue"] {
        assert_eq!(fault(&filter, name), Some(NameFault::Offensive), "{name}");
    }
    for name in ["rival", "ours", "too", "door", "shit", "staff"] {
        assert_eq!(fault(&filter, name), None, "{name}");
    }
    assert_eq!(fault(&WordFilter::default(), "admin_shit"), None);
}

#[test]
fn an_entry_keeps_its_symbols() {
    assert_judges(
        &filter("di~\ns***\n🖕\n☠\u{fe0f}\nd'\nf#ck\nrival.example\nकमीना"),
        &[
            "con DI~",
            "oh s***!",
            "you🖕🏽",
            "☠",
            "d’ biết",
            "f#ck",
            "see https://rival.example/a",
            "तू कमीना है",
        ],
        &[
            "choi di",
            "it's",
            "d'you play?",
            "an f",
            "a rival example",
            "कम",
            "👍",
        ],
    );
}

#[test]
fn an_entry_that_a_separator_cuts_down_to_one_character_is_named() {
    for entry in [";)", ",,|,,", "1,rude"] {
        let said = WordFilter::new(entry).err().unwrap().to_string();
        assert!(said.contains("on a line of its own"), "{said}");
    }
}

#[test]
fn an_entry_that_cannot_mean_what_it_says_is_named_with_its_line() {
    for entry in [
        "*",
        "!",
        "***",
        "spam*",
        "*spam*",
        "r\0u\0d\0e",
        "caf\u{fffd}",
        "\u{200b}",
    ] {
        let refusal = WordFilter::new(&format!("# ours\r\n\r\nfine, {entry}")).err();
        let said = refusal.unwrap().to_string();
        assert!(said.starts_with(&format!("line 3, {entry:?}: ")), "{said}");
    }
}

//! One match, on a screen of 24 lines. Cards are written as they are typed, and the last lines are the request to send next.

use super::{
    answer::{Hand, Match, Player, Trick, You},
    layout::{Screen, fit},
    words::{Words, phrase},
};
use crate::{model::AccountId, rules::Time};

/// With the score, the count of tricks and nine cards, this fills a line.
const NAME_COLUMNS: usize = 28;

/// `path` is what the request asked for.
pub fn draw(game: &Match, path: &str, words: Words, now: Time) -> String {
    let mut screen = Screen::default();
    let terms = words.terms(game);
    screen.say(match game.hand.as_ref().map(|hand| hand.number) {
        Some(number) => phrase!(words, "Hand {number} ({terms})", "Ván {number} ({terms})"),
        None => phrase!(words, "Match ({terms})", "Trận đấu ({terms})"),
    });
    screen.gap();
    scores(&mut screen, game, words);
    screen.gap();
    if let Some(you) = game.you.as_ref().filter(|_| game.turn.is_some()) {
        cards(&mut screen, you, words);
        screen.gap();
    }
    situation(&mut screen, game, words, now);
    let request = next_request(game, path, words);
    if !request.is_empty() {
        screen.gap();
    }
    request.into_iter().for_each(|line| screen.say(line));
    screen.text()
}

fn scores(screen: &mut Screen, game: &Match, words: Words) {
    let row = |name: &str, score: &str, tricks: &str, rest: &str| {
        format!(
            "{} {score:>5} {tricks:>6}   {rest}",
            fit(name, NAME_COLUMNS)
        )
    };
    let hand = game.hand.as_ref();
    if game.players.len() == 1 {
        let name = game.name(0);
        return screen.say(phrase!(words, "Offered by {name}.", "Người mời: {name}."));
    }
    let tricks = hand
        .map(|_| phrase!(words, "Tricks", "Nước"))
        .unwrap_or_default();
    let legend = hand
        .filter(|hand| !hand.tricks.is_empty())
        .map(|_| phrase!(words, "Played (* won)", "Đã đánh (* ăn)"));
    screen.say(row(
        "",
        &phrase!(words, "Score", "Điểm"),
        &tricks,
        &legend.unwrap_or_default(),
    ));
    for player in &game.players {
        let mark = if game.is_yours(player.seat) {
            phrase!(words, "(you) ", "(bạn) ")
        } else if player.bot && AccountId(player.id).bot().is_none() {
            "(bot) ".to_owned()
        } else {
            String::new()
        };
        let won = hand.map(|hand| hand.tricks_won[player.seat].to_string());
        let rest = hand.map_or_else(|| rating(player, words), |hand| played(hand, player.seat));
        screen.say(row(
            &(mark + &player.username),
            &player.score.to_string(),
            &won.unwrap_or_default(),
            &rest,
        ));
    }
}

fn played(hand: &Hand, seat: usize) -> String {
    let cell = |trick: &Trick| {
        let card = if trick.leader == seat {
            &trick.led
        } else {
            &trick.reply
        };
        format!("{card}{} ", if trick.winner == seat { '*' } else { ' ' })
    };
    hand.tricks.iter().map(cell).collect()
}

fn rating(player: &Player, words: Words) -> String {
    let step = player.rating_before.zip(player.rating_after);
    step.map(|(before, after)| {
        phrase!(
            words,
            "Rating {before} → {after}",
            "Hệ số {before} → {after}"
        )
    })
    .unwrap_or_default()
}

fn cards(screen: &mut Screen, you: &You, words: Words) {
    screen.say(phrase!(
        words,
        "Your cards (T is the ten)",
        "Bài của bạn (T là 10)"
    ));
    let suits = [
        ('S', phrase!(words, "♠ spades", "♠ bích")),
        ('H', phrase!(words, "♥ hearts", "♥ cơ")),
        ('D', phrase!(words, "♦ diamonds", "♦ rô")),
        ('C', phrase!(words, "♣ clubs", "♣ chuồn")),
    ];
    for (letter, name) in suits {
        let held: Vec<_> = you
            .cards
            .iter()
            .map(String::as_str)
            .filter(|card| card.ends_with(letter))
            .collect();
        let held = if held.is_empty() {
            "-".to_owned()
        } else {
            held.join(" ")
        };
        screen.say(format!("  {name:<12}{held}"));
    }
}

fn situation(screen: &mut Screen, game: &Match, words: Words, now: Time) {
    let hand = game.hand.as_ref();
    let is_played_out = game
        .result
        .as_ref()
        .is_some_and(|end| end.reason == "score");
    let is_between_hands = hand.map_or(is_played_out, |hand| hand.tricks.is_empty());
    if let (true, Some(last), Some(Trick { led, reply, .. })) = (
        is_between_hands,
        game.completed_hands.last(),
        &game.last_trick,
    ) {
        let (number, [first, second]) = (last.number, last.points);
        screen.say(phrase!(
            words,
            "Hand {number} ended with {led} {reply}, and scored {first} : {second}.",
            "Ván {number} kết thúc với {led} {reply}, điểm là {first} : {second}."
        ));
    }
    screen.say(words.status(game, now));
    if game.annulled {
        screen.say(phrase!(
            words,
            "A moderator has taken the changes of rating back.",
            "Người kiểm duyệt đã hủy các thay đổi hệ số."
        ));
    }
    let Some(turn) = &game.turn else { return };
    if let Some(left) = game.players[turn.seat]
        .away_until
        .map(|until| words.until(until, now))
    {
        screen.say(phrase!(
            words,
            "The player on turn is on vacation for {left} more.",
            "Người đến lượt còn nghỉ {left}."
        ));
    }
    if let Some(led) = hand.and_then(|hand| hand.led.as_ref()) {
        screen.say(phrase!(words, "Card led: {led}", "Lá đã ra: {led}"));
    }
    if let Some(you) = game.you.as_ref().filter(|you| !you.legal_cards.is_empty()) {
        let legal = you.legal_cards.join(" ");
        screen.say(phrase!(
            words,
            "You may play: {legal}",
            "Bạn có thể đánh: {legal}"
        ));
    }
}

/// It is written so that a shell with the functions `GET` and `POST` can run it.
fn next_request(game: &Match, asked_for: &str, words: Words) -> Vec<String> {
    let (path, version) = (game.path(), game.version);
    let wait = format!("GET '{path}?after={version}&wait=50'");
    let legal = game.you.as_ref().and_then(|you| you.legal_cards.first());
    let is_waiting = game.players.len() == 1;
    match (legal, &game.invite_code, &game.you) {
        (Some(card), ..) => vec![
            format!("POST {path}/moves \\"),
            format!(r#"  '{{"card": "{card}", "expected_version": {version}}}'"#),
        ],
        (.., Some(_)) if game.result.is_some() && !is_waiting => {
            vec![format!("POST {path}/rematch")]
        }
        _ if game.result.is_some() => Vec::new(),
        (_, Some(code), _) => vec![
            phrase!(
                words,
                "Your opponent joins with: POST /v1/invites/{code}/join",
                "Đối thủ vào trận bằng: POST /v1/invites/{code}/join"
            ),
            wait,
        ],
        (.., None) if is_waiting => {
            // A match that was found by its code may be hidden, and is then joined by that code too.
            let code = asked_for.strip_prefix("/v1/invites/").map(|code| {
                code.replace(
                    |symbol: char| !symbol.is_ascii_alphanumeric() && symbol != '%',
                    "",
                )
            });
            vec![format!(
                "POST {}/join",
                code.map_or(path, |code| format!("/v1/invites/{code}"))
            )]
        }
        _ => vec![wait],
    }
}

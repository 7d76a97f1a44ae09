//! A database that goes back in time is made safe without a command.

use crate::{packing::pack_all, support::*};

/// What players did after the last write that survives, and saw of it.
pub struct LostTime {
    /// It was open, and then finished, which revealed its secret.
    rated: Game,
    waiting: Game,
    guest: Client,
    /// A refresh token whose successor was used before the lost time.
    spent_token: Value,
    used_commitment: Value,
    last_sequence: Value,
    /// The last sequence of the feed.
    last_change: Value,
}

fn refresh(node: &Client, token: &Value) -> Answer {
    node.post("/v1/auth/refresh", json!({"refresh_token": token}))
}

/// Refreshes three times, and returns the client that has the newest tokens.
fn refreshed(client: &Client) -> Client {
    (0..3).fold(client.clone(), |client, _| {
        client.signed_in(refresh(&client, &client.token("refresh_token").into()).ok())
    })
}

impl LostTime {
    /// Plays before and after `copy`, which takes the copy that the database will go back to.
    pub fn around(node: &Client, copy: impl FnOnce()) -> Self {
        let (linh, minh, guest) = (node.register("linh"), node.register("minh"), node.guest());
        let rated = Game::start(&linh, &minh, json!({"rated": true}));
        let waiting = Game::challenge(&linh, &minh, json!({"rated": true}));
        let other_login = minh.again();
        let spent_token = other_login.token("refresh_token").into();
        refreshed(&other_login);
        copy();

        rated.act(0, "/resign").ok();
        let used_commitment = guest.act("/v1/matches").is(201)["fairness"]["commitment"].take();
        let mut last_change = Value::Null;
        eventually("the feed has the finish", || {
            last_change = node
                .get("/v1/changes")
                .ok()
                .list()
                .last()
                .cloned()
                .unwrap_or_default();
            last_change["match_id"] == rated.id
        });
        Self {
            last_change: last_change["sequence"].take(),
            last_sequence: node.export("").list().last().unwrap()["sequence"].clone(),
            guest: refreshed(&guest),
            rated,
            waiting,
            spent_token,
            used_commitment,
        }
    }

    pub fn assert_harmless(&self, node: &Client) {
        let guest = refreshed(&self.guest.at(node));
        let commitment = guest.get("/v1/me").ok()["next_commitment"].take();
        assert_ne!(commitment, self.used_commitment);
        assert_eq!(
            guest.act("/v1/matches").is(201)["fairness"]["commitment"],
            commitment
        );
        refresh(node, &self.spent_token).refused("invalid_credentials");

        let waiting = self.waiting.at(node);
        waiting.act(1, "/join").refused("match_not_waiting");
        assert_eq!(waiting.view(0)["status"], "cancelled");
        let rated = self.rated.at(node);
        let ended = rated.act(1, "/resign").ok();
        assert_eq!(ended["exposed"], true);
        assert_eq!(rated.players[0].get("/v1/players/me").ok()["rating"], 1500);
        let later = node.export(&format!("after={}", self.last_sequence));
        assert!(later.each("match").each("id").list().contains(&ended["id"]));
        eventually("a reader of the feed hears of it", || {
            let later = node.get(&format!("/v1/changes?after={}", self.last_change));
            later.ok().each("match_id").list().contains(&ended["id"])
        });

        let fresh = Game::start(&rated.players[0], &rated.players[1], json!({"rated": true}));
        assert_eq!(fresh.act(1, "/resign").ok().get("exposed"), None);
        assert_ne!(rated.players[0].get("/v1/players/me").ok()["rating"], 1500);
    }
}

fn backup(world: &World) -> Vec<u8> {
    world.command(&["backup", "-"]).output().unwrap().stdout
}

#[test]
fn restore_makes_the_lost_time_harmless_and_says_what_it_cannot_know() {
    let ((old, node), new, mut dump) = (World::with_node(), World::empty(), Vec::new());
    let lost = LostTime::around(&node, || dump = backup(&old));
    let said = run(&mut new.command(&["restore", "-"]), &dump).unwrap();
    assert!(
        said.contains("may be known: 2") && said.contains("any erasure, ban"),
        "{said}"
    );
    lost.assert_harmless(&new.node(&[]));
}

#[test]
fn a_second_restore_of_one_backup_numbers_above_the_first_and_an_exposed_match_cannot_be_annulled()
{
    let (old, node) = World::with_node();
    let game = Game::start(
        &node.register("linh"),
        &node.register("minh"),
        json!({"rated": true}),
    );
    let thanh = crate::moderation::moderator(&old, &node);
    let dump = backup(&old);
    let next_sequence = |restored_after, outage| {
        let new = World::empty_at(old.in_seconds(restored_after));
        new.db.load(&dump);
        let node = new.node(&[]);
        new.jump(outage);
        game.at(&node).act(0, "/resign").ok();
        let annul = format!("/v1/moderation/matches/{}/annul", game.id);
        thanh
            .at(&node)
            .post(&annul, json!({"reason": "Cheating"}))
            .refused("match_not_rated");
        let finish = node.export("")[0]["sequence"].number();
        [finish, new.db.one("SELECT sequence FROM feed_counter")]
    };
    let [first, second] = [next_sequence(0, 300), next_sequence(301, 0)];
    for (first, second) in first.into_iter().zip(second) {
        assert!(first < second && second < 1 << 53, "{first} {second}");
    }
}

#[test]
fn so_does_a_node_that_finds_a_dump_restored_by_other_means() {
    let ((old, node), new, mut dump) = (World::with_node(), World::empty(), Vec::new());
    let lost = LostTime::around(&node, || dump = backup(&old));
    new.db.load(&dump);
    lost.assert_harmless(&new.node(&[]));
}

#[test]
fn a_move_to_another_postgres_that_lost_nothing_leaves_matches_as_they_were() {
    let ((old, node), new) = (World::with_node(), World::empty());
    let game = Game::start(
        &node.register("linh"),
        &node.register("minh"),
        json!({"rated": true}),
    );
    drop(node);
    run(
        &mut new.command(&["restore", "-", "--nothing-lost"]),
        &backup(&old),
    )
    .unwrap();
    let node = new.node(&[]);
    assert_eq!(game.at(&node).act(1, "/resign").ok().get("exposed"), None);
    assert_ne!(node.get("/v1/players/linh").ok()["rating"], 1500);
}

/// A primary with a standby, and a node that is given both.
struct Pair {
    node: Process,
    primary: Option<Standalone>,
    standby: Standalone,
    _folders: [tempfile::TempDir; 2],
}

impl Pair {
    fn start() -> Self {
        let folders = [scratch(), scratch()];
        let primary = Standalone::create(folders[0].path(), "");
        let standby = primary.standby(folders[1].path(), "");
        let hosts = folders
            .each_ref()
            .map(|folder| folder.path().display().to_string());
        let url = format!("postgres://postgres@/postgres?host={}", hosts.join(","));
        Self {
            node: Process::serve(preference(&[]).env("DATABASE_URL", url)),
            primary: Some(primary),
            standby,
            _folders: folders,
        }
    }

    fn fail_over(&mut self) {
        self.primary = None;
        connect(&self.standby.url)
            .batch_execute("SELECT pg_promote()")
            .unwrap();
        eventually("the node follows", || {
            self.node.get("/v1/leagues").status == 200 && self.node.get("/readyz").status == 200
        });
    }
}

#[test]
fn a_node_that_follows_a_lagging_standby_notices() {
    let mut pair = Pair::start();
    let lost = LostTime::around(&pair.node, || {
        let position = "SELECT pg_current_wal_lsn()::text";
        let row = connect(&pair.primary.as_ref().unwrap().url).query_one(position, &[]);
        let written: String = row.unwrap().get(0);
        let mut standby = connect(&pair.standby.url);
        let has_it = format!("SELECT pg_last_wal_replay_lsn() >= '{written}'");
        eventually("the standby has caught up", || {
            standby.query_one(&has_it, &[]).unwrap().get(0)
        });
        pair.standby.set("primary_conninfo", "");
        eventually("it receives no more", || {
            standby
                .query("TABLE pg_stat_wal_receiver", &[])
                .unwrap()
                .is_empty()
        });
    });
    pair.fail_over();
    eventually("every connection leads to the new primary", || {
        pair.node.get(&lost.rated.path("")).body["status"] == "active"
    });
    lost.assert_harmless(&pair.node);
}

#[test]
fn a_synchronous_failover_exposes_nothing() {
    let mut pair = Pair::start();
    pair.primary
        .as_ref()
        .unwrap()
        .set("synchronous_standby_names", "*");
    let [linh, minh] = ["linh", "minh"].map(|name| pair.node.register(name));
    let game = Game::start(&linh, &minh, json!({"rated": true}));
    pair.fail_over();
    let mut ended = None;
    eventually("a write succeeds", || {
        ended.insert(game.act(1, "/resign")).status != 503
    });
    assert_eq!(ended.unwrap().ok().get("exposed"), None);
}

#[test]
fn packing_the_match_that_a_node_last_wrote_to_is_no_rewind() {
    let (world, node) = World::with_node();
    let (linh, minh) = (node.register("linh"), node.register("minh"));
    let waiting = Game::challenge(&linh, &minh, json!({}));
    Game::start(&linh, &minh, json!({})).act(0, "/resign").ok();
    assert_eq!(pack_all(&world).unwrap(), "Matches packed: 1.\n");

    // A node looks for a rewind on each new connection.
    world.db.set_reachable(false);
    world.db.set_reachable(true);
    eventually("the node has reconnected", || {
        linh.get(&waiting.path("")).status == 200
    });
    assert_eq!(waiting.view(0)["status"], "waiting");
    assert_eq!(world.db.count("exposed_matches"), 0);
}

#[test]
fn after_any_outage_the_next_secret_is_new_and_sequences_leap() {
    let (world, node) = World::with_node();
    let guest = node.guest();
    let finish = || Game::new(&node, json!({})).act(0, "/resign").ok();
    let commitment = || guest.get("/v1/me").ok()["next_commitment"].take();
    let before = commitment();
    finish();
    world.jump(5);
    finish();
    assert_ne!(commitment(), before);
    assert_eq!(
        commitment(),
        guest.act("/v1/matches").is(201)["fairness"]["commitment"]
    );
    assert_eq!(node.export("").each("sequence"), json!([1, 50_002]));
    let later = node.get("/v1/changes?after=50000&wait=50").ok();
    assert_ne!(later.list().len(), 0);
}

#[test]
fn after_restore_is_for_a_snapshot_which_looks_like_a_crash() {
    let (world, node) = World::with_node();
    let game = Game::new(&node, json!({}));
    run(&mut world.command(&["after-restore"]), b"").unwrap();
    assert_eq!(game.view(0)["exposed"], true);
}

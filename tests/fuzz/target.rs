//! The fuzz targets. `tests/long/fuzz` builds this with libFuzzer, and `cargo test` runs each
//! target on its seeds.
#![cfg_attr(fuzzing, no_main)]

mod archives;
mod fields;
mod records;

use std::sync::LazyLock;

/// A target panics if a property fails, and otherwise returns whether the input was accepted.
type Target = fn(&[u8]) -> bool;

/// Each target has a file in `seeds`, with an input on each line.
const TARGETS: [(&str, Target); 8] = [
    ("archives", archives::archive),
    ("cards", fields::card),
    ("cursors", fields::cursor),
    ("times", fields::time),
    ("names", fields::name),
    ("invites", fields::invite),
    ("records", records::file),
    ("changes", records::change),
];

static CHOSEN: LazyLock<Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS
        .into_iter()
        .find(|target| target.0 == name)
        .expect("FUZZ_TARGET names a target")
        .1
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    CHOSEN(input);
});

/// Tries `FUZZ_TARGET` on the files named, such as one that libFuzzer saved.
#[cfg(not(fuzzing))]
fn main() {
    for file in std::env::args().skip(1) {
        println!(
            "{file}: {}",
            if CHOSEN(&std::fs::read(&file).unwrap()) {
                "accepted"
            } else {
                "refused"
            }
        );
    }
}

#[test]
fn every_property_holds_on_seeds_of_which_some_are_accepted_and_some_refused() {
    for (name, target) in TARGETS {
        let seeds = std::fs::read_to_string(format!(
            "{}/tests/fuzz/seeds/{name}.txt",
            env!("CARGO_MANIFEST_DIR")
        ));
        let accepted = Vec::from_iter(seeds.unwrap().lines().map(|seed| target(seed.as_bytes())));
        assert!(
            accepted.contains(&true) && accepted.contains(&false),
            "{name}: {accepted:?}"
        );
    }
}

//! Plain tables, each figure beside its target.

use crate::run::Run;

const LABEL: usize = 60;

pub fn heading(title: &str, columns: &[&str]) {
    let columns: String = columns
        .iter()
        .map(|column| format!("{column:>11}"))
        .collect();
    println!("\n{}", format!("{title:<LABEL$}{columns}").trim_end());
}

#[derive(Clone, Copy)]
pub enum Target {
    None,
    AtLeast(f64),
    AtMost(f64),
}

/// The target is for the last of the values.
pub fn row(label: &str, values: &[f64], target: Target) {
    let cell = |&value: &f64| format!("{:>11}", figure(value));
    let last = values[values.len() - 1];
    let verdict = |met| if met { "met" } else { "MISSED" };
    let target = match target {
        Target::None => String::new(),
        Target::AtLeast(least) => {
            format!("   at least {}: {}", figure(least), verdict(last >= least))
        }
        Target::AtMost(most) => format!("   at most {}: {}", figure(most), verdict(last <= most)),
    };
    println!(
        "  {label:<width$}{}{target}",
        values.iter().map(cell).collect::<String>(),
        width = LABEL - 2
    );
}

fn figure(value: f64) -> String {
    let decimals = if value >= 1000.0 || value.fract() == 0.0 {
        0
    } else {
        2
    };
    format!("{value:.decimals$}")
}

/// Rates as ratios of the first one.
pub fn rates(title: &str, runs: &[(&str, Run, Target)]) {
    heading(title, &["a second", "p50 ms", "p99 ms", "ratio"]);
    for &(label, run, target) in runs {
        row(
            label,
            &[run.rate, run.p50_ms, run.p99_ms, run.rate / runs[0].1.rate],
            target,
        );
    }
}

/// Median latencies as ratios of the first one.
pub fn latencies(title: &str, runs: &[(&str, Run, Target)]) {
    heading(title, &["a second", "p50 ms", "p99 ms", "p50 ratio"]);
    for &(label, run, target) in runs {
        row(
            label,
            &[
                run.rate,
                run.p50_ms,
                run.p99_ms,
                run.p50_ms / runs[0].1.p50_ms,
            ],
            target,
        );
    }
}

/// For ten times the work. Half as much again is left for noise, and for data that outgrows a cache.
pub const LINEAR: Target = Target::AtMost(15.0);

pub fn sizes(title: &str, sizes: [usize; 2]) {
    heading(
        title,
        &[&sizes[0].to_string(), &sizes[1].to_string(), "ratio"],
    );
}

/// One figure at both [`sizes`].
pub fn growth(label: &str, [small, large]: [f64; 2], target: Target) {
    row(label, &[small, large, large / small], target);
}

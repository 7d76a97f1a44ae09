//! The log, on standard error.

use std::{
    io::{self, BufWriter, IsTerminal, Stderr, Write, stderr},
    thread,
    time::Duration,
};

use tracing::Level;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{
    Layer, filter::Targets, fmt, layer::SubscriberExt, util::SubscriberInitExt,
};

use crate::config::{LogFormat, Logging};

/// Lines are written by a thread of their own, and dropped rather than hold up a move when nobody reads them. Dropping
/// the guard writes what is left.
pub fn start(logging: &Logging) -> WorkerGuard {
    let (writer, guard) = NonBlockingBuilder::default()
        .buffered_lines_limit(8192)
        .finish(Paced(BufWriter::new(stderr())));
    let lines = fmt::layer().with_writer(writer);
    let lines = match logging.log_format {
        LogFormat::Text => lines.with_ansi(stderr().is_terminal()).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    // Libraries say little of use below a warning, and may say what must stay secret.
    let ours = ["preference", "request"].map(|target| (target, logging.log_level));
    let filter = Targets::new()
        .with_targets(ours)
        .with_default(logging.log_level.min(Level::WARN));
    tracing_subscriber::registry()
        .with(lines)
        .with(filter)
        .init();
    guard
}

/// Rests after each batch of lines, so that a request seldom has to wake the thread that writes them.
struct Paced(BufWriter<Stderr>);

impl Write for Paced {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.0.write(line)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0
            .flush()
            .inspect(|()| thread::sleep(Duration::from_millis(10)))
    }
}

//! Sets up logging to standard error.

use std::{
    io::{self, BufWriter, IsTerminal, Stderr, Write, stderr},
    sync::mpsc,
    thread,
    time::Duration,
};

use tracing::Level;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{
    Layer, filter::Targets, fmt, layer::SubscriberExt, util::SubscriberInitExt,
};

use crate::config::{LogFormat, Logging};

/// Starts the thread that writes the log. If nothing reads standard error, lines are dropped, so
/// that logging never blocks a move.
pub fn start(logging: &Logging) -> WorkerGuard {
    let (writer, guard) = NonBlockingBuilder::default()
        .buffered_lines_limit(8192)
        .finish(Throttled(BufWriter::new(stderr())));
    let lines = fmt::layer().with_writer(writer);
    let lines = match logging.log_format {
        LogFormat::Text => lines.with_ansi(stderr().is_terminal()).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    // Libraries log only warnings and errors. Their other lines are of little use, and may contain
    // secrets.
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

/// Writes the remaining lines, unless nothing reads them. The guard would then report its failure
/// on standard output, and block there if that is full too.
pub fn finish(guard: WorkerGuard) {
    let (done, is_done) = mpsc::channel::<()>();
    thread::spawn(move || drop((guard, done)));
    is_done.recv_timeout(Duration::from_secs(2)).ok();
}

/// A writer that sleeps after each flush. Lines queue up meanwhile, so that a request seldom pays
/// for waking the logging thread.
struct Throttled(BufWriter<Stderr>);

impl Write for Throttled {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.0.write(line)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()?;
        thread::sleep(Duration::from_millis(10));
        Ok(())
    }
}

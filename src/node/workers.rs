//! Threads behind a bounded queue. Each kind of blocking work has its own, so that no kind can starve another.

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use crossbeam_channel::Sender;
use tokio::{sync::oneshot, time::timeout};

use crate::model::{Error, Result};

/// How long work that has started is waited for. It may still finish after that.
const LONGEST_WORK: Duration = Duration::from_secs(20);

#[derive(Clone, Copy)]
pub struct Share {
    pub name: &'static str,
    pub threads: usize,
    /// Jobs that may wait. One more is refused at once.
    pub queue: usize,
    /// How long a job may wait to be started.
    pub patience: Duration,
}

struct Job<In, Out> {
    input: In,
    /// Set by the thread that starts the job, or by the caller that gives up on it, whichever is first.
    taken: Arc<AtomicBool>,
    reply: oneshot::Sender<Result<Out>>,
}

/// Jobs that wait at the same moment are done together. There is no timer, so a lone job is not delayed.
pub struct Batches<In, Out> {
    share: Share,
    jobs: Sender<Job<In, Out>>,
}

impl<In: Send + 'static, Out: Send + 'static> Batches<In, Out> {
    /// `work` takes up to `most` inputs and answers each, in order. The threads end when this value is dropped.
    pub fn start(
        share: Share,
        most: usize,
        work: impl Fn(Vec<In>) -> Vec<Result<Out>> + Clone + Send + 'static,
    ) -> Self {
        let (jobs, queue) = crossbeam_channel::bounded::<Job<In, Out>>(share.queue);
        for _ in 0..share.threads {
            let (queue, work) = (queue.clone(), work.clone());
            let serve = move || {
                while let Ok(first) = queue.recv() {
                    let (inputs, replies): (Vec<_>, Vec<_>) = ([first]
                        .into_iter()
                        .chain(queue.try_iter()))
                    .take(most)
                    .filter(|job| !job.reply.is_closed() && !job.taken.swap(true, Ordering::AcqRel))
                    .map(|job| (job.input, job.reply))
                    .unzip();
                    if inputs.is_empty() {
                        continue;
                    }
                    let outputs =
                        catch_unwind(AssertUnwindSafe(|| work(inputs))).unwrap_or_default();
                    for (reply, output) in replies.into_iter().zip(outputs) {
                        reply.send(output).ok();
                    }
                }
            };
            thread::Builder::new()
                .name(share.name.into())
                .spawn(serve)
                .expect("the system allows a few threads");
        }
        Self { share, jobs }
    }

    pub async fn submit(&self, input: In) -> Result<Out> {
        let failure = |what| Error::unavailable(format_args!("{}: {what}", self.share.name));
        let (reply, mut answer) = oneshot::channel();
        let taken = Arc::new(AtomicBool::new(false));
        self.jobs
            .try_send(Job {
                input,
                taken: taken.clone(),
                reply,
            })
            .map_err(|_| failure("the queue is full"))?;

        let answer = match timeout(self.share.patience, &mut answer).await {
            Ok(answer) => answer,
            Err(_) if !taken.swap(true, Ordering::AcqRel) => {
                return Err(failure("no thread came free"));
            }
            Err(_) => timeout(LONGEST_WORK, answer)
                .await
                .map_err(|_| failure("the work did not finish"))?,
        };
        answer.unwrap_or_else(|_| {
            Err(Error::internal(format_args!(
                "{}: the work panicked",
                self.share.name
            )))
        })
    }
}

type Output = Box<dyn Any + Send>;
type Task = Box<dyn FnOnce() -> Result<Output> + Send>;

/// Runs closures, one at a time on each thread.
pub struct Workers(Batches<Task, Output>);

impl Workers {
    pub fn start(share: Share) -> Self {
        Self(Batches::start(share, 1, |tasks: Vec<Task>| {
            tasks.into_iter().map(|task| task()).collect()
        }))
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let output = self
            .0
            .submit(Box::new(|| Ok(Box::new(work()?) as Output)))
            .await?;
        Ok(*output.downcast().expect("a task returns its own type"))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use futures_util::future::join_all;

    use super::*;

    const SHARE: Share = Share {
        name: "test",
        threads: 1,
        queue: 2,
        patience: Duration::from_millis(50),
    };

    #[tokio::test]
    async fn work_that_cannot_start_in_time_is_refused_and_never_run() {
        let workers = Workers::start(SHARE);
        let (release, held) = mpsc::channel();
        let (started, has_started) = oneshot::channel();
        let busy = workers.run(move || Ok((started.send(()), held.recv())));
        let ran = Arc::new(AtomicBool::new(false));
        let refused = async {
            has_started.await.unwrap();
            let late =
                |ran: Arc<AtomicBool>| workers.run(move || Ok(ran.swap(true, Ordering::SeqCst)));
            let answers = join_all((0..3).map(|_| late(ran.clone()))).await;
            release.send(()).unwrap();
            answers
                .into_iter()
                .map(|answer| answer.unwrap_err().cause())
                .collect::<Vec<_>>()
        };
        let (busy, causes) = tokio::join!(busy, refused);
        assert!(busy.is_ok());
        assert_eq!(
            causes,
            [
                "test: no thread came free",
                "test: no thread came free",
                "test: the queue is full"
            ]
        );
        while workers.run(|| Ok(())).await.is_err() {}
        assert!(!ran.load(Ordering::SeqCst));
    }

    #[tokio::test]
    async fn a_panic_fails_its_job_and_spares_the_thread() {
        let workers = Workers::start(Share {
            patience: Duration::from_secs(60),
            ..SHARE
        });
        assert!(matches!(
            workers.run::<()>(|| panic!("on purpose")).await,
            Err(Error::Internal { .. })
        ));
        assert_eq!(workers.run(|| Ok(7)).await.unwrap(), 7);
    }
}

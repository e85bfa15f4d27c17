//! Moving a job on as answers come. All its state is in the folder, so it can be killed.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use cpu_time::ThreadTime;
use plyscope_core::{Error, Event, Result};
use plyscope_store::Owner;

use super::folder::Job;
use super::ledger::{Ledger, Shard};
use super::replay::{cost, duration, projected_seconds};
use super::work::{Manifest, Work};
use super::{JobStatus, Projection, alone, unplanned};
use crate::Lab;

pub(super) struct Coordinator {
    job: Arc<Job>,
    work: Arc<dyn Work>,
    ledger: Ledger,
    /// The CPU time, as for opening the job, that is yet to be charged to a round.
    uncharged: Duration,
    owner: Owner,
}

impl Coordinator {
    pub(super) fn new(job: Job, lab: &Lab) -> Result<Self> {
        let started = ThreadTime::now();
        let (work, ledger) = (Manifest::open(&job, lab)?, job.load()?);
        // Version 1 states no method, and left no notes on the output of a job that it finished.
        let is_unnoted = job.work["method"].is_null() && ledger.is_finished();
        let owner = if is_unnoted { Owner::Unnoted } else { Owner::Run }("job".into());
        Ok(Self { job: job.into(), work, ledger, uncharged: started.elapsed(), owner })
    }

    pub(super) fn merge(mut self) -> Result<JobStatus> {
        self.job.check_folders()?;
        self.catch_up(1)?;
        self.publish()
    }

    /// Runs shards until the job is finished or the monitor stops.
    pub(super) fn run(mut self, shares_table: bool) -> Result<JobStatus> {
        self.job.check_folders()?;
        match self.run_shards(shares_table) {
            Ok(()) | Err(Error::Stopped) => self.publish(),
            Err(error) => Err(error),
        }
    }

    pub(super) fn status(&self, cores: &[u32]) -> Result<JobStatus> {
        let ledger = &self.ledger;
        let (known, headline) = self.work.progress(ledger)?;
        let pending: Vec<String> =
            ledger.pending().map(|shard| ledger.shards[shard].name.clone()).collect();
        let rounds = ledger.rounds.iter().filter(|round| !round.shards.is_empty()).count();
        let (done, nodes) =
            (ledger.results().count(), ledger.results().map(|result| result.nodes).sum());
        let seconds = ledger.shards.iter().map(cost).sum::<Duration>().as_secs_f64();
        let planning = ledger.rounds.iter().map(|round| duration(round.seconds));
        let summary = format!(
            "{headline}\nShards: {done} done and {} pending, in {rounds} round{}; {nodes} nodes in {seconds:.1} s of one core",
            pending.len(),
            if rounds == 1 { "" } else { "s" },
        );
        let project =
            |&cores: &u32| Projection { cores, seconds: projected_seconds(ledger, cores as usize) };
        let (finished, projections) = (ledger.is_finished(), cores.iter().map(project).collect());
        Ok(JobStatus {
            folder: crate::target::shown(&self.job.folder),
            finished,
            known,
            rounds,
            done,
            pending,
            nodes,
            seconds,
            planning_seconds: planning.sum::<Duration>().as_secs_f64(),
            projections,
            summary,
            result: None,
        })
    }

    /// Brings the pending list, and a finished job's output, up to date.
    fn publish(&self) -> Result<JobStatus> {
        self.job.publish_pending(&self.ledger)?;
        let output = self.job.folder.join("output");
        let conclude = || self.work.conclude(&self.ledger, &output, self.owner.clone());
        let result = self.ledger.is_finished().then(conclude).transpose()?;
        Ok(JobStatus { result, ..self.status(&[])? })
    }

    /// Hears every result that the folder has, and plans from them. A round that was damaged and is
    /// planned again may bring more.
    fn catch_up(&mut self, threads: usize) -> Result<()> {
        loop {
            let rounds = self.ledger.rounds.len();
            self.ledger.out.clone().into_iter().for_each(|shard| self.ledger.hear(shard));
            if rounds == 0 || !self.ledger.news().is_empty() {
                self.plan(threads)?;
            }
            if self.ledger.rounds.len() == rounds {
                return Ok(());
            }
        }
    }

    /// Adds a round if one is due, and gives the time that this took.
    fn plan(&mut self, threads: usize) -> Result<Duration> {
        if self.ledger.has_ended() {
            return Ok(Duration::ZERO);
        }
        let started = ThreadTime::now();
        let round = self.work.plan(&self.ledger, threads)?;
        let mut charged = Duration::ZERO;
        if let Some(round) = round {
            charged = self.uncharged + started.elapsed();
            self.job.add_round(&mut self.ledger, round, charged.as_secs_f64())?;
        }
        let taken = started.elapsed();
        self.uncharged = self.uncharged + taken - charged;
        Ok(taken)
    }

    /// Runs shards, and plans whenever a thread has none.
    ///
    /// If more shards are out than there are threads, they end here in the order of their start.
    /// The planner hears them in the order in which they would have ended with a core each, so it
    /// makes the choices that it would make on such a cluster, and a replay is of those.
    fn run_shards(&mut self, shares_table: bool) -> Result<()> {
        if shares_table && !self.ledger.is_finished() {
            self.work.share_table()?;
        }
        let threads = if shares_table { 1 } else { rayon::current_num_threads() };
        self.catch_up(threads)?;
        let (job, work) = (&*Arc::clone(&self.job), &*Arc::clone(&self.work));
        let mut now = Duration::ZERO;
        let mut queue: VecDeque<_> = self.ledger.pending().map(|shard| (shard, now)).collect();
        let (mut running, mut ended) = (0, BinaryHeap::new());
        let (sender, results) = channel();
        self.report()?;
        // Plain threads, not rayon's: one of those would take up more shards while it waits.
        std::thread::scope(|scope| {
            loop {
                if running < threads
                    && let Some((shard, start)) = queue.pop_front()
                {
                    let Shard { name, task, .. } = &self.ledger.shards[shard];
                    let (name, task, sender) = (name.clone(), task.clone(), sender.clone());
                    let run = move || {
                        let run = || job.run(&name, &task, |monitor| work.answer(&task, monitor));
                        let run = || if shares_table { run() } else { alone(run) };
                        _ = sender.send((shard, start, catch_unwind(AssertUnwindSafe(run))));
                    };
                    if shares_table {
                        run()
                    } else {
                        _ = scope.spawn(run)
                    }
                    running += 1;
                } else if running < threads
                    && let Some(&Reverse((first, _))) = ended.peek()
                {
                    while let Some(&Reverse((end, shard))) = ended.peek()
                        && (end <= now.max(first) || self.ledger.out.len() < threads)
                    {
                        ended.pop();
                        self.ledger.hear(shard);
                        now = now.max(end);
                    }
                    let known = self.ledger.shards.len();
                    now += self.plan(threads)?;
                    queue.extend((known..self.ledger.shards.len()).map(|shard| (shard, now)));
                    if !queue.is_empty() {
                        self.report()?;
                    }
                } else if running > 0 {
                    for (shard, start, result) in
                        results.recv().into_iter().chain(results.try_iter())
                    {
                        let own = &mut self.ledger.shards[shard];
                        own.result = Some(result.unwrap_or_else(|panic| resume_unwind(panic))?);
                        ended.push(Reverse((start + cost(own), shard)));
                        running -= 1;
                    }
                    let all = self.ledger.shards.len();
                    let done = all - running - queue.len();
                    job.monitor.report(Event::Progress(done as u64, all as u64));
                } else {
                    return if self.ledger.is_finished() { Ok(()) } else { Err(unplanned()) };
                }
            }
        })
        .inspect_err(|_| {
            // What ended beside a shard that was stopped is stored, and counts as done.
            for (shard, _, result) in results.try_iter() {
                self.ledger.shards[shard].result = result.ok().and_then(Result::ok);
            }
        })
    }

    fn report(&self) -> Result<()> {
        self.job.monitor.report(Event::Stage(&self.work.progress(&self.ledger)?.1));
        Ok(())
    }
}

//! The one way from a request to its answer.

use plyscope_catalog::foreign::guard;
use plyscope_core::Result;
use serde::Serialize;

use crate::request::{Job, Request};
use crate::{
    Cached, Census, Checked, Comparison, Dataset, Drawn, EvaluationLearnt, Explorer, Graded,
    JobStatus, Lab, Measured, Perft, Played, Playouts, Proved, Reading, Reported, ShardDone,
    SolvedPositions, StudyResults, SumValue, Territories, Valuation, ValuesLearnt, Verified,
};

/// The answer to a [`Request`]. It serialises to what `--json` prints.
#[derive(Serialize)]
#[serde(untagged)]
#[allow(missing_docs, clippy::large_enum_variant)]
pub enum Answer {
    Checked(Checked),
    Valuation(Valuation),
    Proved(Proved),
    Positions(SolvedPositions),
    Verified(Verified),
    Census(Census),
    Sum(SumValue),
    Exact(Vec<Reading>),
    Dataset(Dataset),
    Perft(Perft),
    Playouts(Playouts),
    Played(Played),
    Measured(Measured),
    Graded(Graded),
    Learnt(ValuesLearnt),
    Evaluation(EvaluationLearnt),
    Reported(Reported),
    Comparison(Comparison),
    Study(StudyResults),
    Drawn(Drawn),
    Explorer(Explorer),
    Territories(Territories),
    Job(JobStatus),
    Shard(ShardDone),
    Cached(Cached),
}

impl Lab {
    /// Answers any request. One that is stopped says what is known, or if nothing is, gives
    /// [`Error::Stopped`](plyscope_core::Error::Stopped).
    pub fn ask(&self, request: &Request) -> Result<Answer> {
        // Drafts that killed runs left are removed once in a process.
        self.resources.cache_dir.iter().for_each(|folder| plyscope_store::cache::sweep(folder));
        // Rules that meet a limit in mid-search unwind to here.
        guard(|| match request {
            Request::Check(check) => self.check(check).map(Answer::Checked),
            Request::Solve(solve) => self.solve(solve).map(Answer::Valuation),
            Request::Analyze(solve) => self.analyze(solve).map(Answer::Valuation),
            Request::Estimate(solve, how) => self.estimate(solve, how).map(Answer::Valuation),
            Request::Prove(solve, file) => self.prove(solve, file).map(Answer::Proved),
            Request::SolvePositions(each, file) => {
                self.solve_positions(each, file, &mut |_| Ok(())).map(Answer::Positions)
            }
            Request::Verify(verify) => self.verify(verify).map(Answer::Verified),
            Request::Census(setup) => self.census(setup).map(Answer::Census),
            Request::Cgt(cgt) => self.cgt(cgt).map(Answer::Sum),
            Request::Evaluate(text) => self.evaluate(text).map(Answer::Sum),
            Request::Exact(all) => self.exact_measures(all).map(Answer::Exact),
            Request::Dataset(all) => self.dataset(all).map(Answer::Dataset),
            Request::Sample(sample) => self.sample(sample).map(Answer::Dataset),
            Request::Perft(perft) => self.perft(perft).map(Answer::Perft),
            Request::Playouts(playouts) => self.playouts(playouts).map(Answer::Playouts),
            Request::Selfplay(play) => self.self_play(play).map(Answer::Played),
            Request::Measure(measure) => self.measure(measure).map(Answer::Measured),
            Request::Grade(grade) => self.grade(grade).map(Answer::Graded),
            Request::Learn(learn) => self.learn(learn),
            Request::Report(report) => self.report(report).map(Answer::Reported),
            Request::Compare(compare) => self.compare(compare).map(Answer::Comparison),
            Request::Study(study) => self.study(study).map(Answer::Study),
            Request::Draw(draw) => self.draw(draw).map(Answer::Drawn),
            Request::Explore(explore) => self.explore(explore).map(Answer::Explorer),
            Request::Owners(owners) => self.owners(owners).map(Answer::Territories),
            Request::Job(Job::New(dir, work)) => self.new_job(dir, work).map(Answer::Job),
            Request::Job(Job::Run { dir, share_table }) => {
                self.run_job(dir, *share_table).map(Answer::Job)
            }
            Request::Job(Job::Merge { dir }) => self.merge_job(dir).map(Answer::Job),
            Request::Job(Job::Status { dir, cores }) => {
                self.job_status(dir, cores).map(Answer::Job)
            }
            Request::Job(Job::Shard { dir, name }) => self.run_shard(dir, name).map(Answer::Shard),
            Request::Cache { clear } => self.cache(*clear).map(Answer::Cached),
        })
    }
}

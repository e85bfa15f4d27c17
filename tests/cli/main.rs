//! The binaries, run as a user runs them.

mod drawing;
mod estimates;
mod exact;
mod graphs;
mod harness;
mod jobs;
mod kalah;
mod limits;
mod manual;
mod outputs;
mod own_game;
mod playing;
mod repeating;
mod research;
mod routes;
mod rules_files;
mod stored;
mod sums;
mod tables;
mod variants;

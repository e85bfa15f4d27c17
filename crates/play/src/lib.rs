//! Computer players and self-play, for any game.
//!
//! A [`Strategy`] names a player, and a game's [`Players`] make its [`Agent`]. [`SelfPlay`] lets
//! them meet, and gives a [`Batch`] of records and its [`Summary`].

mod agents;
mod cursor;
mod learning;
mod selfplay;
mod strategy;
#[cfg(test)]
mod testing;
mod values;
mod winners;

pub use agents::{Agent, Decision, Endgame, Players, Search, Turn, appraise, win_share};
pub use cursor::{Cursor, cursor, final_scores};
pub use learning::{Evaluation, Stretch, Training};
pub use selfplay::{
    Batch, Checkpoint, MAX_GAMES, MAX_PLIES, METHOD, Record, Run, SelfPlay, Settings, Shape,
    Summary, Tally, check_count, conceded_by, derive_seed,
};
pub use strategy::{EFFORT, Material, Strategy};
pub use values::PieceValues;
pub use winners::Winners;

//! The analysis against plain value iteration, on random graphs with cycles and extra turns.

use std::io;

use plyscope_core::loopy::Acquittal;
use plyscope_core::{Misere, Player, Random};

use super::*;
use crate::Solver;

const MEMORY: usize = 64 << 20;

#[derive(Clone)]
struct Vertex {
    mover: u8,
    score: Score,
    targets: Vec<u32>,
    key: u64,
    /// Whether a move that leads here is a check.
    in_check: bool,
}

/// A position is a vertex.
#[derive(Clone)]
struct Digraph(Arc<Vec<Vertex>>, Repetition);

#[derive(Clone, Copy, PartialEq)]
enum Repetition {
    Blamed,
    /// By the score of the vertex that recurs.
    Scored,
}

impl Digraph {
    fn random(seed: u64, size: usize, max_score: usize) -> Self {
        let mut random = Random::new(seed);
        let ends = 2 + random.below(30);
        let vertex = |index: usize| {
            let moves = if index > 0 && random.below(100) < ends { 0 } else { 1 + random.below(4) };
            Vertex {
                key: index as u64,
                in_check: random.below(3) > 0,
                mover: random.below(2) as u8,
                score: random.below(2 * max_score + 1) as Score - max_score as Score,
                targets: (0..moves).map(|_| random.below(size) as u32).collect(),
            }
        };
        Self(Arc::new((0..size).map(vertex).collect()), Repetition::Blamed)
    }

    /// The first player walks down a corridor, or back to its start, and wins at the end.
    fn corridor(length: u32) -> Self {
        let targets = |at| if at == length { Vec::new() } else { vec![0, at + 1] };
        let vertex = |at: u32| Vertex {
            mover: 0,
            score: 1,
            targets: targets(at),
            key: at.into(),
            in_check: false,
        };
        Self(Arc::new((0..=length).map(vertex).collect()), Repetition::Blamed)
    }
}

impl Game for Digraph {
    type Position = usize;

    fn name(&self) -> String {
        "digraph".into()
    }

    fn start(&self) -> usize {
        0
    }

    fn to_move(&self, &at: &usize) -> Player {
        Player(self.0[at].mover)
    }

    fn moves(&self, &at: &usize, visit: impl FnMut(Move)) {
        (0..self.0[at].targets.len() as u32).map(Move).for_each(visit);
    }

    fn play(&self, &at: &usize, legal: Move) -> usize {
        self.0[at].targets[legal.0 as usize] as usize
    }

    fn score(&self, &at: &usize) -> Option<Score> {
        self.0[at].targets.is_empty().then_some(self.0[at].score)
    }

    fn move_name(&self, _: &usize, legal: Move) -> String {
        legal.0.to_string()
    }

    fn max_score(&self) -> Score {
        9
    }
}

impl Loopy for Digraph {
    fn pack(&self, &at: &usize, key: &mut Vec<u64>) {
        key.push(self.0[at].key);
    }

    fn assumption(&self) -> Option<&'static str> {
        Some("perpetual check is not punished")
    }

    fn acquits(&self, at: &usize, legal: Move) -> Acquittal {
        Acquittal { mover: !self.0[self.play(at, legal)].in_check, opponent: false }
    }

    fn repetition_score(&self, &at: &usize) -> Option<Score> {
        (self.1 == Repetition::Scored).then_some(self.0[at].score)
    }
}

/// A counter of 64 bits that may be doubled, so that it has more positions than any memory.
#[derive(Clone)]
struct Endless;

impl Game for Endless {
    type Position = u64;

    fn name(&self) -> String {
        "endless".into()
    }

    fn start(&self) -> u64 {
        0
    }

    fn to_move(&self, _: &u64) -> Player {
        Player::FIRST
    }

    fn moves(&self, _: &u64, visit: impl FnMut(Move)) {
        (0..8).map(Move).for_each(visit);
    }

    fn play(&self, position: &u64, legal: Move) -> u64 {
        position << 3 | u64::from(legal.0)
    }

    fn score(&self, _: &u64) -> Option<Score> {
        None
    }

    fn move_name(&self, _: &u64, legal: Move) -> String {
        legal.0.to_string()
    }
}

impl Loopy for Endless {
    fn pack(&self, &position: &u64, key: &mut Vec<u64>) {
        key.push(position);
    }
}

/// Minimax of the game cut off at ever more plies, where it is a draw, until nothing changes.
fn iterated<G: Game<Position = usize>>(game: &G, size: usize) -> Vec<Value> {
    let mut values = vec![Value::DRAW; size];
    loop {
        let value = |at| {
            let nexts = game.legal_moves(&at).into_iter().map(|legal| game.play(&at, legal));
            let keeps_turn = |next| game.to_move(&next) == game.to_move(&at);
            let best = nexts.map(|next| values[next].backed_up(keeps_turn(next))).max();
            best.unwrap_or_else(|| Value::new(game.score(&at).unwrap(), 0))
        };
        let deeper: Vec<Value> = (0..size).map(value).collect();
        if deeper == values {
            return values;
        }
        values = deeper;
    }
}

fn build<G: Loopy>(game: &G) -> Result<Tablebase<G>> {
    Tablebase::build(game, &game.start(), MEMORY, &Monitor::default())
}

fn written<G: Loopy>(table: &Tablebase<G>) -> Vec<u8> {
    let mut bytes = Vec::new();
    table.write(&mut bytes, "rules", &Monitor::default()).unwrap();
    bytes
}

fn assert_matches_iteration<G: Loopy<Position = usize>>(game: &G, size: usize) {
    let (table, expected) = (Arc::new(build(game).unwrap()), iterated(game, size));
    let solver = Solver::with_engine(game, Box::new(Arc::clone(&table))).unwrap();
    let mut reached = vec![0];
    let mut visited = 0;
    while let Some(&at) = reached.get(visited) {
        visited += 1;
        for (_, next, _) in table.children(&at) {
            reached.extend((!reached.contains(&next)).then_some(next));
        }
        assert_eq!(Tablebase::value(&table, &at).unwrap(), expected[at]);
        let line = table.line(&at).unwrap();
        if expected[at].score != 0 {
            assert_eq!(game.payoff(line.last(), game.to_move(&at)), Some(expected[at].score));
            let solution = solver.solve(&at, &Monitor::default()).unwrap();
            assert_eq!(solution.best_move, line.moves().first().copied());
        }
    }
    assert!((0..size).all(|at| table.covers(&at) == reached.contains(&at)));
    let census = table.census(&0, MEMORY, &Monitor::default()).unwrap();
    let wins = reached.iter().filter(|&&at| expected[at].score > 0).count();
    assert_eq!((census.positions(), census.wins), (reached.len() as u64, wins as u64));
}

#[test]
fn values_and_distances_are_those_of_plain_iteration() {
    for seed in 0..150 {
        let size = 2 + seed as usize % 75;
        let game = Digraph::random(seed, size, if seed % 2 == 0 { 1 } else { 4 });
        assert_matches_iteration(&game, size);
        assert_matches_iteration(&Misere(game), size);
    }
}

#[test]
fn a_table_is_the_same_on_any_number_of_threads() {
    let game = Digraph::random(3, 150_000, 2);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        written(&pool.install(|| build(&game)).unwrap())
    });
    assert!(one.len() > 2 << 20 && one == three);
}

#[test]
fn a_table_reads_back_unless_it_is_damaged_or_of_other_rules() {
    // More than 256 distances, so that an entry takes two bytes.
    let game = Digraph::corridor(300);
    let bytes = written(&build(&game).unwrap());
    let read = |bytes: &[u8], identity| {
        let table = Tablebase::read(
            &game,
            &0,
            &mut &bytes[..],
            bytes.len() as u64,
            identity,
            &Monitor::default(),
        );
        table.map(|table| table.value(&0).unwrap()).map_err(|error| error.to_string())
    };
    assert_eq!(read(&bytes, "rules"), Ok(Value::new(1, 300)));
    assert_eq!(read(&bytes, "other rules").unwrap_err(), "its checksum is wrong");
    for place in (0..64).chain((64..bytes.len()).step_by(97)) {
        let mut damaged = bytes.clone();
        damaged[place] ^= 0x40;
        assert!(read(&damaged, "rules").is_err() && read(&bytes[..place], "rules").is_err());
    }
}

#[test]
fn what_is_past_a_limit_is_refused_early() {
    let monitor = Monitor::default();
    let refused = Tablebase::build(&Endless, &0, 1 << 30, &monitor);
    assert!(matches!(refused, Err(Error::Limit(_))) && monitor.nodes() < 10_000);
    let refused = Tablebase::build(&Digraph::random(3, 10_000, 1), &0, 100_000, &monitor);
    assert!(matches!(refused, Err(Error::Limit(_))));
    assert!(matches!(build(&Digraph::corridor(16_400)), Err(Error::Limit(_))));
    monitor.stop();
    assert!(matches!(Tablebase::build(&Endless, &0, MEMORY, &monitor), Err(Error::Stopped)));
}

#[test]
fn a_key_that_confuses_positions_is_refused() {
    let mut vertices = Digraph::corridor(4).0.to_vec();
    vertices[3].key = 1;
    let refusal =
        build(&Digraph(Arc::new(vertices), Repetition::Blamed)).err().unwrap().to_string();
    assert!(refusal.contains("confuses positions"), "{refusal}");
}

/// Minimax with the history. A position's second occurrence ends the game. Unless it has a score, it
/// loses for a player who alone was not acquitted since the first.
fn with_history<G: Loopy<Position = usize>>(
    game: &G,
    line: &mut Vec<(usize, Move)>,
    at: usize,
) -> Score {
    if let Some(first) = line.iter().position(|&(earlier, _)| earlier == at) {
        let is_acquitted = |player| {
            line[first..].iter().any(|(from, legal)| {
                let acquits = game.acquits(from, *legal);
                if game.to_move(from) == player { acquits.mover } else { acquits.opponent }
            })
        };
        let mover = game.to_move(&at);
        let blame = Score::from(is_acquitted(mover)) - Score::from(is_acquitted(mover.opponent()));
        return game.repetition_score(&at).unwrap_or(blame);
    }
    let values = game.legal_moves(&at).into_iter().map(|legal| {
        let next = game.play(&at, legal);
        line.push((at, legal));
        let value = with_history(game, line, next);
        line.pop();
        if game.to_move(&next) == game.to_move(&at) { value } else { -value }
    });
    values.max().or(game.score(&at)).unwrap()
}

/// Counts the table's draws that are proved, and those that the rule decides.
fn assert_bounds_hold<G: Loopy<Position = usize>>(game: &G, size: usize, counts: &mut [u32; 2]) {
    let table = build(game).unwrap();
    for at in (0..size).filter(|at| table.covers(at) && game.score(at).is_none()) {
        let bounds = table.proven(&at, &[], MEMORY, &Monitor::default()).unwrap();
        let value = with_history(game, &mut Vec::new(), at);
        assert!((bounds.lower..=bounds.upper).contains(&value), "{value} is not in {bounds}");
        counts[0] += u32::from(bounds == Bounds::exact(0));
        counts[1] += u32::from(value != table.value(&at).unwrap().score);
    }
}

#[test]
fn proven_bounds_hold_where_perpetual_check_decides() {
    let mut counts = [0; 2];
    for seed in 0..400 {
        let size = 2 + seed as usize % 8;
        let game = Digraph::random(seed, size, 1);
        assert_bounds_hold(&game, size, &mut counts);
        assert_bounds_hold(&Misere(game), size, &mut counts);
    }
    assert!(counts.iter().all(|&count| count > 200), "{counts:?}");
}

#[test]
fn proven_bounds_hold_where_a_repetition_is_scored() {
    let mut counts = [0; 2];
    for seed in 0..1200 {
        let size = 2 + seed as usize % 8;
        let most = [1, 3, 9][seed as usize % 3];
        let game = Digraph(Digraph::random(seed, size, most).0, Repetition::Scored);
        assert_bounds_hold(&game, size, &mut counts);
        assert_bounds_hold(&Misere(game), size, &mut counts);
    }
    assert!(counts.iter().all(|&count| count > 200), "{counts:?}");
}

#[test]
fn a_component_is_what_leads_to_one_another_and_comes_after_its_successors() {
    for seed in 0..100 {
        let size = 1 + seed as usize % 40;
        let game = Digraph::random(seed, size, 1);
        let onward = |at: usize| game.0[at].targets.iter().take(2).map(|&next| next as usize);
        let mut reaches = vec![0u64; size];
        for at in (0..size).cycle().take(size * size) {
            reaches[at] = onward(at).fold(1 << at, |all, next| all | reaches[next]);
        }
        let mut placed = 0;
        for nodes in components::Components::of(size, onward, &Monitor::default()).unwrap().iter() {
            let set = nodes.iter().fold(0, |set, &node| set | 1 << node);
            assert!(nodes.iter().all(|&node| reaches[node as usize] & !placed == set));
            placed |= set;
        }
        assert_eq!(placed, (1 << size) - 1);
    }
}

#[test]
fn a_stored_listing_tells_what_it_holds_without_being_read() {
    let game = Digraph::random(7, 300, 1);
    let (table, monitor) = (build(&game).unwrap(), Monitor::default());
    let bytes = written(&table);
    let mut held = 0;
    for at in 0..300 {
        let is_listed = Tablebase::is_listed_in(&game, &at, io::Cursor::new(&bytes)).unwrap();
        assert_eq!(is_listed, table.covers(&at));
        let other = written(&Tablebase::build(&game, &at, MEMORY, &monitor).unwrap());
        assert_eq!(table.supersedes(io::Cursor::new(other)).unwrap(), is_listed);
        held += usize::from(is_listed);
    }
    assert!((10..300).contains(&held));
}

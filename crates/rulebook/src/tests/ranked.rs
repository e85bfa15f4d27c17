//! Tablebases in layers against listed ones, on randomly composed rules.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use plyscope_core::{Error, Event, Game, Loopy, Misere, Monitor, Random, Result, Swap};
use plyscope_solvers::retrograde::{Census, Shelf, Tablebase};

use super::composer::Composer;
use super::properties::seeds;
use super::{compile, narrow, open};

const MEMORY: usize = 64 << 20;
/// So little that the moves of most components are not undone.
const LITTLE_MEMORY: usize = 100 << 10;

/// A file of few pieces that move about, with the twists that make an undone move false or hard to see.
fn compose(seed: u64) -> String {
    let mut random = Random::new(seed);
    let mut choose = |choices: &[&'static str]| choices[random.below(choices.len())];
    let board = choose(&[
        "grid = 'squares'\nsize = '3x3'",
        "grid = 'squares'\nsize = '2x4'",
        "grid = 'squares'\nsize = '3x3'\ncells = '~b2'",
        "grid = 'hexagons'\nshape = 'hexagon'\nsize = 2",
        "grid = 'graph'\nlines = ['a1 b1 c1 c2 c3 b3 a3 a2 a1', 'b1 b2 b3', 'a2 b2 c2']",
    ]);
    let travel = choose(&[
        "pick x in mine; pick y in step(x, adjacent) & empty; move(x, y)",
        "pick x in mine; pick y in step(x, orthogonal) - mine; move(x, y)",
        "pick x in mine; pick y in step(x, diagonal) - mine; move(x, y)",
        "pick x in mine; pick y in step(x, diagonal) & empty; move(x, y); if count(mine & row(1)) > 1 and theirs & b2 { move(y, a2) }",
        "pick x in mine; pick y in slide(x, adjacent); move(x, y)",
        "pick x in occupied; pick y in step(x, forward | horizontal) & empty; move(x, y)",
        "pick x in mine; pick y in empty & (if count(mine) < 3 then board else step(x, adjacent)); move(x, y)",
        "pick x in border - theirs; pick d in orthogonal; run = slide(x, d, board); pick y in run & edge(d); remove(x); push(run, -d); put(mine, y)",
        "pick x in mine; y = x; seen = x; repeat freely { pick z in step(y, orthogonal) & empty - seen; move(y, z); seen = seen | z; y = z }",
    ]);
    let twist = choose(&[
        "",
        "",
        "if y & line(mine, 2, horizontal) { pick v in theirs; remove(v) }",
        "flip(step(y, vertical) & theirs)",
        "require not step(y, adjacent) & theirs or count(mine) > 2",
        "if y & row(1) and not extra_turn { again }",
        "require y != last; last = x",
        "if step(y, left) & theirs { remove(step(y, left)); their.hand += 1 }",
        "put(wall, x - y); remove(wall - x)",
    ]);
    let names = match twist {
        _ if twist.contains("last") => "[marks]\nlast = 'none'",
        _ if twist.contains("wall") => "[pieces]\nman = 'm'\nwall = '@'",
        _ => "",
    };
    let open = choose(&["empty", "empty", "empty & cells((row + column) % 2 == 0)"]);
    let hand = choose(&["2", "2", "3", "by_side(3, 1)"]);
    let turn = choose(&["", "", "forced-pass = true", "compulsory = ['place']"]);
    let end = choose(&[
        "",
        "win if line(mine, 3)",
        "lose if line(mine, 2, vertical)",
        "win if count(theirs) + their.hand < 2",
        "score count(mine) - 2 * count(theirs & row(1)) if line(mine, 2, horizontal) & row(2)",
        "draw if mine & b1 and theirs & a2",
    ]);
    let stuck = choose(&["lose", "lose", "win", "draw", "score count(mine) - count(theirs)"]);
    format!(
        "format = 1\n[board]\n{board}\n{names}\n[counters]\nhand = '{hand}'\n[moves]\n\
         place = 'my.hand -= 1; pick y in {open}; put(mine, y)'\ntravel = '{travel}; {twist}'\n\
         [turn]\n{turn}\n[end]\nend = '{end}'\nno-move = '{stuck}'"
    )
}

/// Whether the game was small enough to compare. Misère twice over is the same game without its
/// bitboards.
fn assert_layers_match_list<G: Loopy>(game: &G, memory: usize, case: &str) -> bool {
    let (start, monitor) = (game.start(), Monitor::default());
    let plain = Misere(Misere(game.clone()));
    let tables = Tablebase::build(&plain, &start, 1 << 20, &monitor).and_then(|listed| {
        // A plan past this memory would take too long, however much it is then given.
        let layered = Tablebase::build_in_layers(None, game, &start, LITTLE_MEMORY, &monitor)?;
        match memory {
            LITTLE_MEMORY => Ok((listed, layered)),
            _ => Ok((listed, Tablebase::build_in_layers(None, game, &start, memory, &monitor)?)),
        }
    });
    let (listed, layered) = match tables {
        Err(Error::Limit(_)) => return false,
        tables => tables.expect(case),
    };
    assert!(layered.is_layered() && !listed.is_layered());
    let (mut seen, mut open) = (HashSet::from([start.clone()]), vec![start.clone()]);
    while let Some(position) = open.pop().filter(|_| seen.len() < 3000) {
        assert!(layered.covers(&position));
        let values = [layered.value(&position), listed.value(&position)].map(Result::unwrap);
        assert_eq!(values[0], values[1], "{case}\nat {:?}", game.position_text(&position));
        let nexts =
            game.legal_moves(&position).into_iter().map(|legal| game.play(&position, legal));
        open.extend(nexts.filter(|next| seen.insert(next.clone())));
    }
    let census = Census::take(&plain, &start, MEMORY, &monitor).unwrap();
    assert_eq!(layered.census(&start, MEMORY, &monitor).unwrap(), census, "{case}");
    true
}

#[test]
fn layers_have_the_values_and_distances_of_a_list() {
    let mut compared = 0;
    // One trip to the thread pool for all the tables.
    rayon::scope(|_| {
        for seed in seeds(90) {
            let text = if seed % 3 == 0 { Composer::file(seed) } else { compose(seed) };
            let Ok(game) = compile(&text, seed % 5 == 0).map(narrow) else { continue };
            let memory = if seed % 4 == 0 { LITTLE_MEMORY } else { MEMORY };
            compared += usize::from(assert_layers_match_list(&game, memory, &text));
        }
    });
    assert!(compared * 2 > seeds(90).count(), "{compared}");
}

#[test]
fn layers_of_seeds_have_the_values_and_distances_of_a_list() {
    let ring = "format = 1\n[board]\ngrid = 'squares'\nsize = '2x3'\nseeds = 1\n[counters]\nwon = 0\n\
        [moves]\nsow = 'pick x in row(by_side(1, 2)); sow(x, ring(a1, b1, c1, c2, b2, a2), board); \
        if seeds(last) == 2 { gather(last, none); my.won += 2 }'\n[end]\nno-move = 'score sign(my.won - their.won)'";
    let games = ["oware 2x2", "oware 2x3 misere", "oware 3x1"].map(open);
    for game in games.into_iter().chain([compile(ring, false).unwrap()]).map(narrow) {
        for memory in [MEMORY, LITTLE_MEMORY] {
            assert!(assert_layers_match_list(&game, memory, &game.name()), "{}", game.name());
        }
    }
}

#[test]
fn the_swap_rule_is_valued_from_the_layers_of_the_game_inside() {
    assert!(assert_layers_match_list(
        &Swap::new(narrow(open("three-mens-morris"))).unwrap(),
        MEMORY,
        "swap"
    ));
}

#[test]
fn a_census_of_a_finite_game_is_that_of_its_list() {
    let monitor = Monitor::default();
    for spec in ["connect-four 3x4 k=3", "clobber 3x3 misere", "othello 2x4"] {
        let game = narrow(open(spec));
        let census = Census::of_finite(&game, &game.start(), MEMORY, &monitor).unwrap();
        assert_eq!(census, Census::take(&game, &game.start(), MEMORY, &monitor).unwrap());
    }
    let game = narrow(open("connect-four"));
    assert!(matches!(
        Census::of_finite(&game, &game.start(), 1 << 20, &monitor),
        Err(Error::Limit(_))
    ));
}

/// A folder that stops the work when it has taken so many more files.
struct Folder {
    folder: tempfile::TempDir,
    files_left: AtomicUsize,
    monitor: Monitor,
}

impl Shelf for Folder {
    fn rules(&self) -> &str {
        "rules"
    }

    fn folder(&self) -> PathBuf {
        self.folder.path().into()
    }

    fn write(&self, path: &Path, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut bytes = Vec::new();
        fill(&mut bytes).and_then(|()| std::fs::write(path, bytes)).unwrap();
        if self.files_left.fetch_sub(1, Relaxed) == 1 {
            self.monitor.stop();
        }
        Ok(())
    }
}

impl Folder {
    fn new(files: usize) -> Arc<Self> {
        let folder = tempfile::tempdir().unwrap();
        Arc::new(Self { folder, files_left: files.into(), monitor: Monitor::default() })
    }

    /// Each file's name and bytes.
    fn files(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let entries = std::fs::read_dir(self.folder.path()).unwrap().map(io::Result::unwrap);
        let mut files: Vec<_> = entries
            .map(|entry| (entry.file_name().into(), std::fs::read(entry.path()).unwrap()))
            .collect();
        files.sort();
        files
    }
}

#[test]
fn a_stopped_build_resumes_and_layers_that_do_not_fit_stay_on_disk() {
    let game = narrow(open("quixo 3x4"));
    let start = game.start();
    let build = |folder: &Arc<Folder>, memory, monitor: &Monitor| {
        Tablebase::build_in_layers(Some(folder.clone()), &game, &start, memory, monitor)
    };
    let (whole, at_once) = (Folder::new(usize::MAX), Monitor::default());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let expected = pool.install(|| build(&whole, MEMORY, &at_once)).unwrap();

    let (folder, resumed) = (Folder::new(50), Monitor::default());
    assert!(matches!(build(&folder, MEMORY, &folder.monitor), Err(Error::Stopped)));
    assert_eq!(folder.files().len(), 50);
    build(&folder, MEMORY, &resumed).unwrap();
    assert!(resumed.nodes() < at_once.nodes() && folder.files() == whole.files());

    let untouched = Monitor::default();
    let on_disk = build(&folder, expected.bytes() / 2, &untouched).unwrap();
    assert!(on_disk.bytes() < expected.bytes() / 2 && untouched.nodes() == 0);
    for position in plyscope_core::conformance::random_line(&game, 1, 40).positions() {
        assert_eq!(on_disk.moves(position).unwrap(), expected.moves(position).unwrap());
    }

    let (name, bytes) = folder.files().into_iter().max_by_key(|file| file.1.len()).unwrap();
    for place in [3, 9, 20, 33, 50, bytes.len() - 20] {
        let mut damaged = bytes.clone();
        damaged[place] ^= 0x10;
        std::fs::write(folder.folder().join(&name), damaged).unwrap();
        let warnings = Arc::new(Mutex::new(0));
        let counter = Arc::clone(&warnings);
        let listener = move |event: Event<'_>| {
            *counter.lock().unwrap() += usize::from(matches!(event, Event::Warning(_)))
        };
        build(&folder, MEMORY, &Monitor::default().with_listener(listener)).unwrap();
        assert!(*warnings.lock().unwrap() == 1 && folder.files() == whole.files());
    }
}

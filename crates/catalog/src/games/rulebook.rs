//! Specs of games from files: `FILE.toml`, and the rules files that are built in.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use plyscope_core::{Error, Game, Result};
use plyscope_rulebook::{
    AnyWidth, BUILT_IN, MAX_FILE_BYTES, Rulebook, Rules, Settings, Sums, Word,
};
use plyscope_shogi::Shogi;

use super::{Family, option, shogi};
use crate::AnyGame;
use crate::spec::{SIZE, Spec};

/// More files than any chain of inheritance may have.
const MAX_ANCESTORS: usize = 32;

/// What opens a spec that begins with a file. The file says what its options are.
pub(crate) const FILE: Family = Family {
    name: "FILE.toml",
    summary: "A rules file or a shogi variant.",
    example: "my-game.toml:5x5",
    own_options: &[],
    open: open_file,
};

pub(super) static FAMILIES: LazyLock<Vec<Family>> = LazyLock::new(|| {
    let family = |(name, _): (&'static str, _)| {
        let rules = built_in(name);
        let options = rules.options().into_iter().map(|default| {
            let syntax = match default.split_once('=') {
                Some((key, "true" | "false")) => format!("{key}=true|false"),
                Some((key, _)) => format!("{key}=N"),
                None => rules.size_syntax().into(),
            };
            option(syntax.leak(), format!("by default {default}").leak())
        });
        let impartial = option("impartial", "either player may make either side's moves");
        Family {
            name,
            summary: rules.summary().to_owned().leak(),
            example: name,
            own_options: options
                .chain((rules.size_syntax() != "PITSxSEEDS").then_some(impartial))
                .collect::<Vec<_>>()
                .leak(),
            open: |spec| compile(spec, &built_in(&spec.name)),
        }
    };
    BUILT_IN.map(family).into()
});

fn built_in(name: &str) -> Rules {
    Rules::built_in(name).expect("the built-in files are tested")
}

fn open_file(spec: &Spec) -> Result<AnyGame> {
    let path = Path::new(&spec.name);
    let read = |path: &Path| spec.read_text(path, MAX_FILE_BYTES);
    let read_variant = |path: &Path| spec.read_text(path, shogi::MAX_FILE_BYTES);
    if is_shogi_variant(path.into(), &read_variant).unwrap_or(false) {
        FILE.check_options(spec)?;
        return shogi::open_variant(spec, path);
    }
    compile(spec, &Rules::new(path, &read(path)?, &read)?)
}

/// A variant has `files`, `ranks` or `[rules]`, or inherits from a variant. What cannot be read is
/// left for the reader of rules files to explain.
fn is_shogi_variant(mut path: PathBuf, read: &dyn Fn(&Path) -> Result<String>) -> Option<bool> {
    for _ in 0..MAX_ANCESTORS {
        let table: toml::Table = read(&path).ok()?.parse().ok()?;
        let has = |keys: &[&str]| keys.iter().any(|&key| table.contains_key(key));
        if has(&["board", "moves"]) || has(&["files", "ranks", "rules"]) {
            return Some(!has(&["board", "moves"]));
        }
        let parent = table.get("inherits")?.as_str()?.trim();
        if !parent.to_lowercase().ends_with(".toml") {
            return Some(Shogi::named(parent).is_ok());
        }
        path.set_file_name(parent);
    }
    None
}

fn compile(spec: &Spec, rules: &Rules) -> Result<AnyGame> {
    let mut settings = Settings { misere: spec.take_misere(), ..Settings::default() };
    for item in &spec.items {
        match (item.key.as_str(), &item.value) {
            ("misere" | "swap", None) => {}
            (key @ ("misere" | "swap"), _) => {
                return Err(Error::invalid(format!("`{key}` is written alone, with no value")));
            }
            (SIZE, size) => settings.size = Some(size.clone().unwrap_or_default()),
            (key, value) => settings.parameters.push((key.into(), value.clone())),
        }
    }
    Ok(match rules.compile(&settings)? {
        AnyWidth::Narrow(game) => with_solver(game),
        AnyWidth::Medium(game) => with_solver(game),
        AnyWidth::Wide(game) => with_solver(game),
    })
}

fn with_solver<B: Word>(game: Rulebook<B>) -> AnyGame {
    let sums = Sums::new(&game);
    let any = match game.can_recur() {
        true if game.players() > 2 => AnyGame::new(game.clone()),
        true => AnyGame::loopy(game.clone()),
        false => {
            let sums = sums.clone();
            AnyGame::with_engine(game.clone(), move |_, resources, _| sums.engine(resources))
        }
    };
    any.changed(|abilities| {
        abilities.findings = game.findings();
        abilities.theory = Some(Arc::new(sums));
    })
}

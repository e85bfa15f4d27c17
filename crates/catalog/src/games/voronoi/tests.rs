use plyscope_core::Game;
use plyscope_store::Inputs;

use crate::{AnyGame, Catalog};

const ROADS: &str = "from,to\nA,B\nB,C";
const WEST: &str = "name,x,y,customers\nA,0,0,100\nB,1,0,1\nC,2,0,1";
const EAST: &str = "name,x,y,customers\nA,0,0,1\nB,1,0,1\nC,2,0,7";

fn open(spec: &str, files: &[(&str, &str)]) -> AnyGame {
    let inputs: Inputs = files.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    Catalog::default().open_with_inputs(spec, &inputs).unwrap()
}

#[test]
fn files_that_trade_texts_make_another_game() {
    let (ring, other_ring) = ("1,2\n2,3\n3,1", "1,3\n3,2\n2,1\n");
    let [middle, last] = ["c", "b"].map(|parent| format!("inherits = '{parent}.toml'"));
    let base = "inherits = 'dobutsu'";
    for (spec, one, other) in [
        (
            "voronoi:graph=g,weights=w,vertices=v",
            &[("g", ROADS), ("w", WEST), ("v", EAST)][..],
            &[("g", ROADS), ("w", EAST), ("v", WEST)][..],
        ),
        (
            "voronoi:graph=g,weights=w",
            &[("g", ring), ("w", other_ring)],
            &[("w", ring), ("g", other_ring)],
        ),
        (
            "a.toml",
            &[("a.toml", &last), ("b.toml", &middle), ("c.toml", base)],
            &[("a.toml", &middle), ("c.toml", &last), ("b.toml", base)],
        ),
    ] {
        let [one, other] = [one, other].map(|files| open(spec, files).provenance().clone());
        assert_eq!(one.texts_digest(), other.texts_digest());
        let digests = [one.inputs_digest(), other.inputs_digest()];
        assert!(digests[0] != digests[1] && !digests.contains(&one.texts_digest()), "{spec}");
    }
}

#[test]
fn a_digest_knows_no_paths_and_stays_where_texts_tell_their_roles() {
    let digest = |[g, w, v]: [&str; 3]| {
        let spec = format!("voronoi:graph={g},weights={w},vertices={v}");
        open(&spec, &[(g, ROADS), (w, WEST), (v, EAST)]).provenance().inputs_digest()
    };
    assert_eq!(digest(["g", "w", "v"]), digest(["c", "a", "b"]));
    let chain = [("a.toml", "inherits = 'b.toml'"), ("b.toml", "inherits = 'dobutsu'")];
    for game in [
        open("voronoi:graph=g,weights=w", &[("g", ROADS), ("w", WEST)]),
        open(
            "voronoi:graph=g,weights=w,vertices=v",
            &[("g", ROADS), ("w", "A,1\nB,2\nC,3"), ("v", EAST)],
        ),
        open("a.toml", &chain),
        open("shogi:variant=a.toml", &chain),
    ] {
        assert_eq!(game.provenance().inputs_digest(), game.provenance().texts_digest());
    }
}

#[test]
fn each_option_speaks_of_one_file() {
    let towns = "Ort,Breite,Länge\nA,50,7\nB,51,7\nC,52,8";
    let axes = "latitude=Breite,longitude=3";
    for spec in
        [format!("graph=g,vertices=t,weights=w,{axes}"), format!("graph=t,weights=w,{axes}")]
    {
        let game = open(&format!("voronoi:{spec}"), &[("g", ROADS), ("t", towns), ("w", WEST)]);
        assert_eq!((game.name(), game.max_score()), (format!("voronoi:{spec},rounds=1"), 102));
    }
    let error = crate::open("voronoi:3x3,latitude=2").unwrap_err().to_string();
    assert!(error.contains("vertices= or graph= is not given"), "{error}");
}

//! The Voronoi game on users' graphs, and for more than two players.

use serde_json::json;

use crate::harness::Folder;

#[test]
fn a_map_with_customers_is_solved_by_name() {
    let folder = Folder::new();
    folder.write(
        "roads.csv",
        "\u{feff}Roads\r\nFROM;TO;KM\r\n\r\n東京;=1+1;0,1\r\n=1+1;<b>;0,2\r\nisland;island\r\n",
    );
    folder.write("people.tsv", "東京\t10\n=1+1\t1\n<b>\t100\nisland\t7\n");
    let game = "voronoi:graph=roads.csv,weights=people.tsv";
    let found = folder.json(&["analyze", game]);
    let moves = found["moves"].as_array().unwrap();
    let values: Vec<_> = moves.iter().map(|own| json!([own["move"], own["value"]])).collect();
    assert_eq!(json!(values), json!([["東京", -91], ["=1+1", -89], ["<b>", 89], ["island", -104]]));
    assert!(folder.text(&["solve", game, "--moves", "<b> 東京"]).contains("X 100, O 11, nobody 7"));
}

#[test]
fn three_players_get_a_value_and_the_range_over_ties() {
    let folder = Folder::new();
    // Y gets 1 at either end, and the player who is not cut off gets 2.
    let args = ["analyze", "voronoi:path=4,players=3,goal=territory", "--moves", "2 3"];
    let found = folder.json(&args);
    assert_eq!(found["outcomes"], json!([[1, 2, 1], [2, 1, 1]]));
    assert_eq!((&found["value"], &found["best_move"]), (&json!(1), &json!("1")));
    assert_eq!(found["players"][0], json!({"player": "X", "value": 1, "least": 1, "greatest": 2}));
    assert_eq!(found["moves"][1]["payoffs"], json!([2, 1, 1]));
    assert!(folder.text(&args).contains("the worst for the next player"));
    let over = folder.text(&["solve", "voronoi:path=4,players=3,misere", "--moves", "2 3 1"]);
    assert!(over.contains("Final scores: X +1, O -1, Y +1"), "{over}");
}

#[test]
fn games_that_cannot_be_played_or_solved_are_refused_with_the_cause() {
    let folder = Folder::new();
    folder.write("bad.csv", "a,b,1\nb,c,far\nc,d,2\n");
    folder.write(
        "huge.txt",
        (0..20_000).map(|vertex| format!("{vertex} {}\n", vertex + 1)).collect::<String>(),
    );
    for (game, cause) in [
        ("voronoi:3x3,rounds=5", "needs 10 vertices, but the graph has 9"),
        ("voronoi:3x3,path=4", "exactly one of"),
        ("voronoi:graph=absent.csv", "absent.csv"),
        ("voronoi:graph=bad.csv", "bad.csv: line 2: the length `far`"),
        ("voronoi:graph=huge.txt", "limit of 16384 vertices"),
        ("voronoi:12x12,rounds=3,players=4", "ends to score"),
    ] {
        let message = folder.refusal(&["solve", game]);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn edges_in_other_notations_are_refused_not_misread() {
    let folder = Folder::new();
    for (list, cause) in [
        ("from,to\nA,Shop # 1\nA,Shop # 2\n", "line 2: ` # ` could be part of a name"),
        ("1 - 2\n2 - 3\n", "is no name"),
        ("(1, 2)\n(2, 3)\n", "is no name"),
    ] {
        folder.write("map.csv", list);
        let message = folder.refusal(&["solve", "voronoi:graph=map.csv"]);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn no_command_writes_over_the_graph() {
    let folder = Folder::new();
    let roads = "from,to\na,b\nb,c\n";
    folder.write("roads.csv", roads);
    for (command, option) in [("solve", "--proof"), ("explore", "--out"), ("compare", "--table")] {
        let message = folder.refusal(&[command, "voronoi:graph=roads.csv", option, "./roads.csv"]);
        assert!(message.contains("write elsewhere"), "{message}");
    }
    assert_eq!(folder.read("roads.csv"), roads);

    folder.write(
        "study.toml",
        "game = 'voronoi:graph=results.csv,rounds={n}'\n[parameters]\nn = [1]",
    );
    for (file, command, cause) in [
        ("games.csv", ["selfplay", "voronoi:graph=games.csv"], "write elsewhere"),
        ("results.csv", ["run", "study.toml"], "not known to be Plyscope's"),
    ] {
        folder.write(file, roads);
        assert!(folder.refusal(&[&command[..], &["--out", "."]].concat()).contains(cause));
        assert_eq!(folder.read(file), roads);
    }
}

#[test]
fn places_are_owned_by_great_circle_distance() {
    let folder = Folder::new();
    // At 60 degrees north, Mid is nearer to a shop 0.2 east than to one 0.15 north. Tie is midway.
    let rows = "Mid,60,10,5\nEast,60,10.2,7\nNorth,60.15,10,11\nTie,60,10.3,13\n=Far,60,10.4,17\n";
    folder.write("towns.csv", format!("town,lat,lon,customers\n{rows}"));
    let game = "voronoi:graph=towns.csv,players=3";
    folder.text(&["owners", game, "--moves", "East North =Far", "--out", "owners.csv"]);
    assert_eq!(
        folder.read("owners.csv"),
        "vertex,owner,stone,weight\nMid,X,,5\nEast,X,X,7\nNorth,O,O,11\nTie,,,13\n'=Far,Y,Y,17\n"
    );
    let best = folder.json(&["owners", "voronoi:graph=towns.csv", "--play-out"]);
    let share = |player: &str| -> i64 {
        let own = best["vertices"].as_array().unwrap().iter().filter(|own| own["owner"] == player);
        own.map(|own| own["weight"].as_i64().unwrap()).sum()
    };
    assert_eq!(
        share("X") - share("O"),
        folder.json(&["solve", "voronoi:graph=towns.csv"])["value"]
    );
    assert!(folder.refusal(&["owners", game]).contains("nobody has any territory"));
    assert!(
        folder.refusal(&["owners", game, "--play-out", "-o", "towns.csv"]).contains("elsewhere")
    );
}

#[test]
fn the_columns_used_are_said_and_kept_in_the_name() {
    let folder = Folder::new();
    folder.write("a,b.csv", "p,q,toll\nx,y,1\ny,z,2\n");
    folder.write("w.csv", "x,1\ny,10\nz,100");
    let game = "voronoi: length=toll, weights=w.csv, graph=\"a,b.csv\"";
    let said = folder.run(&["solve", game]);
    let said = String::from_utf8([said.stdout, said.stderr].concat()).unwrap();
    assert!(said.contains("a,b.csv: from=p, to=q, length=toll"), "{said}");
    let name = "voronoi:graph=\"a,b.csv\",weights=w.csv,length=toll,rounds=1";
    for spec in [game, name] {
        let found = folder.json(&["solve", spec]);
        assert_eq!((&found["game"], &found["value"]), (&json!(name), &json!(89)));
    }
}

/// Measuring all distances would pass the time limit, which stops it at its first check.
#[test]
fn a_finished_game_on_a_large_graph_needs_no_table_of_distances() {
    let folder = Folder::new();
    let ask = |command| {
        folder.json(&[command, "voronoi:path=16000", "--moves", "1 4", "--timeout", "0s"])
    };
    assert_eq!(ask("owners")["vertices"][2]["owner"], "O");
    assert_eq!(ask("analyze")["value"], 2 - 15_998);
}

#[test]
fn the_table_of_distances_counts_against_the_memory() {
    let folder = Folder::new();
    for (command, game) in [
        ("solve", "voronoi:100x100"),
        ("solve", "voronoi:100x100,swap"),
        ("solve", "voronoi:100x100,players=3"),
        ("selfplay", "voronoi:100x100"),
    ] {
        let message = folder.refusal(&[command, game, "--memory", "64M"]);
        assert!(message.contains("at least 195 MiB"), "{message}");
    }
    assert_eq!(folder.json(&["solve", "voronoi:path=1501", "--memory", "9M"])["value"], 1);
}

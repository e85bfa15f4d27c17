//! Tables that options settle, and places in the layouts of gazetteers.

use super::*;

const POINTS: [[i64; 2]; 2] = [[-4_000_000_000, 50_100_000_000], [4_250_000_000, 51_000_000_000]];

#[test]
fn a_first_row_that_could_be_a_header_or_an_edge_is_settled_by_an_option() {
    for (text, as_edge, as_header) in [
        (
            "node1,node2\nnode3,node4",
            "node1/node2/node3/node4 | 0-1:1 2-3:1",
            "node3/node4 | 0-1:1",
        ),
        ("V1,V2\nV2,V3", "V1/V2/V3 | 0-1:1 1-2:1", "V2/V3 | 0-1:1"),
        ("u,v\nv,w", "u/v/w | 0-1:1 1-2:1", "v/w | 0-1:1"),
        ("Von,Nach\nBonn,Ulm", "Von/Nach/Bonn/Ulm | 0-1:1 2-3:1", "Bonn/Ulm | 0-1:1"),
    ] {
        let refusal = describe(text, "");
        assert!(
            refusal.contains("`header=LINE`") && refusal.contains("`header=none`"),
            "{refusal}"
        );
        assert_eq!(describe(text, "header=none"), as_edge);
        assert_eq!(describe(&format!("Roads, by sea\n\n{text}"), "header=3"), as_header);
    }
    assert_eq!(describe("from,to,2020\na,b,7", "header=1,length=3"), "a/b | 0-1:7");
    assert!(describe("a,b\n\nb,c", "header=2").contains("nor a line with a row"));
}

#[test]
fn places_are_read_beside_any_other_columns() {
    for (text, items, names) in [
        (
            "city,city_ascii,lat,lng,population,source,id\nÄ,A,50.1,-4,7,shape,9\nB,B,51,4.25,9,shape,8",
            "",
            "Ä/B",
        ),
        ("name,lat,lon,pop,end\nA,50.1,-4,7,x\nB,51,4.25,9,y", "", "A/B"),
        ("City,State,Population,lat,lon\nA,N,7,50.1,-4\nA,S,9,51,4.25", "", "A#1/A#2"),
        ("lat,lon,pop\n50.1,-4,7\n51,4.25,9", "", "1/2"),
        ("name,lat,lon,pop\nA,50.1,-4,7\n,51,4.25,9", "vertex=none", "1/2"),
        (
            "70\tA\ta,b\t50.1\t-4\t\t7\n71\tB\t\t51\t4.25\t\t9",
            "latitude=4,longitude=5,weight=7",
            "A/B",
        ),
        ("Ort;Breite;Länge;pop\nA;50,1;-4;7\nB;51;4,25;9", "latitude=breite,longitude=3", "A/B"),
        ("name,lat,lon,lat2,pop\nA,0,-4,50.1,7\nB,0,4.25,51,9", "latitude=4", "A/B"),
        (
            "name,lat,lon,E,N,pop\nA,0,0,-4,50.1,7\nB,0,0,4.25,51,9",
            "x=E,y=N,coordinates=plane",
            "A/B",
        ),
    ] {
        assert_eq!(describe(text, items), format!("{names} |"), "{text}");
        let graph = reading(text, items).unwrap().graph;
        assert_eq!((graph.weights(), &graph.map().unwrap().points[..]), (&[7, 9][..], &POINTS[..]));
    }
}

/// A wrong column gives a wrong value, so advice leaves the choice to the user.
#[test]
fn advice_offers_places_as_well_as_edges_and_picks_no_column() {
    let gazetteer = "70\tA\tA\t50.1\t-4\t7\n71\tB\tB\t51\t4.25\t9";
    for (text, items, advice) in [
        (gazetteer, "", "`latitude=COLUMN,longitude=COLUMN`"),
        (gazetteer, "vertex=2", "`latitude=COLUMN,longitude=COLUMN`"),
        (gazetteer, "from=2,to=3,length=none", "no row joins two vertices"),
        (gazetteer, "latitude=4", "which columns have the coordinates"),
        (gazetteer, "latitude=4,y=5", "not both"),
        (gazetteer, "latitude=4,longitude=5", "`weight=COLUMN`"),
        ("A,50.1,-4\nB,51,4.25", "", "`latitude=COLUMN,longitude=COLUMN`"),
        ("id,from,Ziel,lat,lon\n1,A,B,1,2", "", "`from=COLUMN,to=COLUMN`"),
        ("Von,Nach,lat,lon\nA,B,1,2\nA,C,3,4", "", "`from=COLUMN,to=COLUMN` for one of edges"),
        ("from,to,lanes,Strecke\nA,B,1,2", "", "`length=COLUMN`"),
    ] {
        let refusal = describe(text, items);
        assert!(refusal.contains(advice), "{refusal}");
        let options = refusal.split('`').skip(1).step_by(2).flat_map(|quoted| quoted.split(','));
        let mut values = options.filter_map(|option| Some(option.split_once('=')?.1));
        assert!(values.all(|value| ["COLUMN", "none", ""].contains(&value)), "{refusal}");
    }
}

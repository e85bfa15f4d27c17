mod by_options;

use super::*;

/// Options such as `from=a,to=b`.
fn options(items: &str) -> Options<'_> {
    let get = |key| items.split(',').find_map(|item| item.strip_prefix(key)?.strip_prefix('='));
    let [from, to, length, vertex, weight] = ["from", "to", "length", "vertex", "weight"].map(get);
    let kind = |name| if name == "plane" { Coordinates::Plane } else { Coordinates::Degrees };
    let [latitude, longitude, x, y, header] =
        ["latitude", "longitude", "x", "y", "header"].map(get);
    let coordinates = get("coordinates").map(kind);
    Options { from, to, length, vertex, weight, latitude, longitude, x, y, coordinates, header }
}

fn reading(text: &str, items: &str) -> Result<Reading> {
    read(Path::new("map.txt"), text, &options(items))
}

/// The vertices and each edge as `from-to:length`, or the error.
fn describe(text: &str, items: &str) -> String {
    let graph = match reading(text, items) {
        Ok(reading) => reading.graph,
        Err(error) => return error.to_string(),
    };
    let names: Vec<String> = (0..graph.vertices()).map(|vertex| graph.name(vertex)).collect();
    let edges =
        graph.edges().iter().map(|edge| format!(" {}-{}:{}", edge.from, edge.to, edge.length));
    format!("{} |{}", names.join("/"), edges.collect::<String>())
}

fn assert_all_read(expected: &str, texts: &[&str]) {
    let read = texts.iter().map(|text| (text, describe(text, "")));
    let wrong: Vec<_> = read.filter(|(_, read)| read != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn assert_all_refused(cases: &[(&str, &str)], describe: impl Fn(&str) -> String) {
    let read = cases.iter().map(|&(text, cause)| (text, cause, describe(text)));
    let wrong: Vec<_> = read.filter(|(_, cause, read)| !read.contains(cause)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn an_edge_list_reads_the_same_however_it_is_saved() {
    assert_all_read(
        "Köln/New York/東京 | 0-1:15 1-2:20",
        &[
            "Köln,New York,1.5\nNew York,東京,2",
            "FROM;To;Length (km)\n;;\nKöln;New York;1,5\n\nNew York;東京;2\n",
            "Roads from here to there, 2020\n\nsource\ttarget\tweight\nKöln\tNew York\t1.50\nNew York\t東京\t2.0\n",
            "# roads\n Köln   \"New York\"  15e-1 # by sea\n\"New York\" 東京 2\n",
            "Straßen,,\nVon,Nach,km\nKöln, \"New York\", 1.5,\nNew York,\t東京,\t2\n",
            "sep=;\nid;km;to;from\n7;1.5;New York;Köln\n8;2;東京;New York\n9;3;東京;New York\n",
            "```csv\nKo\u{308}ln,New York,1.5\nNew York,東京,2\nKöln,New York,9\n```",
            "#roads, by sea\nfrom,lat,lon,to,km\nKöln,51,7,New York,1.5\nNew York,41,-74,東京,2",
            "from,to,km\nKöln,New York,1.5\nfrom,to,km\nNew York,東京,2\n",
            "#,From,To,\"Length\n(km)\",Note\n1,Köln,New York,1.5,\"two\nlines\"\n2,New York,東京,2",
            "from,metres,to\nKöln,1.5,New York\nNew York,2,東京",
        ],
    );
    assert_all_read(
        "a/b/c/d | 0-1:3 2-3:4",
        &["a b {'weight': 3}\nc d {'weight': 4}", "a,b,3\nc,d,4"],
    );
    assert_all_read(
        "1/2/3/10 | 0-1:1 0-3:1",
        &[
            "1 10 {}\n1 2 {}\n3\n",
            "Map\nvon nach\n1 2\n1 10\n3 3\n",
            ",source,target\n0,1,2\n1,10,1\n2,3,\n",
        ],
    );
    assert_all_read("source/target/a | 0-1:5 1-2:1", &["source,target,5\ntarget,a,1"]);
    assert_all_read("v1/v2/v3 | 0-1:1 1-2:1", &["v1,v2\nv2,v3"]);
    assert_all_read("node1/node2/node3 | 0-1:5 1-2:1", &["node1,node2,5\nnode2,node3,1"]);
    assert_all_read("1/2/3/4 | 0-1:7 1-2:1 2-3:2", &["1 2 7\n2 3 1\n3 4 2"]);
    assert_all_read(
        "Bath/bath/a/A | 0-1:1 1-2:1 2-3:1",
        &["Bath,bath\nbath,a\na,A\nBath,Bath\nbath,bath"],
    );
    assert_all_read("=1+1/<b> | 0-1:1", &["=1+1,<b>"]);
}

#[test]
fn what_tools_write_beside_the_edges_is_left_out() {
    assert_all_read(
        "5/6/7 | 0-1:1 0-2:1",
        &[
            // R's write.csv and write.table
            "\"\",\"V1\",\"V2\"\n\"1\",5,6\n\"2\",5,7",
            "\"from\" \"to\"\n\"1\" 5 6\n\"4\" 5 7",
            "\"V1\" \"V2\"\n\"1\" 5 6\n\"2\" 5 7",
            "\"X1\",\"X2\"\n5,6\n5,7",
            // pandas, and its file read and written again
            ",0,1\n0,5,6\n1,5,7",
            ",node1,node2\n0,5,6\n1,5,7",
            ",a,b\n0,5,6\n1,5,7",
            ",Unnamed: 0,a,b\n0,0,5,6\n1,1,5,7",
            // Gephi, Cytoscape, SNAP, NetworkX and a database
            "Source,Target,Type,Id,Label,timeset\n5,6,Undirected,0,,\n5,7,Undirected,1,,",
            "Source,Target,Id\n5,6,8\n5,7,9",
            "source\tinteraction\ttarget\n5\tpp\t6\n5\tpp\t7",
            "# FromNodeId\tToNodeId\n5\t6\n5\t7",
            "from to\n5 6 {}\n5 7 {}",
            "5 6 {'colour': 'red'}\n5 7 {}",
            "edge_id,from_node_id,to_node_id\n1,5,6\n2,5,7",
            "id,a,b\n1,5,6\n2,5,7",
            "\"\",\"X\",\"from\",\"to\"\n\"1\",1,5,6\n\"2\",2,5,7",
            "u,v,key\n5,6,0\n5,7,1",
        ],
    );
    assert_all_read(
        "5/6/7 | 0-1:25 0-2:30",
        &[
            "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",5,6,2.5\n\"2\",5,7,3",
            "\"\";\"from\";\"to\";\"weight\"\n\"1\";5;6;2,5\n\"2\";5;7;3",
            "from\tto\tweight\n1\t5\t6\t2.5\n2\t5\t7\t3",
            ",0,1,2\n0,5,6,2.5\n1,5,7,3.0",
            ",a,b,dist_m\n0,5,6,2.5\n1,5,7,3.0",
            "5 6 {'kind': \"a, b's\", 'weight': np.float64(2.5), 'via': [1, 2]}\n5 7 {'weight': 3}",
            "5,6,{'length': 2.5, 'travel_time': 9}\n5,7,{'travel_time': 1, 'length': 3}",
            // OSMnx and QGIS
            "u,v,key,osmid,lanes,length,travel_time,geometry\n5,6,0,\"[1, 2]\",2,2.5,8,\"LINESTRING (1 2, 3 4)\"\n5,7,0,3,,3,1,",
            "WKT,fid,start_id,end_id,Shape_Length\n\"LINESTRING (1 2,3 4)\",\"1\",5,6,2.5\n\"LINESTRING (1 2,3 4)\",\"2\",5,7,3",
        ],
    );
}

#[test]
fn options_name_the_columns_and_the_note_repeats_them() {
    let text = "Straßen\nVon,Nach,Maut,Länge\na,b,9,1\nb,c,8,2";
    for (items, read, note) in [
        ("from=von,to=Nach,length=Länge", "a/b/c | 0-1:1 1-2:2", "from=Von, to=Nach, length=Länge"),
        ("from=2,to=1,length=3", "b/a/c | 0-1:9 0-2:8", "from=Nach, to=Von, length=Maut"),
        ("from=Von,to=Nach,length=none", "a/b/c | 0-1:1 1-2:1", "from=Von, to=Nach, length=none"),
    ] {
        assert_eq!((&*describe(text, items), &*reading(text, items).unwrap().note), (read, note));
    }
    assert_eq!(
        describe("0,5,6\n1,5,7\n2,5,8", "from=2,to=3,length=none"),
        "5/6/7/8 | 0-1:1 0-2:1 0-3:1"
    );
    assert_eq!(describe("from,to,toll\na,b,2", "length=toll"), "a/b | 0-1:2");
    assert_eq!(describe("u,v\nv,w\nw,x", "from=u,to=v"), "v/w/x | 0-1:1 1-2:1");
    assert_all_refused(
        &[
            ("", "`from=COLUMN,to=COLUMN` for a table of edges"),
            ("from=Von,to=Nach", "`length=COLUMN`, or `length=none` if"),
            ("from=Von,to=Ziel", "line 2: `Von, Nach, Maut, Länge` has no heading `Ziel`"),
            ("from=Von,to=1", "to=1 names a column that is in use"),
            ("from=Von,to=5", "to=5 names no column"),
            ("from=Von,to=Nach,weight=Maut", "`weight=` does not apply"),
        ],
        |items| describe(text, items),
    );
}

#[test]
fn only_files_that_the_first_release_read_otherwise_are_revised() {
    for (text, is_revised) in [
        ("a,b\nb,c", false),
        ("from,to,km\na,b,1", false),
        ("id,km,to,from\n1,2,a,b", false),
        (",a,b\n0,1,2", true),
        ("from,to,id\na,b,1", true),
        ("from,metres,to\na,1,b", true),
        ("name,lat,lon\na,1,2", true),
    ] {
        assert_eq!(reading(text, "").unwrap().is_revised, is_revised, "{text}");
    }
}

#[test]
fn graph6_sparse6_and_dimacs_read_as_their_specifications_say() {
    assert_all_read("0/1/2/3/4 | 0-2:1 0-4:1 1-3:1 3-4:1", &["DQc", ">>graph6<<DQc\n\n"]);
    assert_all_read("0/1/2/3/4/5/6 | 0-1:1 0-2:1 1-2:1 5-6:1", &[":Fa@x^", ">>sparse6<<:Fa@x^\n"]);
    let large = reading(&format!("~?@@_{}", "?".repeat(346)), "").unwrap().graph;
    assert_eq!((large.vertices(), large.edges().len()), (65, 1));
    assert_all_read(
        "1/2/3 | 0-1:1",
        &["c one edge\np edge 3 1\ne 1 2", "P COL 3 1\n\ne 1 2\ne 2 1"],
    );
    assert_all_read("1/2/3 | 0-1:7 1-2:5", &["p sp 3 3\na 1 2 7\nc both ways\na 2 1 7\na 3 2 5"]);
    assert_eq!(reading("p edge 3 1\nn 2 40\ne 1 2", "").unwrap().graph.weights(), [1, 40, 1]);
}

#[test]
fn doubtful_or_damaged_graphs_are_refused_with_the_cause() {
    let cases = [
        ("", "lists no edges"),
        ("from,to\n", "lists no edges"),
        ("from,to\na,\nb,", "lists no edges"),
        ("Von,Nach\nBonn,Köln\nKöln,Ulm", "line 1: `Von, Nach` is unlike the other rows"),
        ("Roads\nBonn,Köln\nKöln,Ulm", "line 1: `Roads` is unlike the other rows"),
        ("0,1,2\nBonn,Köln,5\nKöln,Ulm,1", "line 1: `0, 1, 2` is unlike the other rows"),
        ("u,v\nv,w\nw,x", "line 1: `u, v` could be a heading or an edge"),
        ("a,b,far\nb,c,2\nc,a,3", "which columns hold the edges"),
        ("from,to,lanes\na,b,2", "which column has the lengths"),
        ("from,to,speed (km/h)\na,b,2", "which column has the lengths"),
        ("from,to,weight limit\na,b,2", "which column has the lengths"),
        ("from,to,metres,cost\na,b,1,2", "which column has the lengths"),
        ("source,target,from,to\na,b,1990,1995", "which columns hold the edges"),
        ("from,to\n1,2,5\n2,3,1", "line 2: `1, 2, 5` has 3 fields under 2 headings"),
        ("from,to,km\n1,2,2,5\n2,3,1,5", "has 4 fields under 3 headings"),
        ("4 3\n1 2\n2 3\n3 4", "numbers of vertices and edges"),
        ("4\n1 2\n2 3\n3 4", "numbers of vertices and edges"),
        ("3 3 2\n2 1 5\n3 1 5", "numbers of vertices and edges"),
        ("0,1,2\n1,1,3\n2,1,4", "could be numbering the rows"),
        ("0,1,2\n1,2,3\n2,3,4", "could be numbering the rows"),
        ("Bonn,5\nUlm,5\nKiel,7", "one column has only numbers"),
        ("1,50.1,4\n2,50.1,5\n7,50.2,4", "named by a fraction"),
        ("a b 1,5\nb c 2,5", "one column has only numbers"),
        ("a,b\nb,c\n\nc d\nd,a", "line 4: `c d` is one field"),
        ("a,b,1\nb,c\nc,d,2", "line 2: this edge has no length"),
        ("a,b,1\n\nb,c,-2", "line 3: the length `-2` is negative"),
        ("a,b,1\nb,c,2 km", "not a plain number"),
        ("a,b,1\nb,c,2,5", "The columns are 1 (`a`), 2 (`b`), 3 (`1`), 4"),
        ("a;b;1,250\nb;c;900", "thousands or decimals"),
        ("a;b;1.250\nb;c;900", "thousands or decimals"),
        ("a;b;1.5\nb;c;2,5", "mix a point and a comma"),
        ("a,b,1e-20\nb,c,1e20", "limit of 30 digits"),
        ("a,b\n\"b,c\nc,d", "line 2: a quote opens"),
        ("from,to,note\na,b,\"2 inch\nb,c,\"3 inch\nc,d", "line 2: a quote opens"),
        ("a,#1\n#1,b", "line 2: this could be a comment"),
        ("from,to\n#1,Depot\nDepot,Mill", "line 2: this could be a comment"),
        ("a,b,1\n#N/A,c,1\nb,d,1", "line 2: `#N/A` is a spreadsheet's error"),
        ("from,to\na,b\nc,NA", "`NA` looks like a missing value"),
        ("from,to\n01,02\n2,3", "`02` and `2` look like one vertex"),
        ("from,to\n1,2E+00\n2,3", "look like one vertex"),
        ("from,to\nCastle Hill,b\nb,Castle  Hill", "look like one vertex"),
        ("from to\nA: B\nB: C", "`B` and `B:` look like one vertex"),
        ("from,to\nUlm,Bonn\nBONN,Kiel", "`Bonn` and `BONN` look like one vertex"),
        ("Ulm,Bonn\nＵｌｍ.,Bonn", "look like one vertex"),
        ("from,to\n1,2.0\n2,3.0", "`2.0` and `2` look like one vertex"),
        ("0,1,0\n1,0,1\n0,1,0", "could be a matrix"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0", "this is a matrix"),
        ("(0, 0) (0, 1) {}", "not two names"),
        (",2,4\n2,3,1\n3,5,1", "lacks the name of one end"),
        (",a,b\n,b,c", "which columns hold the edges"),
        ("1 - 2\n2 - 3", "`-` is no name"),
        ("from,to\na b {'w': 1,c", "attributes must end their line"),
        ("id,0,1\n0,1,2\n1,1,3", "line 1: `id, 0, 1` is unlike"),
        ("0,1,2\n2,1,3\n1,1,4", "could be numbering the rows"),
        ("from,to,2020\na,b,1\nb,c,5", "if a header, add `header=LINE`"),
        ("i,j,x\n1,2,5\n1,3,7", "which column has the lengths"),
        ("from,to,toll\na,b,$5", "which column has the lengths"),
        ("(1, 2)\n(2, 3)", "line 1: `(1` is no name"),
        ("DQ", "need 2 more characters, not 1"),
        ("DQd", "bits set past"),
        ("DQc\nDQc", "line 2: a second graph"),
        ("&DI?AO?", "digraph6"),
        ("~~~~~~~~", "limit of 16384 vertices"),
        ("p edge 3 2\ne 1 2", "says 2 edges, but the file lists 1"),
        ("p edge 3 1\ne 0 2", "line 2: `0` is not a vertex from 1 to 3"),
        ("p edge 99999999999999999999999 1", "limit of 16384 vertices"),
        ("p max 3 1\na 1 2 3", "not edge, col or sp"),
        ("%%MatrixMarket matrix coordinate\n2 2 1\n1 2 1", "Matrix Market"),
        ("{\n \"type\": \"FeatureCollection\"}", "GeoJSON"),
        ("{\"nodes\": []}", "JSON"),
        ("<?xml version='1.0'?>\n<gexf>", "GEXF"),
        ("*Vertices 2\n*Edges\n1 2", "Pajek"),
        ("graph [\n node [\n id 0", "GML"),
        ("graph G {\n a -- b\n}", "DOT"),
    ];
    assert_all_refused(&cases, |text| describe(text, ""));
}

fn vertices(text: &str, need: Need) -> Result<Graph> {
    let graph = reading("Bonn,Ulm\nUlm,Kiel", "")?.graph;
    Ok(read_vertices(graph, text, need, &Options::default())?.graph)
}

#[test]
fn weights_are_matched_by_name_or_refused() {
    let weights = |text: &str| match vertices(text, Need::Weights) {
        Ok(graph) => format!("{:?}", graph.weights()),
        Err(error) => error.to_string(),
    };
    let read = "[5, 0, 1200]";
    let cases = [
        ("Bonn,5\nUlm,0\nKiel,1200", read),
        ("Customers by town;\n\nORT;KUNDEN\nkiel;1200,0\nULM;0\nBonn;5\n", read),
        ("Towns in 2020\nBonn 5\nUlm 0\nKiel 1200", read),
        ("Weight\tVertex\n5\tBonn\n0\tUlm\n1.2e3\tKiel", read),
        ("name,vertex,population,weight\nUlm,Bonn,1,5\nKiel,Ulm,1,0\nBonn,Kiel,1,1200", read),
        ("id,name,population,state\n1,Bonn,5,NW\n2,Ulm,0,BW\n3,Kiel,1200,SH", read),
        (",0\nBonn,5\nUlm,0\nKiel,1200", read),
        (",a,b\n0,Bonn,5\n1,Ulm,0\n2,Kiel,1200", read),
        (",0,1\n0,Bonn,5\n1,Ulm,0\n2,Kiel,1200", read),
        (",area,customers\nBonn,1,5\nUlm,2,0\nKiel,3,1200", read),
        ("\"x\"\n\"Bonn\" 5\n\"Ulm\" 0\n\"Kiel\" 1200", read),
        ("\"\",\"x\"\n\"Bonn\",5\n\"Ulm\",0\n\"Kiel\",1200", read),
        ("\"town\" \"pop\"\n\"1\" \"Bonn\" 5\n\"2\" \"Ulm\" 0\n\"3\" \"Kiel\" 1200", read),
        ("town,lat,lon,customers\nBonn,,,5\nUlm,1,2,0\nKiel,3,4,1200", read),
        ("Bonn,5\nUlm,1", "`Kiel` has no row"),
        ("Bon,5\nUlm,1\nKiel,1", "line 1: `Bon` is not a vertex"),
        ("Bonn,5\nUlm,1\nBonn,1", "line 3: `Bonn` has a row on line 1"),
        ("town,population,demand\nBonn,1,2", "which column has the weights"),
        ("town,id\nBonn,1\nUlm,2\nKiel,3", "which column has the weights"),
        ("town,place,demand\nBonn,Ulm,2", "`vertex=COLUMN`"),
        ("Bonn,2.5\nUlm,1\nKiel,1", "line 1: the weight `2.5` is not a whole number"),
        ("Bonn;12.000\nUlm;1\nKiel;1", "thousands or a fraction"),
        ("Bonn,1,200\nUlm,1\nKiel,1", "which column has the weights"),
        ("Bonn,1e99\nUlm,1\nKiel,1", "past the limit"),
    ];
    assert_all_refused(&cases, weights);
}

#[test]
fn a_vertex_file_gives_coordinates() {
    let graph =
        vertices("Id,Label,X,Y\n1,Kiel,-1.5,2\n2,Bonn,0,1e-9\n3,Ulm,3,4", Need::Coordinates)
            .unwrap();
    assert_eq!(
        graph.map().unwrap().points,
        [[0, 1], [3_000_000_000, 4_000_000_000], [-1_500_000_000, 2_000_000_000]]
    );
    assert_eq!(graph.weights(), [1, 1, 1]);
    let cases = [
        ("town,lat,lon\nBonn,95,7\nUlm,1,1\nKiel,1,1", "line 2: the latitude `95`"),
        ("town,pop\nBonn,1\nUlm,1\nKiel,1", "which columns have the coordinates"),
    ];
    assert_all_refused(&cases, |text| vertices(text, Need::Coordinates).unwrap_err().to_string());
}

#[test]
fn places_are_read_by_their_headings() {
    for (text, items) in [
        ("name,latitude,longitude,customers\nA,50.1,-4,7\nB,51,4.25,9", ""),
        ("Shops\n;Ort;Lon;Lat;Population\n0;A;-4;50,1;7\n1;B;4,25;51;9", ""),
        ("id,city,country,lat,lng,population\n3,A,UK,50.1,-4,7\n4,B,BE,51,4.25,9", ""),
        ("X,Y,fid,name,sales\n-4,50.1,1,A,7\n4.25,51,2,B,9", "coordinates=degrees,weight=sales"),
    ] {
        let graph = reading(text, items).unwrap().graph;
        assert_eq!(
            (describe(text, items).as_str(), graph.weights()),
            ("A/B |", &[7, 9][..]),
            "{text}"
        );
        assert_eq!(
            graph.map().unwrap().points,
            [[-4_000_000_000, 50_100_000_000], [4_250_000_000, 51_000_000_000]]
        );
    }
    let cases = [
        ("name,x,y\nA,1,2", "`coordinates=degrees`"),
        ("name,lat,lon,sales\nA,1,2,3", "which column has the weights"),
        ("name,lat,lon\nA,1,2\nA,1,2", "line 3: `A` is on line 2 too"),
        ("name,lat,lon\nA,1,2\nB,,4", "line 3: `B, , 4` has no latitude"),
        ("name,lat,lon\n#1,1,2\nB,3,4", "line 2: this could be a comment or a place"),
    ];
    assert_all_refused(&cases, |text| describe(text, ""));
}

#[test]
fn graphml_gives_lengths_names_and_coordinates() {
    let streets = include_str!("streets.graphml");
    let Reading { graph, note, .. } = reading(streets, "").unwrap();
    // The one-way street counts both ways, the shorter of two counts, and the loop is dropped.
    assert_eq!(describe(streets, ""), "31/17/25 | 0-1:1005 1-2:700");
    assert_eq!(note, "from=source, to=target, length=length; vertex=id, y=y, x=x");
    let map = graph.map().unwrap();
    assert_eq!(
        (map.coordinates, map.points[1]),
        (Coordinates::Degrees, [-1_001_400_000, 52_000_000_000])
    );
    assert_eq!(describe(streets, "length=travel_time"), "31/17/25 | 0-1:9 1-2:4");

    let wrap = |body: &str| {
        let keys = "<key id='n' for='node' attr.name='name'/><key id='w' for='edge' attr.name='weight'><default>2</default></key>";
        describe(&format!("<graphml>{keys}\n<graph>{body}</graph></graphml>"), "")
    };
    let cases = [
        (
            "<node id='n0'><data key='n'>A &amp; B</data></node><node id='n1'><data key='n'>C</data></node><edge source='n0' target='n1'/>",
            "A & B/C | 0-1:2",
        ),
        ("<node id='a'/><edge source='a' target='b'/>", "`b`, which is no node"),
        ("<node id='a'/>\n<node id='a'/>", "line 3: `a` is the name of an earlier"),
        ("<node id='a'><graph/></node>", "one graph"),
        ("<node id='a'>", "not well formed"),
    ];
    assert_all_refused(&cases, wrap);
}

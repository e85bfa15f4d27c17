//! What the page calls its games. It is passed on to others, so it leaves out the folders of files.

use std::collections::HashSet;

/// Each name without its folders, unless those alone tell two games apart.
pub(super) fn without_folders(names: &[&str]) -> Vec<String> {
    let part = |part: &str| match part.split_once(std::path::is_separator) {
        Some((start, path)) => {
            let key = start.rfind('=').map_or("", |at| &start[..=at]);
            format!("{key}{}", path.rsplit(std::path::is_separator).next().unwrap_or(path))
        }
        None => part.into(),
    };
    let short = names.iter().map(|name| Vec::from_iter(name.split(',').map(part)).join(","));
    let short = Vec::from_iter(short);
    let are_apart = short.iter().collect::<HashSet<_>>().len() == names.len();
    if are_apart { short } else { names.iter().map(|&name| name.into()).collect() }
}

/// Each of several names without the options that all of them have.
pub(super) fn differences(names: &[String]) -> Vec<String> {
    let is_shared = |option: &str| {
        names.len() > 1 && names.iter().all(|name| name.split(',').any(|own| own == option))
    };
    let short = |name: &String| {
        let kept = name.split(',').enumerate().filter(|&(at, part)| at == 0 || !is_shared(part));
        Vec::from_iter(kept.map(|(_, part)| part)).join(",")
    };
    names.iter().map(short).collect()
}

#[test]
fn names_keep_what_tells_the_games_apart() {
    let names = without_folders(&["/home/me/go.toml:5,a=1,b=2", "x/go.toml:5,a=1,b=3"]);
    assert_eq!(differences(&names), ["go.toml:5,b=2", "go.toml:5,b=3"]);
    assert_eq!(without_folders(&["voronoi:graph=a/b.csv,n=2"]), ["voronoi:graph=b.csv,n=2"]);
    assert_eq!(without_folders(&["old/go.toml", "new/go.toml"]), ["old/go.toml", "new/go.toml"]);
}

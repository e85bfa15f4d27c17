//! A graph in the explorer. It first fits the screen whole, with the names that have room, and each
//! level of zoom spreads its places further, until every name stands beside its place.

use plyscope_core::view::View;
use serde_json::{Value, json};

use crate::board::geometry::Geometry;
use crate::board::map::{MOST_NAMES, Map, name_lines};
use crate::figure::labels::{CONFUSING_GAP, Label};
use crate::figure::text::{LEADING, SMALL, widest};

/// The width at which names take 11 pixels on a phone of 390, in the units of a figure.
const PHONE_WIDTH: f64 = 358.0 * SMALL / 11.0;
const ZOOM: f64 = 1.5;
const MOST_LEVELS: usize = 9;
/// The least radius of a vertex, enough to be tapped, and the greatest but for weight.
const VERTEX: (f64, f64) = (7.0, 13.0);
/// A name is set no further than this from its vertex.
const LONGEST_LEADER: f64 = 35.0;
/// A greater value does not fit in a vertex, and goes under the name.
const LARGEST_WITHIN: u32 = 99;

pub(super) fn levels(view: &View, geometry: &Geometry, largest: u32) -> Vec<Value> {
    let places = &view.places;
    let is_small = places.len() <= MOST_NAMES;
    let room_for_value = (largest > LARGEST_WITHIN).then(|| format!("+{largest}"));
    let lines = |place| name_lines(place).into_iter().chain(room_for_value.clone()).collect();
    let names: Vec<(usize, Vec<String>)> =
        places.iter().map(lines).enumerate().filter(|_| is_small).collect();
    let name_width = widest(names.iter().flat_map(|name| &name.1), SMALL);
    let roomy = 4.0 * VERTEX.0 * (places.len() as f64).sqrt();
    let (across, down) = geometry.size();

    let (mut levels, mut width) = (Vec::new(), PHONE_WIDTH);
    while levels.len() < MOST_LEVELS {
        let spacing = width / (across.max(down) + 1.0);
        let radius = (0.3 * spacing).clamp(VERTEX.0, VERTEX.1) * (width / roomy).min(1.0);
        let map = Map::new(places, geometry, (width, 1.2 * width), name_width, &|_| radius);
        let labels = map.labels(&geometry.links, &names);
        let labels: Vec<&Label> =
            labels.iter().flatten().filter(|label| is_plain(&map, label)).collect();
        let name = |label: &&Label| {
            let at = |row: usize| {
                (label.area.centre().0, label.area.top + LEADING * SMALL * (row as f64 + 0.5))
            };
            let rows = label.lines.len() - usize::from(room_for_value.is_some());
            let lines: Vec<_> = (0..rows).map(|row| (at(row), &label.lines[row])).collect();
            let value_at = room_for_value.as_ref().map(|_| at(rows));
            json!({ "place": label.index, "lines": lines, "valueAt": value_at, "leader": label.leader })
        };
        levels.push(json!({
            "size": map.size,
            "isMap": true,
            "discs": map.discs,
            "links": geometry.links,
            "names": labels.iter().map(name).collect::<Vec<_>>(),
            "unnamed": names.len() - labels.len(),
        }));
        let are_beside = labels.iter().all(|label| label.leader.is_none());
        if labels.len() == names.len() && are_beside && width >= roomy {
            break;
        }
        width *= ZOOM;
    }
    levels
}

/// Whether the name can be taken for that of no other place.
fn is_plain(map: &Map, label: &Label) -> bool {
    let mut others = map.discs.iter().enumerate().filter(|&(other, _)| other != label.index);
    // A name at the end of a line is the more easily taken for a neighbour's.
    let least_gap = if label.leader.is_some() { 2.0 * CONFUSING_GAP } else { CONFUSING_GAP };
    label.leader.is_none_or(|[a, b]| (a.0 - b.0).hypot(a.1 - b.1) <= LONGEST_LEADER)
        && others.all(|(_, &(centre, radius))| label.area.distance(centre) - radius >= least_gap)
}

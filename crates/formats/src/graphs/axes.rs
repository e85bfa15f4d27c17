//! The columns of a table that say where its vertices lie.

use plyscope_core::{Error, Result};
use plyscope_rules::voronoi::{Coordinates, Map};

use super::Options;
use super::headings::{AXES, Role};
use super::numbers::parse_coordinate;
use super::sheet::Sheet;
use crate::rows::Row;

pub(super) const OPTIONS: &str = "`latitude=COLUMN,longitude=COLUMN` or `x=COLUMN,y=COLUMN`";

/// The columns of the coordinates.
#[derive(Clone, Copy)]
pub(super) struct Axes {
    pub(super) coordinates: Coordinates,
    east: usize,
    north: usize,
}

/// Chooses the coordinates that options name, before a rule can take their columns for another role.
pub(super) fn choose_named(sheet: &mut Sheet, options: &Options) -> Result<()> {
    let (degrees, plane) = AXES.split_at(2);
    if options.names_any(degrees) && options.names_any(plane) {
        return Err(Error::invalid(format!("give either {OPTIONS}, not both")));
    }
    for (role, name) in options.named().filter(|(role, _)| AXES.contains(role)) {
        sheet.choose_named(role, name)?;
    }
    Ok(())
}

/// Chooses latitude and longitude, or else x and y, which measure what `stated` says. Where one of a
/// pair has been named, only that pair will do.
pub(super) fn choose(sheet: &mut Sheet, stated: Option<Coordinates>) -> Option<Axes> {
    let pairs = [
        ([Role::Latitude, Role::Longitude], Coordinates::Degrees),
        ([Role::Y, Role::X], stated.unwrap_or(Coordinates::Plane)),
    ];
    let is_named = |roles: &[Role]| roles.iter().any(|&role| sheet.chosen(role).is_some());
    let column = |role| match sheet.headed(role)[..] {
        [only] => sheet.chosen(role).or(Some(only)),
        _ => sheet.chosen(role),
    };
    let mut allowed = pairs.into_iter().filter(|(roles, _)| is_named(roles) || !is_named(AXES));
    let (roles, axes) = allowed.find_map(|(roles, coordinates)| {
        Some((roles, Axes { coordinates, north: column(roles[0])?, east: column(roles[1])? }))
    })?;
    for (role, column) in roles.into_iter().zip([axes.north, axes.east]) {
        if sheet.chosen(role).is_none() {
            sheet.choose(role, column);
        }
    }
    Some(axes)
}

/// The error for a table in which [`choose`] finds none.
pub(super) fn doubt(sheet: &Sheet) -> Error {
    sheet.doubt("which columns have the coordinates", OPTIONS)
}

impl Axes {
    pub(super) fn map(self, rows: &[Row]) -> Result<Map> {
        let points = rows.iter().map(|row| self.point(*row)).collect::<Result<_>>()?;
        Ok(Map { coordinates: self.coordinates, points })
    }

    pub(super) fn point(self, row: Row) -> Result<[i64; 2]> {
        let read = |column, (what, limit)| {
            let text = row.get(column).ok_or_else(|| row.refusal(&format!("has no {what}")))?;
            parse_coordinate(what, text, limit)
                .map_err(|error| error.at(format_args!("line {}", row.line)))
        };
        let [east, north] = match self.coordinates {
            Coordinates::Degrees => [("longitude", 360), ("latitude", 90)],
            Coordinates::Plane => [("x", 1_000_000_000), ("y", 1_000_000_000)],
        };
        Ok([read(self.east, east)?, read(self.north, north)?])
    }
}

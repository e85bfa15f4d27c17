//! The headings that are known.

const FROM: &str = "from source src start origin tail u";
const TO: &str = "to target dst dest destination end head neighbour neighbor v";
const VERTEX: &str = "vertex node name id town city place station label osmid site location";
const LENGTH: &str = "length len distance dist weight cost time minutes km miles w metres meters kilometres kilometers";
const WEIGHT: &str = "weight weights customers population demand value pop inhabitants";
/// Words that may stand beside one for a length or a weight.
const QUALIFIERS: &str = "m mi ft min s sec seconds in edge road street shape travel total";
/// What tools write beside the data: never a length or a weight, though it may hold digits.
const OTHER: &str = "id fid gid objectid index row unnamed key edgeid type kind interaction \
                     geometry geom wkt highway ref timeset label osmid";

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    From,
    To,
    Length,
    Vertex,
    Weight,
    Latitude,
    Longitude,
    X,
    Y,
    Other,
}

pub(super) const ENDS: &[Role] = &[Role::From, Role::To];
pub(super) const AXES: &[Role] = &[Role::Latitude, Role::Longitude, Role::X, Role::Y];
pub(super) const OF_VERTICES: &[Role] =
    &[Role::Vertex, Role::Weight, Role::Latitude, Role::Longitude, Role::X, Role::Y];

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// The words of a heading in lower case: `travelTime (min)` has three.
fn words(heading: &str) -> Vec<String> {
    let (mut text, mut last) = (String::new(), ' ');
    for letter in heading.chars() {
        if last.is_lowercase() && letter.is_uppercase() {
            text.push(' ');
        }
        text.push(if letter.is_alphabetic() { letter } else { ' ' });
        last = letter;
    }
    text.to_lowercase().split_whitespace().map(Into::into).collect()
}

/// Whether the first word of a heading is in a list.
pub(super) fn begins_with(heading: &str, list: &str) -> bool {
    words(heading).first().is_some_and(|word| is_among(word, list))
}

impl Role {
    /// The words for a length, or else for a weight.
    pub(super) fn known_words(self) -> &'static str {
        if self == Self::Length { LENGTH } else { WEIGHT }
    }

    /// The option that names such a column. It is also the heading that beats the others.
    pub(super) fn option(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub(super) fn fits(self, heading: &str) -> bool {
        let words = words(heading);
        let joined = words.concat();
        let is_vertex = |word: &str| {
            is_among(word.strip_suffix("id").unwrap_or(word), VERTEX)
                || word == "id"
                || word == "osmid"
        };
        // As `FromNodeId` or `node_1`.
        let is_end = |list: &str, marks: [char; 2]| {
            let rests = list
                .split(' ')
                .filter_map(|end| joined.strip_prefix(end).or(joined.strip_suffix(end)));
            let stem =
                heading.to_lowercase().strip_suffix(marks).map(|stem| self::words(stem).concat());
            let has_digit = heading.contains(char::is_numeric);
            rests.into_iter().any(|rest| !has_digit && (rest.is_empty() || is_vertex(rest)))
                || stem.is_some_and(|stem| is_vertex(&stem))
        };
        let is_amount = |list: &str| {
            words.iter().any(|word| is_among(word, list))
                && words.iter().all(|word| is_among(word, list) || is_among(word, QUALIFIERS))
        };
        let last = words.last().map_or("", String::as_str);
        match self {
            Self::From => is_end(FROM, ['1', 'a']),
            Self::To => is_end(TO, ['2', 'b']),
            Self::Length | Self::Weight => is_amount(self.known_words()),
            Self::Vertex => is_vertex(&joined) || words.first().is_some_and(|word| is_vertex(word)),
            Self::Latitude => is_among(&joined, "latitude lat latitudedeg latdeg"),
            Self::Longitude => is_among(&joined, "longitude lon long lng longitudedeg londeg"),
            Self::X => is_among(&heading.to_lowercase(), "x xcoord easting"),
            Self::Y => is_among(&heading.to_lowercase(), "y ycoord northing"),
            Self::Other => is_among(&joined, OTHER) || is_among(last, "id name"),
        }
    }
}

/// What stands before the numbers in headings such as `V1, V2` or `0, 1, 2`, which say nothing.
pub(super) fn numbered_stem<'a>(
    headings: impl Iterator<Item = &'a str> + Clone,
) -> Option<&'a str> {
    let stem = headings.clone().next()?.trim_end_matches(char::is_numeric);
    let counts = |first| {
        headings
            .clone()
            .zip(first..)
            .all(|(heading, number): (_, usize)| heading == format!("{stem}{number}"))
    };
    let is_default =
        is_among(stem.trim_end_matches([' ', '_']), " V X Var Column column col field");
    (is_default && (counts(0) || counts(1))).then_some(stem)
}

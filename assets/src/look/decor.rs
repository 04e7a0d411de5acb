//! What an arena's look stands on the ground and paints on it. Nothing collides with any of it.

use crumple_sim::definition::Checker;
use serde::{Deserialize, Serialize};

use super::limits::{Checked, Limits};
use super::{Colour, Path};

const MAX_ROWS: usize = 96;
const MAX_PIECES: usize = 2000;
/// A stand, with its crowd, is as much to draw as twenty trees.
const MAX_STANDS: usize = 32;
const MAX_TEXT_CHARS: usize = 24;
const MAX_LINES: usize = 64;
const MAX_TOTAL_LINE_M: f32 = 12_000.0;
/// Paint is drawn in squares of about a metre.
const MAX_PAINT_M2: f32 = 20_000.0;

/// Pieces of one kind: along a path, round an arc, or one alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decor {
    /// What they are.
    pub kind: DecorKind,
    /// How many there are.
    #[serde(default = "one")]
    pub count: u16,
    /// The path that they stand along, facing its left. With none they stand on the arc, facing its centre.
    pub along: Option<Path>,
    /// The arc's centre, as (x, z).
    #[serde(default)]
    pub at: [f32; 2],
    /// The arc's radius. At 0, one piece stands at its centre with a heading of 0.
    #[serde(default)]
    pub radius: f32,
    /// The headings, from its centre, of the arc's ends.
    #[serde(default = "full_circle")]
    pub arc: [f32; 2],
    /// How far behind the path or the arc they are scattered. At 0 they are evenly spaced on it.
    #[serde(default)]
    pub spread: f32,
    /// How far each is then turned to the left.
    #[serde(default)]
    pub heading: f32,
    /// What their size is multiplied by.
    #[serde(default = "one")]
    pub scale: f32,
    /// How wide a gantry, a billboard or lettering is.
    pub width: Option<f32>,
    /// What a gantry, a billboard, a hangar or lettering says.
    #[serde(default)]
    pub text: String,
    /// Their paint. With none they take the arena's colours in turn.
    pub colour: Option<Colour>,
}

fn one<T: From<u8>>() -> T {
    1.into()
}

fn full_circle() -> [f32; 2] {
    [0.0, 360.0]
}

/// A kind of scenery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DecorKind {
    /// A broad-leaved tree.
    Tree,
    /// A conifer.
    Pine,
    /// A tall, narrow tree.
    Poplar,
    /// A shrub. A close row of them is a hedge.
    Bush,
    /// A peak with snow on it, 400 m high.
    Mountain,
    /// A grandstand with a crowd, 15 m wide and 8 m deep.
    Stand,
    /// A mast of lamps.
    Floodlight,
    /// A pennant on a pole.
    Flag,
    /// A string of small flags, which reaches to the next.
    Bunting,
    /// A striped marquee.
    Tent,
    /// One bay of a catch fence, which reaches to the next.
    Fence,
    /// A sign on a truss, to drive under.
    Gantry,
    /// A sign on legs.
    Billboard,
    /// Words painted on level ground.
    Lettering,
    /// A hot-air balloon, aloft.
    Balloon,
    /// A big wheel, turning.
    FerrisWheel,
    /// A wooden barn, 12 m wide and 18 m deep.
    Barn,
    /// A farmhouse, 9 m wide and 12 m deep.
    House,
    /// A grain silo, 5 m across.
    Silo,
    /// A wind pump on a lattice tower.
    Windpump,
    /// A wind turbine, 60 m high.
    Turbine,
    /// An arched hangar, 28 m wide and 34 m deep.
    Hangar,
    /// A control tower.
    Tower,
    /// A shipping container, or a stack of them.
    Container,
}

/// A marking on the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Line {
    /// Where it goes.
    pub along: Path,
    /// How wide it is.
    pub width: f32,
    /// What it is made of.
    #[serde(default)]
    pub style: LineStyle,
    /// Its paint, which is otherwise white.
    pub colour: Option<Colour>,
}

/// A kind of marking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LineStyle {
    /// Unbroken paint.
    #[default]
    Solid,
    /// Paint with gaps.
    Dashed,
    /// Blocks of paint and of white in turn.
    Kerb,
    /// Squares of paint and of white.
    Chequer,
    /// The tracks of many earlier cars.
    Worn,
}

impl Decor {
    pub(super) fn validate_all(rows: &[Self], check: &Checker) -> Checked {
        check.each("decor", rows, 0..=MAX_ROWS, |check, row| {
            row.validate(check)
        })?;
        let pieces = |stands: bool| -> usize {
            rows.iter()
                .filter(|row| (row.kind == DecorKind::Stand) == stands)
                .map(|row| usize::from(row.count))
                .sum()
        };
        check.require(
            "decor",
            pieces(true) <= MAX_STANDS && pieces(false) <= MAX_PIECES,
            format_args!("may have at most {MAX_STANDS} stands and {MAX_PIECES} other pieces"),
        )
    }

    fn validate(&self, check: &Checker) -> Checked {
        check.within("count", self.count, 1..=500)?;
        if let Some(path) = &self.along {
            path.validate(check)?;
        }
        for axis in 0..2 {
            check.within("at", self.at[axis], -3000.0..=3000.0)?;
            check.within("arc", self.arc[axis], -360.0..=360.0)?;
        }
        check.within("radius", self.radius, 0.0..=3000.0)?;
        check.within("spread", self.spread, 0.0..=1000.0)?;
        check.within("heading", self.heading, -360.0..=360.0)?;
        check.within("scale", self.scale, 0.2..=4.0)?;
        if let Some(width) = self.width {
            check.within("width", width, 2.0..=60.0)?;
        }
        let is_drawn = |letter: char| letter.is_ascii_alphanumeric() || letter == ' ';
        check.require(
            "text",
            self.text.len() <= MAX_TEXT_CHARS && self.text.chars().all(is_drawn),
            format_args!("may have up to {MAX_TEXT_CHARS} spaces, digits and letters from A to Z"),
        )
    }
}

impl Line {
    pub(super) fn validate_all(lines: &[Self], check: &Checker) -> Checked {
        check.each("lines", lines, 0..=MAX_LINES, |check, line| {
            line.along.validate(check)?;
            check.within("width", line.width, 0.05..=40.0)
        })?;
        let total_m: f32 = lines.iter().map(|line| line.along.length_m()).sum();
        let problem = format_args!("may be {MAX_TOTAL_LINE_M} m long in all");
        check.require("lines", total_m <= MAX_TOTAL_LINE_M, problem)?;
        let painted = lines.iter().filter(|line| line.style != LineStyle::Worn);
        let paint_m2: f32 = painted.map(|line| line.width * line.along.length_m()).sum();
        let problem = format_args!("may paint {MAX_PAINT_M2} square metres in all");
        check.require("lines", paint_m2 <= MAX_PAINT_M2, problem)
    }
}

#[cfg(test)]
mod tests {
    use crate::look::ArenaLook;

    fn fault(look: &str) -> Option<String> {
        let decoded = ArenaLook::decode(look.as_bytes());
        decoded.err().map(|error| error.to_string())
    }

    #[test]
    fn scenery_is_limited_in_total_and_not_only_row_by_row() {
        let trees = "[[decor]]\nkind = 'tree'\ncount = 500\nradius = 60\n";
        assert_eq!(fault(&trees.repeat(4)), None);
        assert!(
            fault(&trees.repeat(5))
                .unwrap()
                .contains("2000 other pieces")
        );
        let line = "[[lines]]\nwidth = 1\nalong.through = [[-1900, 0], [1900, 0]]\n";
        assert_eq!(fault(&line.repeat(3)), None);
        assert!(fault(&line.repeat(4)).unwrap().contains("12000 m"));
    }

    #[test]
    fn a_sign_takes_only_letters_that_can_be_drawn() {
        let sign = |text: &str| fault(&format!("[[decor]]\nkind = 'gantry'\ntext = '{text}'"));
        assert_eq!(sign("Lap 2"), None);
        assert!(sign("Départ").unwrap().contains("decor[0].text"));
    }
}

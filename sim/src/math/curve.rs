//! Curves that a person can tune.

use serde::{Deserialize, Serialize};

use super::{Fx, lerp, ramp};

/// Straight lines through `[input, output]` points in rising order of input, level beyond both ends.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Curve(pub Vec<[Fx; 2]>);

impl Curve {
    pub(crate) fn at(&self, input: Fx) -> Fx {
        match self.0.windows(2).find(|pair| input < pair[1][0]) {
            Some([low, high]) => lerp(low[1], high[1], ramp(input, low[0], high[0])),
            _ => self.0.last().map_or(Fx::ZERO, |last| last[1]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::fx;

    #[test]
    fn a_curve_joins_its_points_and_is_level_beyond_them() {
        let curve = Curve(vec![
            [fx!(10), fx!(4)],
            [fx!(20), fx!(8)],
            [fx!(40), fx!(0)],
        ]);
        assert_eq!(
            [0, 15, 30, 99].map(|input| curve.at(Fx::from_num(input))),
            [4, 6, 4, 0]
        );
    }
}

//! What each finish of a recipe is to the shader.

use bevy::prelude::*;
use crumple_assets::look::{Colour, Finish};

use crate::mesh::Coat;
use crate::palette::linear;

/// The patterns of `model.wgsl`, in its order.
#[derive(Clone, Copy)]
pub(crate) enum Pattern {
    Paint,
    Accent,
    Livery,
    Enamel,
    Number,
    Matt,
    Fabric,
    Chrome,
    Steel,
    Grille,
    Lamp,
    BrakeLight,
    ReverseLight,
    Tyre,
    Dial,
}

impl Pattern {
    pub(crate) fn coat(self, [red, green, blue]: [u8; 3]) -> Coat {
        Coat {
            pattern: self as u8,
            colour: Color::srgb_u8(red, green, blue).to_linear(),
        }
    }
}

/// The same coat, where no dirt reaches it.
pub(crate) fn sheltered(coat: Coat) -> Coat {
    Coat {
        pattern: coat.pattern | 32,
        ..coat
    }
}

/// The black of a gap between panels, or of the inside of a wheel arch.
pub(crate) fn shadow_line() -> Coat {
    Pattern::Matt.coat([16, 16, 18])
}

/// A finish, in its usual colour unless the recipe gives another.
pub(crate) fn coat(finish: Finish, colour: Option<Colour>) -> Coat {
    let usual = match finish {
        Finish::Accent => Pattern::Accent.coat([255; 3]),
        Finish::Livery => Pattern::Livery.coat([255; 3]),
        Finish::Enamel => Pattern::Enamel.coat([238, 234, 222]),
        Finish::Number => Pattern::Number.coat([245, 243, 235]),
        Finish::Plastic => Pattern::Matt.coat([40, 41, 45]),
        Finish::Fabric => Pattern::Fabric.coat([150, 112, 80]),
        Finish::Chrome => Pattern::Chrome.coat([225, 228, 232]),
        Finish::Steel => Pattern::Steel.coat([84, 86, 92]),
        Finish::Grille => Pattern::Grille.coat([150, 153, 160]),
        Finish::Headlight => Pattern::Lamp.coat([255, 248, 225]),
        Finish::Indicator => Pattern::Lamp.coat([255, 140, 10]),
        Finish::BrakeLight => Pattern::BrakeLight.coat([235, 16, 12]),
        Finish::ReverseLight => Pattern::ReverseLight.coat([240, 240, 240]),
        _ => Pattern::Paint.coat([255; 3]),
    };
    Coat {
        colour: colour.map_or(usual.colour, linear),
        ..usual
    }
}

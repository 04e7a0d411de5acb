//! What a model's materials are made of.

use serde::{Deserialize, Serialize};

use super::gltf::Material;
use super::names::Naming;

/// A blended material with less alpha than this is glass.
const CLEAR_ALPHA: f32 = 0.95;

/// What a surface of a model is made of. Each one's number is stored in looks, so new ones go last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Coating {
    /// Lit by the brake.
    BrakeLight,
    /// Lit in reverse gear.
    ReverseLight,
    /// An amber lamp.
    Indicator,
    /// Lit while the engine turns.
    Headlight,
    /// On a wheel it has a tread, and moulds to the ground.
    Tyre,
    /// Level slats.
    Grille,
    /// A mirror finish.
    Chrome,
    /// The seat's second colour.
    Accent,
    /// The seat's colour.
    Paint,
    /// Paint of its own colour.
    Enamel,
    /// Dull.
    Plastic,
    /// Upholstery.
    Fabric,
    /// Bare metal.
    Steel,
    /// In a pane it cracks and breaks. Elsewhere it is dark and glossy.
    Glass,
}

impl Coating {
    pub(super) const ALL: [Self; 14] = [
        Self::BrakeLight,
        Self::ReverseLight,
        Self::Indicator,
        Self::Headlight,
        Self::Tyre,
        Self::Grille,
        Self::Chrome,
        Self::Accent,
        Self::Paint,
        Self::Enamel,
        Self::Plastic,
        Self::Fabric,
        Self::Steel,
        Self::Glass,
    ];

    /// Whether it gives light.
    pub fn is_lamp(self) -> bool {
        self <= Self::Headlight
    }

    /// The others have a pattern of their own where a texture's coordinates would go.
    pub(super) fn takes_a_picture(self) -> bool {
        (Self::Accent..=Self::Steel).contains(&self)
    }
}

/// The rules by which materials get their coatings.
pub(super) struct Coatings {
    pub naming: Naming<Coating>,
    /// A material whose name contains one of these, in lower case, is frame.
    pub frame_words: Vec<String>,
}

impl Coatings {
    /// A material's coating on most objects, and on one that is named as glass.
    pub(super) fn of(&self, material: &Material) -> [Coating; 2] {
        if let Some(named) = self.naming.named(&material.name) {
            return [named; 2];
        }
        let name = material.name.to_lowercase();
        let mut whole = self.frame_words.iter().map(String::as_str).chain(["cork"]);
        let may_break = !whole.any(|word| name.contains(word));
        let mut suggested = self.naming.kinds(&material.name).into_iter();
        match suggested.find(|&coating| may_break || coating != Coating::Glass) {
            // A painted texture is its own colour, which the seat's would only muddy.
            Some(Coating::Paint | Coating::Accent) if material.is_textured => [Coating::Enamel; 2],
            Some(coating) => [coating; 2],
            None if !may_break => [by_appearance(material); 2],
            None if material.alpha < CLEAR_ALPHA => [Coating::Glass; 2],
            None => [by_appearance(material), Coating::Glass],
        }
    }
}

fn by_appearance(material: &Material) -> Coating {
    // glTF's defaults are fully metal and fully rough, which nobody means.
    let is_metal = material.metallic >= 0.5 && material.roughness < 0.9 && !material.is_textured;
    match material.roughness {
        _ if material.glow.is_some() => Coating::Headlight,
        ..0.3 if is_metal => Coating::Chrome,
        _ if is_metal => Coating::Steel,
        0.5.. if material.colour.max_element() < 0.06 => Coating::Plastic,
        _ => Coating::Enamel,
    }
}

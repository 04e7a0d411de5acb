//! The sorts of thing that a pack can add.

use crate::{stock_arenas, stock_props, stock_vehicles, surfaces};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Vehicle,
    Arena,
    Prop,
    Surface,
    EngineSound,
    TyreSound,
    Dirt,
    Cracks,
}

impl Sort {
    pub(crate) const ALL: [Self; 8] = [
        Self::Vehicle,
        Self::Arena,
        Self::Prop,
        Self::Surface,
        Self::EngineSound,
        Self::TyreSound,
        Self::Dirt,
        Self::Cracks,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Vehicle => "vehicle",
            Self::Arena => "arena",
            Self::Prop => "prop",
            Self::Surface => "surface",
            Self::EngineSound => "engine_sound",
            Self::TyreSound => "tyre_sound",
            Self::Dirt => "dirt",
            Self::Cracks => "cracks",
        }
    }

    /// Its folder in a pack, or its key in `pack.toml`.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Vehicle => "vehicles",
            Self::Arena => "arenas",
            _ => self.name(),
        }
    }

    pub(crate) fn stock(self) -> Vec<&'static str> {
        match self {
            Self::Vehicle => stock_vehicles().collect(),
            Self::Arena => stock_arenas().collect(),
            Self::Prop => stock_props().collect(),
            Self::Surface => surfaces::stock_names().collect(),
            Self::EngineSound | Self::TyreSound | Self::Dirt | Self::Cracks => Vec::new(),
        }
    }
}

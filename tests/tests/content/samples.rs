//! A good file of each kind, and what becomes of a changed one.

use std::fs;
use std::path::Path;

use crumple_assets::{Catalogue, Error, template};
use tempfile::TempDir;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Vehicle,
    Arena,
    Scenario,
    Pack,
}

pub(crate) const SAMPLES: [(Kind, &str); 5] = [
    (
        Kind::Vehicle,
        include_str!("../../../assets/stock/vehicles/sedan.toml"),
    ),
    (
        Kind::Vehicle,
        include_str!("../../../assets/packs/winter/vehicles/ice-racer.toml"),
    ),
    (Kind::Arena, include_str!("../../samples/arena.toml")),
    (Kind::Scenario, include_str!("../../samples/scenario.toml")),
    (
        Kind::Pack,
        include_str!("../../../assets/packs/winter/pack.toml"),
    ),
];

/// Uses every sort of preset in the example pack.
const OF_THE_PACK: &str = "
    ground.surface = 'ice'
    prop = [{ kind = 'hut', at = [0, 9] }, { kind = 'ice-block', at = [9, 0] }, { kind = 'snow-wall', at = [9, 9] }]
    car = [{ vehicle = 'ice-racer' }]";

pub(crate) fn write(folder: &Path, file: &str, bytes: impl AsRef<[u8]>) {
    let path = folder.join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// A folder of packs that holds the example, as `winter`.
pub(crate) struct Home {
    pub(crate) folder: TempDir,
    pub(crate) catalogue: Catalogue,
}

impl Home {
    pub(crate) fn new() -> Self {
        let folder = TempDir::new().unwrap();
        for (file, bytes) in template::pack("Winter").unwrap() {
            write(&folder.path().join("winter"), file, bytes);
        }
        let mut catalogue = Catalogue::default();
        assert!(catalogue.add_packs_in(folder.path()).is_empty());
        Self { folder, catalogue }
    }

    /// Something that differs if the compiled content does at all.
    pub(crate) fn compile(&self, kind: Kind, text: &str) -> Result<String, Error> {
        let scenario = |catalogue: &Catalogue, text| {
            let scenario = catalogue.parse_scenario("file", text)?;
            let (content, start) = (scenario.content(), scenario.start().checksum());
            let script = (scenario.ticks(), scenario.controls(u32::MAX));
            Ok(format!("{content:?} {start} {script:?}"))
        };
        match kind {
            Kind::Vehicle => Ok(self
                .catalogue
                .parse_vehicle("file", text)?
                .hash()
                .to_string()),
            Kind::Arena => Ok(self.catalogue.parse_arena("file", text)?.hash().to_string()),
            Kind::Scenario => scenario(&self.catalogue, text),
            Kind::Pack => {
                let (folder, mut catalogue) =
                    (self.folder.path().join("winter"), Catalogue::default());
                write(&folder, "pack.toml", text);
                catalogue.add_pack(&folder)?;
                scenario(&catalogue, OF_THE_PACK)
            }
        }
    }
}

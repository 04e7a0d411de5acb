//! The stock content and the installed packs, shared by the whole program.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use crumple_assets::Catalogue;

use crate::data_dir::DataDir;

/// In the data folder, and beside the program, as in a release archive.
pub(crate) const FOLDER: &str = "packs";

static INSTALLED: LazyLock<RwLock<Arc<Installed>>> = LazyLock::new(RwLock::default);

#[derive(Default)]
pub(crate) struct Installed {
    pub catalogue: Catalogue,
    /// The player's own first.
    pub folders: Vec<PathBuf>,
    /// Why each pack that was left out was.
    pub faults: Vec<String>,
    #[cfg(feature = "window")]
    arenas: std::sync::OnceLock<Vec<(String, crumple_sim::Arena)>>,
}

#[cfg(feature = "window")]
impl Installed {
    /// Every arena that has a name and compiles.
    pub(crate) fn arenas(&self) -> &[(String, crumple_sim::Arena)] {
        let load = |name: String| {
            let arena = self.catalogue.load_arena(&name);
            let arena = arena.inspect_err(|fault| tracing::warn!("{fault}")).ok()?;
            Some((name, arena))
        };
        let load_all = || Vec::from_iter(self.catalogue.arenas().into_iter().filter_map(load));
        self.arenas.get_or_init(load_all)
    }
}

/// Until this is called there is only the stock.
pub(crate) fn find_packs(data_dir: &DataDir) {
    let program = std::env::current_exe().ok();
    let homes = [
        data_dir.root(),
        (program.as_deref().and_then(Path::parent)).map(Path::to_owned),
    ];
    scan(homes.iter().flatten().map(|it| it.join(FOLDER)).collect());
    for fault in &installed().faults {
        tracing::warn!("a pack is left out: {fault}");
    }
}

/// Reads every pack afresh.
pub(crate) fn reload() {
    scan(installed().folders.clone());
}

fn scan(folders: Vec<PathBuf>) {
    let mut catalogue = Catalogue::default();
    let faults = folders.iter().flat_map(|it| catalogue.add_packs_in(it));
    let faults = Vec::from_iter(faults.map(|fault| fault.to_string()));
    *INSTALLED.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(Installed {
        catalogue,
        folders,
        faults,
        #[cfg(feature = "window")]
        arenas: Default::default(),
    });
}

pub(crate) fn installed() -> Arc<Installed> {
    Arc::clone(&INSTALLED.read().unwrap_or_else(PoisonError::into_inner))
}

pub(crate) fn get() -> Catalogue {
    installed().catalogue.clone()
}

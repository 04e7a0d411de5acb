//! Everything that can be asked for by name: the stock, and what packs add.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crumple_sim::definition::Checker;
use crumple_sim::{Arena, DataError, Vehicle};
use toml::{Table, Value};

use crate::file::{Reads, Source, name_in, not_among, underlay};
use crate::pack::{Pack, Sort, entries_of};
use crate::stock::Shelf;
use crate::{Error, Scenario, Verdict, arena, check, vehicle};

/// The most packs in a catalogue.
pub const MAX_PACKS: usize = 64;

/// The stock content and some packs. The default has no packs, and cloning one is cheap.
///
/// A name is looked for, in any letter case, in the pack of the file that uses it, then in the stock, then
/// in each pack in the order of adding. `pack:name` says which pack. A vehicle or an arena that has no such
/// name is taken for the path of a file.
#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    packs: Vec<Arc<Pack>>,
    /// The pack of the file that is being compiled, whether or not it was added.
    own: Option<Arc<Pack>>,
    reads: Reads,
}

impl Catalogue {
    /// Adds the pack in a folder, unless there is one of that name already. Its vehicles and arenas are
    /// not compiled until they are asked for.
    ///
    /// # Errors
    /// If its `pack.toml` cannot be read or has a fault, a folder beside it gives the same name, or there
    /// are [`MAX_PACKS`] already.
    pub fn add_pack(&mut self, folder: &Path) -> Result<(), Error> {
        let pack = Pack::read(folder, &self.reads)?;
        if let Some(known) = self.packs().find(|known| known.id() == pack.id()) {
            let first = known.folder();
            if first != folder && first.parent() == folder.parent() {
                let (folder, first, id) = (folder.display(), first.display(), pack.id());
                return Err(Error::plain(format!(
                    "cannot add {folder}: it and {first} both go by {id:?}; rename one"
                )));
            }
            return Ok(());
        }
        if self.packs.len() == MAX_PACKS {
            let folder = folder.display();
            return Err(Error::plain(format!(
                "cannot add {folder}: there may be {MAX_PACKS} packs at most"
            )));
        }
        self.packs.push(Arc::new(pack));
        Ok(())
    }

    /// Adds every folder inside this one as a pack, in the order of their names, and gives the reason for
    /// each that it leaves out. A folder that does not exist has no packs.
    #[must_use = "a player should hear of a pack that was left out"]
    pub fn add_packs_in(&mut self, folder: &Path) -> Vec<Error> {
        match entries_of(folder) {
            Ok(entries) => (entries.iter().filter(|entry| entry.is_dir()))
                .filter_map(|entry| self.add_pack(entry).err())
                .collect(),
            Err(error) => vec![error],
        }
    }

    /// In the order of adding.
    pub fn packs(&self) -> impl Iterator<Item = &Pack> {
        self.packs.iter().map(Arc::as_ref)
    }

    /// The shortest name of every vehicle, the stock first.
    pub fn vehicles(&self) -> Vec<String> {
        self.names(Sort::Vehicle)
    }

    /// The shortest name of every arena, the stock first.
    pub fn arenas(&self) -> Vec<String> {
        self.names(Sort::Arena)
    }

    /// Compiles a vehicle, by its name or its path.
    ///
    /// # Errors
    /// If there is no such vehicle or file, or the file has a fault.
    pub fn load_vehicle(&self, name_or_path: &str) -> Result<Vehicle, Error> {
        vehicle::compile(&self.open(&Shelf::VEHICLES, name_or_path, None)?)
    }

    /// Compiles an arena, by its name or its path.
    ///
    /// # Errors
    /// If there is no such arena or file, or the file has a fault.
    pub fn load_arena(&self, name_or_path: &str) -> Result<Arena, Error> {
        arena::compile(&self.open(&Shelf::ARENAS, name_or_path, None)?)
    }

    /// Compiles a scenario file. Paths in it start from its folder.
    ///
    /// # Errors
    /// If the file cannot be read, or has a fault.
    pub fn load_scenario(&self, path: &Path) -> Result<Scenario, Error> {
        Scenario::compile(&self.read(path)?)
    }

    /// Compiles a vehicle from the text of a file. `name` stands for the file in errors.
    ///
    /// # Errors
    /// If the text has a fault.
    pub fn parse_vehicle(&self, name: &str, text: &str) -> Result<Vehicle, Error> {
        vehicle::compile(&Source::new(name, text, self.clone()))
    }

    /// Compiles an arena from the text of a file. `name` stands for the file in errors.
    ///
    /// # Errors
    /// If the text has a fault.
    pub fn parse_arena(&self, name: &str, text: &str) -> Result<Arena, Error> {
        arena::compile(&Source::new(name, text, self.clone()))
    }

    /// Compiles a scenario from the text of a file. `name` stands for the file in errors.
    ///
    /// # Errors
    /// If the text has a fault.
    pub fn parse_scenario(&self, name: &str, text: &str) -> Result<Scenario, Error> {
        Scenario::compile(&Source::new(name, text, self.clone()))
    }

    /// Compiles a file of any kind, which it tells from the tables in it; or a pack, given its folder or
    /// its `pack.toml`, with every vehicle and arena in it.
    ///
    /// # Errors
    /// If a file cannot be read, or has a fault.
    pub fn check(&self, path: &Path) -> Result<Verdict, Error> {
        match Pack::folder_named_by(path) {
            Some(folder) => check::pack(self, &Pack::read(folder, &self.reads)?),
            None => check::file(&self.read(path)?),
        }
    }

    /// Whether any file that this catalogue or a clone of it has read, or tried to, has changed since.
    /// Models count too. To reload, start again from a new catalogue.
    pub fn is_stale(&self) -> bool {
        self.reads.any_has_changed()
    }

    pub(crate) fn reads(&self) -> &Reads {
        &self.reads
    }

    pub(crate) fn own_pack(&self) -> Option<&Pack> {
        self.own.as_deref()
    }

    /// The names that a file in this pack sees.
    pub(crate) fn seen_from(&self, pack: Option<Pack>) -> Self {
        Self {
            own: pack.map(Arc::new),
            ..self.clone()
        }
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Source, Error> {
        let pack = Pack::folder_around(path).map(|folder| Pack::read(&folder, &self.reads));
        Source::read(path, self.seen_from(pack.transpose()?))
    }

    /// A file by its name, or else by its path from `folder`.
    pub(crate) fn open(
        &self,
        shelf: &Shelf,
        name_or_path: &str,
        folder: Option<&Path>,
    ) -> Result<Source, Error> {
        if let Some((pack, Value::String(file))) = self.find(shelf.sort, name_or_path) {
            return self.read(&pack.path_of(shelf.sort, file));
        }
        shelf.stock(name_or_path).or_else(|_| {
            let path = folder.map_or_else(|| PathBuf::from(name_or_path), |it| it.join(name_or_path));
            // A downloaded file must not make the game call on a network share, or wait on a pipe.
            let is_share = name_or_path.chars().take_while(|it| matches!(it, '/' | '\\')).count() > 1;
            if folder.is_some() && (is_share || (path.exists() && !path.is_file())) {
                return Err(Error::unreadable(&path, "it is not a plain file on this computer"));
            }
            if path.is_file() || name_or_path.contains(['/', '\\', '.']) {
                return self.read(&path);
            }
            let (sort, names) = (shelf.sort.name(), self.names(shelf.sort).join(", "));
            Err(Error::plain(format!(
                "there is no {sort} called {name_or_path:?}; give the path of a file, or one of: {names}"
            )))
        })
    }

    /// What a name means, unless it is the stock's or nobody's.
    pub(crate) fn find(&self, sort: Sort, name: &str) -> Option<(&Pack, &Value)> {
        let name = name.trim().to_lowercase();
        let (wanted, name) = match name.split_once(':') {
            Some((pack, name)) => (Some(pack), name),
            None => (None, &*name),
        };
        let is_stock = wanted.is_none() && sort.stock().contains(&name);
        let others = self.packs().filter(|_| !is_stock);
        (self.own_pack().into_iter().chain(others))
            .filter(|pack| wanted.is_none_or(|wanted| pack.id() == wanted))
            .find_map(|pack| Some((pack, pack.entries(sort).get(name)?)))
    }

    pub(crate) fn names(&self, sort: Sort) -> Vec<String> {
        let mut names: Vec<String> = sort.stock().into_iter().map(str::to_owned).collect();
        let is_own = |pack: &Pack| self.own_pack().is_some_and(|own| own.id() == pack.id());
        let others = self.packs().filter(|pack| !is_own(pack));
        for pack in self.own_pack().into_iter().chain(others) {
            for name in pack.entries(sort).keys() {
                names.push(match names.contains(name) {
                    true => format!("{}:{name}", pack.id()),
                    false => name.clone(),
                });
            }
        }
        names
    }

    /// Fills in the table at a dotted path, if there is one, from the pack entry that its `preset` names.
    pub(crate) fn apply_preset(
        &self,
        root: &mut Table,
        path: &str,
        sort: Sort,
        check: &Checker,
    ) -> Result<(), DataError> {
        let mut steps = path.split('.');
        let table = steps.try_fold(root, |table, key| table.get_mut(key)?.as_table_mut());
        let Some((name, table)) = table.and_then(|table| Some((table.remove("preset")?, table)))
        else {
            return Ok(());
        };
        let check = check.table(path);
        let name = name_in(&check, "preset", &name)?;
        let Some((_, Value::Table(preset))) = self.find(sort, name) else {
            return Err(not_among(&check, "preset", name, &self.names(sort)));
        };
        underlay(table, preset);
        Ok(())
    }

    /// Applies the presets of the dirt and cracks in a vehicle's or an arena's look.
    pub(crate) fn apply_marks(&self, file: &mut Table) -> Result<(), DataError> {
        self.apply_preset(file, "look.dirt", Sort::Dirt, &Checker::default())?;
        self.apply_preset(file, "look.cracks", Sort::Cracks, &Checker::default())
    }
}

//! Recording on a thread of its own, so that neither compression nor a slow disk holds up a tick.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use crumple_net::TICKS_PER_SECOND;
use crumple_net::replay::{EXTENSION, Entry, Label, Recorder};

use super::naming::{create_numbered, timestamp};
use crate::data_dir::DataDir;
use crate::failure::Failure;

/// The match waits only for a disk that is this far behind.
const MAX_QUEUED: usize = 10 * TICKS_PER_SECOND as usize;

enum Order {
    Record(Entry),
    Name(String),
    /// Close the file, and then hang up on the receiver.
    Finish(Sender<()>),
}

/// Where the files go.
enum Place {
    /// The first is the one that `--record` names. Any more get numbers.
    Named(PathBuf, Option<File>),
    DataDir(DataDir),
}

/// The file that was begun last, as both threads know it.
type Newest = Arc<Mutex<Option<PathBuf>>>;

/// Records every match that it is given. Trouble with the disk is a warning, and never stops a match.
pub(crate) struct Tape {
    orders: Option<SyncSender<Order>>,
    warnings: Receiver<String>,
    newest: Newest,
    thread: Option<JoinHandle<()>>,
}

impl Tape {
    /// Fails now if the file cannot be created.
    pub(crate) fn named(path: &Path) -> Result<Self, Failure> {
        let file = File::create(path).map_err(|cause| Failure::unwritable(path, &cause))?;
        Self::start(Place::Named(path.to_owned(), Some(file)))
    }

    pub(crate) fn in_data_dir(data_dir: &DataDir) -> Result<Self, Failure> {
        Self::start(Place::DataDir(data_dir.clone()))
    }

    fn start(place: Place) -> Result<Self, Failure> {
        let (orders, queue) = mpsc::sync_channel(MAX_QUEUED);
        let (warn, warnings) = mpsc::channel();
        let thread = thread::Builder::new().name("replay".into());
        let newest = Newest::default();
        let shared = Arc::clone(&newest);
        let thread = thread.spawn(move || write(place, &queue, &warn, &shared));
        let cannot_start = |cause| Failure::Run(format!("cannot start recording: {cause}"));
        Ok(Self {
            orders: Some(orders),
            warnings,
            newest,
            thread: Some(thread.map_err(cannot_start)?),
        })
    }

    /// Says whose replays these are.
    pub(crate) fn set_name(&self, name: &str) {
        self.send(Order::Name(name.to_owned()));
    }

    pub(crate) fn record(&self, entry: Entry) {
        self.send(Order::Record(entry));
    }

    /// Returns once the file is closed. The next match begins another.
    pub(crate) fn finish(&self) {
        let (done, wait) = mpsc::channel();
        self.send(Order::Finish(done));
        _ = wait.recv();
    }

    /// The file that was begun last, unless it could not be created.
    pub(crate) fn newest(&self) -> Option<PathBuf> {
        self.newest.lock().ok()?.clone()
    }

    /// Something that has gone wrong since the last call. It is in the log already.
    pub(crate) fn take_warning(&self) -> Option<String> {
        self.warnings.try_recv().ok()
    }

    /// The thread ends early only by a panic, which has said so.
    fn send(&self, order: Order) {
        if let Some(orders) = &self.orders {
            _ = orders.send(order);
        }
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        self.finish();
        self.orders = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn write(mut place: Place, queue: &Receiver<Order>, warn: &Sender<String>, newest: &Newest) {
    let recorded_by = std::cell::RefCell::new(String::new());
    let mut recorder = Recorder::new(|| {
        let unix_time_s = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_secs() as u32;
        let label = Label::new(unix_time_s, recorded_by.borrow().clone());
        let created = place.create(unix_time_s);
        let path = created.as_ref().ok().map(|(_, path)| path.clone());
        *newest.lock().unwrap_or_else(PoisonError::into_inner) = path;
        Ok((created?.0, label))
    });
    for order in queue {
        let outcome = match order {
            Order::Record(entry) => recorder.record(entry),
            Order::Name(name) => {
                recorded_by.replace(name);
                continue;
            }
            Order::Finish(_done) => recorder.finish(),
        };
        if let Err(cause) = outcome {
            let warning = format!("cannot write the replay, so the match goes on without: {cause}");
            tracing::warn!("{warning}");
            _ = warn.send(warning);
        }
    }
}

impl Place {
    fn create(&mut self, unix_time_s: u32) -> io::Result<(File, PathBuf)> {
        let wanted = match self {
            Self::Named(path, first) => match first.take() {
                Some(file) => return Ok((file, path.clone())),
                None => path.clone(),
            },
            Self::DataDir(data_dir) => {
                let folder = data_dir.folder(super::FOLDER);
                let folder = folder.map_err(|failure| io::Error::other(failure.to_string()))?;
                folder
                    .join(timestamp(unix_time_s))
                    .with_extension(EXTENSION)
            }
        };
        let (file, path) = create_numbered(&wanted)?;
        tracing::info!("recording to {}", path.display());
        Ok((file, path))
    }
}

//! A thread that runs asynchronous I/O for code that is not asynchronous itself.

use std::io;
use std::thread::{self, JoinHandle};

use tokio::runtime;
use tokio::sync::oneshot;

/// A future on a thread and a runtime of its own. Dropping this ends it and every task it spawned.
#[derive(Debug)]
pub(crate) struct Background(Option<(oneshot::Sender<()>, JoinHandle<()>)>);

impl Background {
    /// `prepare` runs at once, on the caller's thread but inside the new runtime.
    pub(crate) fn spawn<F>(name: &str, prepare: impl FnOnce() -> io::Result<F>) -> io::Result<Self>
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let runtime = runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let work = {
            let _inside = runtime.enter();
            prepare()?
        };
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name(name.into()).spawn(move || {
            runtime.spawn(work);
            let _ = runtime.block_on(stopped);
            // A name lookup cannot be interrupted, and is not worth waiting for.
            runtime.shutdown_background();
        })?;
        Ok(Self(Some((stop, thread))))
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

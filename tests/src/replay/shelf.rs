//! Files in memory.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use crumple_net::replay::{Label, Recorder, Storage};

/// Every file that a recorder has begun. They can be read while it writes.
#[derive(Clone, Default)]
pub struct Shelf(Rc<RefCell<Vec<Vec<u8>>>>);

/// One file on a [`Shelf`].
pub struct Slot(Shelf, usize);

impl Shelf {
    /// A recorder that writes here.
    pub fn recorder(&self) -> Recorder<Slot, impl FnMut() -> io::Result<(Slot, Label)> + use<>> {
        let shelf = self.clone();
        Recorder::new(move || {
            let mut files = shelf.0.borrow_mut();
            files.push(Vec::new());
            Ok((Slot(shelf.clone(), files.len() - 1), Label::default()))
        })
    }

    /// The files as they are now.
    pub fn files(&self) -> Vec<Vec<u8>> {
        self.0.borrow().clone()
    }

    /// Expects one file.
    #[track_caller]
    pub fn only_file(&self) -> Vec<u8> {
        assert_eq!(self.0.borrow().len(), 1);
        self.files().remove(0)
    }
}

impl Write for Slot {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.0.borrow_mut()[self.1].write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Storage for Slot {
    fn cut(&mut self, length: u64) -> io::Result<()> {
        self.0.0.borrow_mut()[self.1].truncate(length as usize);
        Ok(())
    }
}

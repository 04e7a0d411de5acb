//! Being started by a double-click. On Windows the game then has no console, so a failure goes in a
//! dialog; started from a terminal, it prints there as on any other system.

#[cfg(all(windows, feature = "window"))]
mod system {
    use std::os::windows::io::AsRawHandle;
    use std::{io, panic};

    use winsafe::prelude::Handle;
    use winsafe::{AttachConsole, HWND, PidParent, co};

    /// Call before anything is printed.
    pub(crate) fn find_terminal() {
        // It fails when the parent has no console, which is the double-click.
        let _ = AttachConsole(PidParent::Parent);
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            usual(panic);
            alert(&format!("Crumple has crashed.\n\n{panic}"));
        }));
    }

    /// Shows a failure in a dialog, unless standard error leads somewhere. A script is never kept waiting.
    pub(crate) fn alert(message: &str) {
        if io::stderr().as_raw_handle().is_null() {
            let _ = HWND::NULL.MessageBox(message, "Crumple", co::MB::ICONERROR);
        }
    }
}

#[cfg(not(all(windows, feature = "window")))]
mod system {
    pub(crate) fn find_terminal() {}

    pub(crate) fn alert(_: &str) {}
}

pub(crate) use system::{alert, find_terminal};

//! Opens the display and the graphics adapter, or says why that cannot be done.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::thread;

use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::window::ExitCondition;
use bevy::winit::EventLoopProxyWrapper;

use super::preferences;
use super::settings::Picture;
use crate::failure::Failure;

const NO_DISPLAY: &str = "cannot open a window: no Wayland or X11 display can be used. Add --headless to run without one";
const NO_ADAPTER: &str = "cannot draw: there is no usable graphics adapter. Install a graphics driver \
    (on Linux, one for Vulkan), or add --headless to run without a picture";

/// An app with Bevy's own plugins.
pub(super) fn open(picture: &Picture) -> Result<App, Failure> {
    let window = Window {
        title: "Crumple".into(),
        name: Some("crumple".into()),
        resolution: picture.window_size.0.into(),
        mode: preferences::window_mode(picture, MonitorSelection::Primary),
        present_mode: preferences::present_mode(picture),
        ..default()
    };
    let windows = WindowPlugin {
        primary_window: Some(window),
        // `leaving` decides when, since a screenshot may be due first.
        close_when_requested: false,
        exit_condition: ExitCondition::OnAllClosed,
        ..default()
    };
    // The rest of the program owns the log and Ctrl-C.
    let plugins = DefaultPlugins
        .set(windows)
        .disable::<LogPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>();
    let mut app = App::new();
    if completes(|| _ = app.add_plugins(plugins)) {
        return Ok(app);
    }
    let has_display = app.world().contains_resource::<EventLoopProxyWrapper>();
    Err(Failure::run(if has_display {
        NO_ADAPTER
    } else {
        NO_DISPLAY
    }))
}

/// Bevy reports a missing display or adapter only by panicking. This turns such a panic into a line in
/// the debug log, and leaves those of other threads as they are.
fn completes(work: impl FnOnce()) -> bool {
    let this_thread = thread::current().id();
    let usual_hook = Arc::new(panic::take_hook());
    let hook_for_others = Arc::clone(&usual_hook);
    panic::set_hook(Box::new(move |panic| {
        if thread::current().id() == this_thread {
            tracing::debug!("{panic}");
        } else {
            hook_for_others(panic);
        }
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    panic::set_hook(Box::new(move |panic| usual_hook(panic)));
    outcome.is_ok()
}

//! Crumple's rollback sessions, WebRTC transport and signalling.

mod config;
mod derby;
mod game;
mod lag;
#[doc(hidden)]
pub mod memory;
mod output;
mod proof;
pub mod replay;
mod runner;
mod session;
pub mod signalling;
mod status;
mod sync_test;
mod transport;
pub mod webrtc;

pub use config::{Config, ConfigError, Identity, MAX_PLAYERS, NewMatch};
pub use derby::Derby;
pub use game::{
    BlobHash, ControlBytes, Game, PREDICTION_WINDOW_TICKS, Seat, SeatChange, TICKS_PER_SECOND,
    Tick, TickInputs,
};
pub use lag::Impairment;
pub use output::{DesyncReport, FinalTick, Notice, Output, PredictedTick, Refusal, Version};
pub use proof::{Endorsement, PublicKey};
pub use runner::{JoinError, Runner};
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub use session::decoders;
pub use session::{ChatLine, Denied, Lobby, MAX_CHAT_CHARS, Member, MemberId, Session};
pub use status::{PeerInfo, Stats, Status};
pub use sync_test::{SyncMismatch, SyncTest};
pub use transport::{
    Channel, LinkEvent, LinkFacts, LinkId, MAX_MESSAGE_BYTES, Offline, Route, Transport,
};

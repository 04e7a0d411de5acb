//! One epoch's ggrs session, which guesses the inputs that have not come and says what to take back.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use ggrs::{GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState};

use super::socket::Socket;
use super::stream::Stream;
use crate::game::{ControlBytes, PREDICTION_WINDOW_TICKS, Seat, Tick};
use crate::session::epoch::Epoch;
use crate::session::log::Controls;

/// ggrs must never drop a player by itself: it cannot do so safely with three or more.
const NEVER: Duration = Duration::from_secs(24 * 60 * 60);

/// ggrs counts its window from the last frame that it holds, not from the first that it lacks.
const WINDOW_FRAMES: usize = PREDICTION_WINDOW_TICKS as usize + 1;

struct GgrsConfig;

impl ggrs::Config for GgrsConfig {
    type Input = ControlBytes;
    type InputPredictor = ggrs::PredictRepeatLast;
    /// The timeline owns the states.
    type State = ();
    type Address = usize;
}

/// Frame 1 is the epoch's first tick. Frame 0 is never run: it holds what each player had down before
/// the cut, without which ggrs would guess that everyone lets go of the throttle at each join.
pub(super) struct Predictor {
    pub epoch: Arc<Epoch>,
    session: P2PSession<GgrsConfig>,
    socket: Socket,
    local: usize,
    /// For each player, the next frame to hand to ggrs and the input before it.
    delivered: Vec<(ggrs::Frame, ControlBytes)>,
    /// The controls of the newest frames, as ggrs last ordered them run.
    guesses: VecDeque<Controls>,
}

impl Predictor {
    /// `streams` are those of the epoch's players, in its order, and one of them has `seat`.
    pub(super) fn new(epoch: Arc<Epoch>, seat: Seat, streams: &[&Stream]) -> Self {
        let local = epoch
            .players
            .iter()
            .position(|player| player.0 == seat)
            .unwrap_or_default();
        let socket = Socket::default();
        let mut session = start_session(streams.len(), local, socket.clone())
            .expect("a roster is a valid ggrs session");
        while session.current_state() == SessionState::Synchronizing {
            session.poll_remote_clients();
        }
        socket.finish_handshake();
        let delivered = vec![(0, ControlBytes::default()); streams.len()];
        let mut predictor = Self {
            epoch,
            session,
            socket,
            local,
            delivered,
            guesses: VecDeque::new(),
        };
        predictor.advance(streams);
        predictor
    }

    /// The first tick that has no guess yet.
    pub(super) fn end(&self) -> Tick {
        self.epoch.start + self.session.current_frame().unsigned_abs() - 1
    }

    pub(super) fn guess(&self, tick: Tick) -> Option<Controls> {
        let from_back = self.end().checked_sub(tick)? as usize;
        self.guesses
            .get(self.guesses.len().checked_sub(from_back)?)
            .copied()
    }

    fn input(&self, stream: &Stream, frame: ggrs::Frame) -> Option<ControlBytes> {
        match frame.unsigned_abs() {
            0 => Some(stream.held_before(self.epoch.start)),
            frame => stream.get(self.epoch.start + frame - 1),
        }
    }

    /// Corrects earlier guesses, and guesses one more tick unless the window is full.
    pub(super) fn advance(&mut self, streams: &[&Stream]) {
        let mut frame = self.session.current_frame();
        for (handle, stream) in streams.iter().enumerate() {
            if handle != self.local {
                self.deliver(handle, stream, frame);
            }
        }
        // Past its cut, an epoch goes on with dummy inputs only so that ggrs still orders corrections.
        let input = self.input(streams[self.local], frame).unwrap_or_default();
        let added = self.session.add_local_input(self.local, input);
        for request in added
            .and_then(|()| self.session.advance_frame())
            .expect("ggrs is running and has our input")
        {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, None, None),
                GgrsRequest::LoadGameState { frame: back_to, .. } => {
                    self.guesses.truncate(
                        self.guesses
                            .len()
                            .saturating_sub((frame - back_to) as usize),
                    );
                    frame = back_to;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.guesses.push_back(std::array::from_fn(|handle| {
                        inputs.get(handle).map(|input| input.0).unwrap_or_default()
                    }));
                    frame += 1;
                }
            }
        }
        while self.guesses.len() > 2 * WINDOW_FRAMES {
            self.guesses.pop_front();
        }
    }

    /// Holds back inputs after `frame`, since ggrs's queue is short and panics when full.
    fn deliver(&mut self, handle: usize, stream: &Stream, frame: ggrs::Frame) {
        let (start, before) = self.delivered[handle];
        let inputs: Vec<_> = (start..=frame)
            .map_while(|frame| self.input(stream, frame))
            .collect();
        if let Some(&last) = inputs.last() {
            self.socket
                .deliver(handle, self.delivered.len(), start, before, &inputs);
            self.delivered[handle] = (start + inputs.len() as ggrs::Frame, last);
        }
    }
}

fn start_session(
    players: usize,
    local: usize,
    socket: Socket,
) -> Result<P2PSession<GgrsConfig>, ggrs::GgrsError> {
    let mut builder = SessionBuilder::new()
        .with_num_players(players)?
        .with_max_prediction_window(WINDOW_FRAMES)
        .with_input_delay(0)
        .with_disconnect_timeout(NEVER)
        .with_disconnect_notify_delay(NEVER);
    for handle in 0..players {
        let kind = if handle == local {
            PlayerType::Local
        } else {
            PlayerType::Remote(handle)
        };
        builder = builder.add_player(kind, handle)?;
    }
    builder.start_p2p_session(socket)
}

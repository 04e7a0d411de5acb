//! Runs a game under ggrs's sync test, which finds state that a rollback fails to restore.

use std::marker::PhantomData;
use std::sync::Arc;

use ggrs::{GgrsError, GgrsRequest, SessionBuilder, SyncTestSession};

use crate::game::{Game, PREDICTION_WINDOW_TICKS, Tick, TickInputs};

const RING_TICKS: usize = PREDICTION_WINDOW_TICKS as usize + 1;

/// Running a tick again gave another result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("tick {tick} came out differently when it was run again")]
#[non_exhaustive]
pub struct SyncMismatch {
    /// The first tick that differed.
    pub tick: Tick,
}

struct TestConfig<State>(PhantomData<State>);

impl<State: 'static> ggrs::Config for TestConfig<State> {
    /// The place of a tick's inputs in our ring: they are not fixed-width, as ggrs's must be.
    type Input = u8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Arc<State>;
    type Address = ();
}

/// Steps a game, rolling back by the whole prediction window before every step.
pub struct SyncTest<G: Game<State: 'static>> {
    game: G,
    state: G::State,
    session: SyncTestSession<TestConfig<G::State>>,
    /// The inputs of recent steps, each with the checksum that it first led to.
    steps: [(TickInputs, Option<u64>); RING_TICKS],
}

impl<G: Game<State: 'static>> SyncTest<G> {
    /// Starts from `state`, which counts as tick 0.
    pub fn new(game: G, state: G::State) -> Self {
        let session = SessionBuilder::new()
            .with_max_prediction_window(RING_TICKS)
            .with_check_distance(PREDICTION_WINDOW_TICKS as usize)
            .with_num_players(1)
            .and_then(SessionBuilder::start_synctest_session)
            .expect("the check distance is inside the window");
        Self {
            game,
            state,
            session,
            steps: Default::default(),
        }
    }

    /// The state after the latest step.
    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// Runs the last [`PREDICTION_WINDOW_TICKS`] again, then one new step.
    pub fn step(&mut self, content: &G::Content, inputs: TickInputs) -> Result<(), SyncMismatch> {
        let mut tick = self.session.current_frame().unsigned_abs();
        let slot = tick as usize % RING_TICKS;
        self.steps[slot] = (inputs, None);
        for request in self.requests(slot as u8)? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum = self.game.checksum(&self.state).into();
                    cell.save(frame, Some(Arc::new(self.state.clone())), Some(checksum));
                }
                GgrsRequest::LoadGameState { cell, frame } => {
                    self.state
                        .clone_from(&cell.load().expect("ggrs loads only what it saved"));
                    tick = frame.unsigned_abs();
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    tick += 1;
                    // ggrs compares only re-runs with each other, never with a tick's first run.
                    let (inputs, first) = &mut self.steps[usize::from(inputs[0].0)];
                    self.game.step(content, &mut self.state, inputs);
                    let checksum = self.game.checksum(&self.state);
                    if *first.get_or_insert(checksum) != checksum {
                        return Err(SyncMismatch { tick });
                    }
                }
            }
        }
        Ok(())
    }

    fn requests(
        &mut self,
        slot: u8,
    ) -> Result<Vec<GgrsRequest<TestConfig<G::State>>>, SyncMismatch> {
        let added = self.session.add_local_input(0, slot);
        added
            .and_then(|()| self.session.advance_frame())
            .map_err(|error| {
                let frame = match error {
                    GgrsError::MismatchedChecksum {
                        mismatched_frames, ..
                    } => mismatched_frames[0],
                    _ => self.session.current_frame(),
                };
                SyncMismatch {
                    tick: frame.unsigned_abs(),
                }
            })
    }
}

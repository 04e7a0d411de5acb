//! What a vehicle's author may not have meant.

use crumple_sim::DataError;
use crumple_sim::definition::{Checker, Fx, ModelDefinition, Pane};

use crate::file::choose;
use crate::glass;
use crate::look::{Fitting, Presentation};

/// Each pane that cannot be cut into shards, and each fitting on a part that is not there.
pub(super) fn about(model: &ModelDefinition) -> Result<Vec<DataError>, DataError> {
    let shardless = |(index, pane): (usize, &Pane)| {
        let corners = pane
            .corners
            .map(|at| [at.x, at.y, at.z].map(Fx::to_num::<f32>).into());
        let fault = glass::Pane::new(&corners, 0.0).err()?;
        let problem = format_args!("is an outline that {fault}, so it will break without shards");
        let check = Checker::default().table(&format!("pane[{index}]"));
        Some(check.error("corners", problem))
    };
    let stray = |(index, fitting): (usize, &Fitting)| {
        let check = Checker::default().table(&format!("look.fittings[{index}]"));
        let parts = model.parts.iter().map(|part| &*part.name);
        let mut fault = choose(&check, "part", fitting.part.as_ref()?, parts).err()?;
        if let DataError::Invalid { problem, .. } = &mut fault {
            problem.push_str("; it will stay on the body");
        }
        Some(fault)
    };
    let fittings = Presentation::decode(&model.look)?.look.fittings;
    let mut doubts = Vec::from_iter(model.panes.iter().enumerate().filter_map(shardless));
    doubts.extend(fittings.iter().enumerate().filter_map(stray));
    Ok(doubts)
}

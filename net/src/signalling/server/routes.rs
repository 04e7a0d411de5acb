//! The server's HTTP side: a websocket for each room, and the health route.

use std::net::SocketAddr;

use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::{ConnectInfo, Path, State, WebSocketUpgrade};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;

use super::conversation;
use super::rooms::SharedRooms;
use crate::signalling::relay::MAX_FRAME_BYTES;

const DEFAULT_ROOM: &str = "world";
const HEALTH: &str = "health";
/// The default, of 128 KiB each way, would be nearly all of a full server's memory.
const BUFFER_BYTES: usize = 2048;

pub(super) fn routes(rooms: SharedRooms) -> Router {
    Router::new()
        .route("/", get(answer))
        .route("/{room}", get(answer))
        .with_state(rooms)
}

/// A websocket to `/health` is a room like any other.
async fn answer(
    State(rooms): State<SharedRooms>,
    ConnectInfo(caller): ConnectInfo<SocketAddr>,
    room: Option<Path<String>>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Response {
    let room = room.map_or(DEFAULT_ROOM.to_owned(), |room| room.0);
    match upgrade {
        Ok(upgrade) => upgrade
            .read_buffer_size(BUFFER_BYTES)
            .write_buffer_size(BUFFER_BYTES)
            .max_frame_size(MAX_FRAME_BYTES)
            .max_message_size(MAX_FRAME_BYTES)
            .on_upgrade(move |socket| conversation::hold(socket, caller.ip(), room, rooms)),
        Err(_) if room == HEALTH => {
            let (rooms, peers) = rooms.lock().census();
            Json(json!({ "status": "ok", "rooms": rooms, "peers": peers })).into_response()
        }
        Err(rejection) => rejection.into_response(),
    }
}

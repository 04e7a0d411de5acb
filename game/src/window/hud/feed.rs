//! The top right corner: the connection, and the latest hits, wrecks, joins, leaves and chat.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;
use crumple_sim::SeatId;
use crumple_sim::view::{Award, EventKind, Frame};

use crate::live::ChatLine;
use crate::window::element::Element;
use crate::window::link::{Announcement, Latest};
use crate::window::settings::Settings;
use crate::window::style::{self, AMBER, Corner, GREEN, RED, WHITE};
use crate::window::watching::Watching;
use crate::window::words::{for_audience, ordinal};

const MAX_LINES: usize = 6;
const MAX_CHAT_LINES: usize = 3;
const LINE_LIFE: Duration = Duration::from_secs(7);
const CHAT_LIFE: Duration = Duration::from_secs(12);
const TEXT_PX: f32 = 14.0;
const MAX_WIDTH_PX: f32 = 360.0;

/// Lines, and when each came.
#[derive(Default)]
pub(super) struct Recent {
    lines: VecDeque<(Duration, Element)>,
    chat: VecDeque<(Duration, Element)>,
    last_serial: Option<u64>,
}

pub(super) fn feed(
    (latest, watching): (Res<Latest>, Res<Watching>),
    (settings, time): (Res<Settings>, Res<Time<Real>>),
    mut announcements: MessageReader<Announcement>,
    mut recent: Local<Recent>,
) -> Option<Element> {
    let (now, is_streaming) = (time.elapsed(), settings.interface.streaming);
    let chat = latest.lobby.as_ref().map_or(&[][..], |lobby| &lobby.chat);
    let last_serial = std::mem::replace(&mut recent.last_serial, chat.last().map(|it| it.serial));
    let Some(frame) = &latest.frame else {
        announcements.clear();
        recent.lines.clear();
        return None;
    };
    if latest.has_jumped {
        recent.lines.clear();
    }
    let news = announcements.read().filter_map(|news| match news {
        Announcement::Event(event) => happening(event.kind, frame, watching.seat()),
        Announcement::Sentence(words) => {
            Some(card().child(wrapped(&for_audience(words, is_streaming))))
        }
    });
    recent.lines.extend(news.map(|line| (now, line)));
    let unread = chat.iter().filter(|line| Some(line.serial) > last_serial);
    recent.chat.extend(unread.map(|line| (now, said(line))));
    let most_chat = if is_streaming { 0 } else { MAX_CHAT_LINES };
    forget(&mut recent.lines, MAX_LINES, now.saturating_sub(LINE_LIFE));
    forget(&mut recent.chat, most_chat, now.saturating_sub(CHAT_LIFE));

    let peers = latest.connection.iter().flat_map(|it| &it.peers);
    let furthest = peers
        .filter(|peer| peer.seat.is_some())
        .map(|peer| peer.ping)
        .max();
    let lines = recent
        .lines
        .iter()
        .chain(&recent.chat)
        .map(|(_, line)| line.clone());
    let signal = furthest.map(|ping| card().child(style::signal(ping)));
    Some(
        style::corner(Corner::TopRight, 3.0)
            .children(signal)
            .children(lines),
    )
}

fn forget(lines: &mut VecDeque<(Duration, Element)>, most: usize, oldest: Duration) {
    lines.retain(|(since, _)| *since >= oldest);
    lines.drain(..lines.len().saturating_sub(most));
}

fn card() -> Element {
    style::card(style::row(6.0), [9.0, 4.0]).with(|node| node.max_width = px(MAX_WIDTH_PX))
}

fn wrapped(words: &str) -> Element {
    let text = style::body(words, TEXT_PX, WHITE).wrapped(Justify::Left);
    text.with(|node| node.max_width = px(MAX_WIDTH_PX - 18.0))
}

fn said(line: &ChatLine) -> Element {
    card()
        .clip()
        .child(style::column(1.0).children([style::speaker(line), wrapped(&line.text)]))
}

/// Hits are many, so only those of the followed car are told.
fn happening(kind: EventKind, frame: &Frame, followed: Option<SeatId>) -> Option<Element> {
    let (subject, verb, colour, object) = match kind {
        EventKind::Wrecked { seat, by: Some(by) } => (by, "wrecked".into(), RED, Some(seat)),
        EventKind::Wrecked { seat, by: None } => (seat, "crashed out".into(), RED, None),
        EventKind::CountedOut { seat } => (seat, "was counted out".into(), RED, None),
        EventKind::Finished { seat, place } => {
            (seat, format!("finished {}", ordinal(place)), GREEN, None)
        }
        EventKind::Awarded {
            seat,
            victim,
            award,
        } if [seat, victim].contains(&followed?) => {
            let verb = match award {
                Award::HardHit => "slammed",
                Award::Spin => "spun",
                _ => return None,
            };
            (seat, verb.into(), AMBER, Some(victim))
        }
        _ => return None,
    };
    let who = |id| {
        let seat = frame.seat(id)?;
        let name = style::body(
            &seat.name,
            TEXT_PX,
            if Some(id) == followed { AMBER } else { WHITE },
        );
        Some([
            style::seat_badge(id, seat.standing.team),
            style::clipped(name),
        ])
    };
    let line = card()
        .children(who(subject)?)
        .child(style::display(verb, TEXT_PX, colour).rigid());
    Some(line.children(object.and_then(who).into_iter().flatten()))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crumple_assets::Scenario;
    use crumple_audio::Soundtrack;
    use crumple_sim::view::{Event, Mark};
    use crumple_sim::{Inputs, step};

    use super::*;
    use crate::live::News;
    use crate::window::link::{Prediction, deliver};

    /// A window that shows a crash, and a wreck that comes of it.
    fn window_and_wreck() -> (App, Event) {
        let crash = "ticks = 60\n[[car]]\nspeed_kmh = 80\n[[car]]\nat = [0, -7]";
        let scenario = Scenario::parse("crash", crash).unwrap();
        let mut state = scenario.start();
        let hit = (0..60).find_map(|_| {
            step(scenario.content(), &mut state, &Inputs::default());
            Event::of(&state).next()
        });
        let mut wreck = hit.unwrap();
        wreck.kind = EventKind::Wrecked {
            seat: SeatId(1),
            by: Some(SeatId(0)),
        };
        let mut app = App::new();
        app.add_message::<Announcement>()
            .add_message::<Prediction>()
            .init_resource::<Latest>()
            .init_resource::<Watching>()
            .init_resource::<Settings>()
            .init_resource::<Time<Real>>()
            .init_resource::<Soundtrack>()
            .init_resource::<crumple_graphics::Feed>();
        app.world_mut().resource_mut::<Latest>().frame =
            Some(Arc::new(Frame::new(scenario.content(), &state)));
        (app, wreck)
    }

    fn screen_after(app: &mut App, mark: Mark, event: Event) -> String {
        let (world, news) = (app.world_mut(), vec![News::Event(mark, event)]);
        world.run_system_cached_with(deliver, news).unwrap();
        let panel: Option<Element> = world.run_system_cached(feed).unwrap();
        panel.unwrap().texts().join(" ")
    }

    #[test]
    fn a_wreck_is_announced_only_once_it_is_final() {
        let (mut app, wreck) = window_and_wreck();
        for mark in [Mark::Predicted, Mark::Retracted, Mark::Predicted] {
            assert_eq!(screen_after(&mut app, mark, wreck), "");
        }
        assert_eq!(
            screen_after(&mut app, Mark::Final, wreck),
            "1 Car 0 wrecked 2 Car 1"
        );
    }

    #[test]
    fn a_setting_says_how_old_an_event_may_be() {
        let (mut app, wreck) = window_and_wreck();
        let mut latest = app.world_mut().resource_mut::<Latest>();
        Arc::make_mut(latest.frame.as_mut().unwrap()).tick = wreck.tick + 121;
        assert_eq!(screen_after(&mut app, Mark::Final, wreck), "");
        app.world_mut()
            .resource_mut::<Settings>()
            .sound
            .max_event_age
            .0 = 3;
        assert_ne!(screen_after(&mut app, Mark::Final, wreck), "");
    }
}

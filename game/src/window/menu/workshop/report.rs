//! What a test has done to the car: how deep each face is crushed, and what has come loose or broken.

use bevy::prelude::*;
use crumple_sim::{PanePhase, PartPhase};

use super::lab::Lab;
use crate::window::element::Element;
use crate::window::menu::layout::heading;
use crate::window::settings::Units;
use crate::window::style::{self, AMBER, GREEN, MUTED, RED, SLATE, WHITE};

pub(super) fn of(lab: &Lab, units: Units) -> [Element; 4] {
    let (car, model) = (lab.car(), lab.model());
    let crush = car.crush;
    let depths = [
        ("Front", crush.front),
        ("Rear", crush.rear),
        ("Left", crush.left),
        ("Right", crush.right),
        ("Roof", crush.roof),
    ];
    let depths = depths.map(|(face, depth_m)| {
        let colour = if depth_m < 0.005 { MUTED } else { WHITE };
        figure(face, units.depth(depth_m), colour)
    });
    let health = style::health_percent(car.health);
    let health = figure("Health", format!("{health}%"), style::health_colour(health));

    let parts = model
        .parts
        .iter()
        .zip(&car.parts)
        .map(|(mount, part)| match part.phase {
            PartPhase::Latched => chip(&mount.name, GREEN),
            PartPhase::Swinging => chip(&mount.name, AMBER),
            PartPhase::Detached => chip(&mount.name, RED),
        });
    let panes = model
        .panes
        .iter()
        .zip(&car.panes)
        .map(|(mount, pane)| match pane.phase {
            PanePhase::Whole => chip(&mount.name, GREEN),
            PanePhase::Cracked => chip(&mount.name, AMBER),
            PanePhase::Broken => chip(&mount.name, RED),
        });
    let (on, all) = (
        car.wheels.iter().filter(|it| it.attached).count(),
        car.wheels.len(),
    );
    let wheels = chip(
        &format!("{on} of {all} wheels"),
        if on == all { GREEN } else { RED },
    );
    let chips = style::row(4.0).clip().with(|node| {
        (node.flex_wrap, node.row_gap) = (FlexWrap::Wrap, px(4));
        (node.flex_shrink, node.align_content) = (1.0, AlignContent::Start);
    });
    [
        heading("Crush"),
        style::row(4.0).rigid().children(depths).child(health),
        heading("Parts and glass: whole, hurt or gone"),
        chips.children(parts).children(panes).child(wheels),
    ]
}

fn figure(label: &str, value: String, colour: Color) -> Element {
    let card = style::column(0.0).width(70.0).pad(0.0, 5.0).round(4.0);
    (card.align(AlignItems::Center).background(SLATE)).children([
        style::body(value, 16.0, colour),
        style::body(label, 12.0, MUTED),
    ])
}

fn chip(name: &str, colour: Color) -> Element {
    let chip = style::row(0.0).pad(7.0, 2.0).round(4.0).background(SLATE);
    chip.child(style::body(name, 13.0, colour))
}

//! Anchors, links and protected rock.

use bevy::math::{Vec3, Vec3Swizzles};
use bevy_caves::caves_core::{Anchor, Level, Protected};
use bevy_egui::egui::Ui;

use crate::widgets::{choice, list, numbers, slider, text};

/// `resolved` is the same level with its defaults written in. They go into `level` once they are changed.
pub(super) fn show(ui: &mut Ui, level: &mut Level, resolved: &Level, size: Vec3) {
    let (mut anchors, mut links, mut shapes) =
        (resolved.anchors().to_vec(), resolved.links().to_vec(), resolved.protected().to_vec());
    let middle = (size * Vec3::new(0.35, -0.5, 0.65)).round();
    ui.collapsing("Anchors", |ui| {
        let new = |count| Anchor::new(format!("anchor {count}"), middle, 2.0);
        list(ui, &mut anchors, new, |ui, Anchor { name, position, radius, open }| {
            let old = name.clone();
            text(ui, "name", name);
            // Links follow a rename, unless it passes through another anchor's name on the way.
            if *name != old && resolved.anchors().iter().any(|other| other.name == *name) {
                *name = old;
            } else {
                links
                    .iter_mut()
                    .flat_map(|link| [&mut link.0, &mut link.1])
                    .filter(|end| **end == old)
                    .for_each(|end| end.clone_from(name));
            }
            numbers(ui, "position, m", position.as_mut());
            slider(ui, "radius, m", radius, 0.0..=10.0);
            ui.checkbox(open, "open from the start");
        });
    });
    let is_removed = |name: &String| {
        resolved.anchors().iter().any(|anchor| anchor.name == *name)
            && anchors.iter().all(|anchor| anchor.name != *name)
    };
    links.retain(|link| !is_removed(&link.0) && !is_removed(&link.1));
    ui.collapsing("Links", |ui| {
        let name = |anchor: Option<&Anchor>| anchor.map_or_else(String::new, |anchor| anchor.name.clone());
        list(
            ui,
            &mut links,
            |_| (name(anchors.first()), name(anchors.last())),
            |ui, (from, to)| {
                text(ui, "from", from);
                text(ui, "to", to);
            },
        );
    });
    ui.collapsing("Protected rock", |ui| {
        list(ui, &mut shapes, |_| Protected::Walls(1.0), |ui, shape| protected(ui, shape, middle))
    });
    if anchors != resolved.anchors() || links != resolved.links() {
        (level.anchors, level.links) = (Some(anchors), Some(links));
    }
    if shapes != resolved.protected() {
        level.protected = Some(shapes);
    }
}

fn protected(ui: &mut Ui, shape: &mut Protected, middle: Vec3) {
    let kinds = [
        ("Walls", Protected::Walls(1.0)),
        ("Floor", Protected::Floor(1.0)),
        ("Top", Protected::Top(1.0)),
        ("Cylinder", Protected::Cylinder { center: middle.xz(), radius: 1.5 }),
        ("Sphere", Protected::Sphere { center: middle, radius: 3.0 }),
        ("Box", Protected::Box { min: middle - 2.0, max: middle + 2.0 }),
    ];
    choice(ui, shape, &kinds);
    let mut round = |center: &mut [f32], radius| {
        numbers(ui, "centre, m", center);
        slider(ui, "radius, m", radius, 0.0..=16.0);
    };
    match shape {
        Protected::Cylinder { center, radius } => round(center.as_mut(), radius),
        Protected::Sphere { center, radius } => round(center.as_mut(), radius),
        Protected::Walls(thickness) | Protected::Floor(thickness) | Protected::Top(thickness) => {
            _ = slider(ui, "thickness, m", thickness, 0.0..=8.0)
        }
        Protected::Box { min, max } => {
            numbers(ui, "lowest corner, m", min.as_mut());
            numbers(ui, "highest corner, m", max.as_mut());
        }
    }
}

//! Refuses a recipe that can never work, before any work is done: one that is past the limits, or whose
//! places do not fit together. Saves are not held to these rules, so they are free to change.

use glam::Vec3Swizzles;
use rustc_hash::FxHashSet;

use super::{Anchor, Bounds, Level, Protected, Recipe, sector_layout::is_exit_to_entrance};
use crate::{
    navigate::Player,
    setting::{Path, RecipeError, Verdict},
    space::SectorCoord,
};

impl Recipe {
    /// Whether a cave can be made from this. Generation never fails for a recipe that passes, though
    /// it may report checks as [unmet](crate::Unmet).
    pub fn validate(&self) -> Result<(), RecipeError> {
        self.validated().map(drop)
    }

    /// The recipe [resolved](Self::resolved), if it is [valid](Self::validate).
    pub(crate) fn validated(&self) -> Result<Self, RecipeError> {
        self.check_scale()?;
        let resolved = self.clone().resolved();
        resolved.check_limits()?;
        resolved.validate_geography()?;
        resolved.validate_rooms()?;
        resolved.validate_mission()?;
        resolved.validate_networks()?;
        for (number, (path, home)) in resolved.level_paths().into_iter().enumerate() {
            resolved.validate_anchors(&path, home, &self.levels[number])?;
            resolved.levels[number].validate_links(&path, resolved.levels.get(number + 1))?;
            resolved.validate_pools(&path.field("rooms"), home)?;
        }
        Ok(resolved)
    }

    /// `written` is the level before it was resolved, which shows what the designer cannot see.
    fn validate_anchors(&self, path: &Path, home: SectorCoord, written: &Level) -> Verdict {
        let (level, bounds) = (self.level_of(home), Bounds::new(self, home));
        let mut names = FxHashSet::default();
        for (number, anchor) in level.anchors().iter().enumerate() {
            let path = path.field("anchors").item(number);
            if level.is_fixed(anchor) {
                let verdict = anchor.validate_room(&path, &self.player, &bounds);
                verdict.map_err(|error| {
                    error.adding(&defaults_in_the_way(anchor, &self.player, level, written))
                })?;
            }
            let (name, reason) = (&anchor.name, "another anchor on this level has that name");
            path.field("name").require(names.insert(name), name, reason)?;
        }
        self.validate_seeded_anchors(&path.field("anchors"), home)
    }
}

impl Anchor {
    /// Whether the player fits at it.
    pub(crate) fn validate_room(&self, path: &Path, player: &Player, bounds: &Bounds) -> Verdict {
        let (name, at, path) = (&self.name, self.position, path.field("position"));
        path.require(
            bounds.sky.as_ref().is_none_or(|sky| sky.room(at) > player.height / 2.0),
            at.to_array(),
            format_args!("anchor {name:?} must lie beneath the terrain's lowest ground and its cover"),
        )?;
        let obstacle = if bounds.is_too_near_kept(player, at) {
            "is in a room or a kept shape, or too near one"
        } else if bounds.is_too_near_a_shape(player, at) {
            "is in protected rock, or too near it"
        } else {
            "is too near the level's walls, floor or top"
        };
        let reason = format_args!("anchor {name:?} {obstacle} for the player to fit");
        path.require(bounds.has_room_for(player, at), at.to_array(), reason)
    }
}

/// What the recipe does not show about an anchor that has no room. Empty if there is nothing.
fn defaults_in_the_way(anchor: &Anchor, player: &Player, level: &Level, written: &Level) -> String {
    let mut notes = String::new();
    if written.anchors.is_none() {
        notes += ". It is one of the default anchors: list `anchors` to place them yourself";
    }
    let shaft = level.protected().iter().find_map(|shape| match *shape {
        Protected::Cylinder { center, radius } if written.protected.is_none() => Some((center, radius)),
        _ => None,
    });
    if let Some((center, radius)) = shaft
        && center.distance(anchor.position.xz()) < radius + 2.0 * player.radius + 0.5
    {
        notes += &format!(
            ". With `protected` left out, a lift shaft of radius {radius} m stands at x = {}, z = {}: move the \
             anchor, or write `protected: [Walls(1.0), Floor(1.0), Top(1.0)]`",
            center.x, center.y
        );
    }
    notes
}

impl Level {
    fn validate_links(&self, path: &Path, next: Option<&Self>) -> Verdict {
        let require_anchor = |path: &Path, link, name: &str, levels: &[Option<&Self>], lack: &str| {
            let mut anchors = levels.iter().flatten().flat_map(|level| level.anchors());
            if anchors.clone().any(|anchor| anchor.name == name) {
                return Ok(());
            }
            let alike = anchors.find(|anchor| anchor.name.to_lowercase() == name.to_lowercase());
            let hint =
                alike.map(|anchor| format!(". Letter case counts in names: there is {:?}", anchor.name));
            path.require(
                false,
                link,
                format_args!("{lack} anchor named {name:?}{}", hint.unwrap_or_default()),
            )
        };
        for (number, link @ (from, to)) in self.links().iter().enumerate() {
            let path = path.field("links").item(number);
            require_anchor(&path, link, from, &[Some(self)], "this level has no")?;
            require_anchor(&path, link, to, &[Some(self), next], "neither this level nor the next has an")?;
            path.require(from != to, link, "an anchor cannot be linked to itself")?;
        }
        for (number, link @ (from, to)) in self.links_down().iter().enumerate() {
            if is_exit_to_entrance(link) {
                continue;
            }
            let path = path.field("links_down").item(number);
            path.require(next.is_some(), link, "there is no level beneath this one")?;
            require_anchor(&path, link, from, &[Some(self)], "this level has no")?;
            require_anchor(&path, link, to, &[next], "the next level has no")?;
        }
        Ok(())
    }
}

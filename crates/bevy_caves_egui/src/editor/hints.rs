//! What a field's type does not say: its unit, the range worth sliding over, and what it starts at.
//! A field needs no entry here. Without one, a number is dragged and a new value is the type's default.

use std::ops::RangeInclusive;

use bevy::math::{Vec3, Vec3Swizzles};
use bevy_caves::{
    Recipe,
    caves_core::{
        Anchor, Door, Extent, Geology, Level, Liquid, Material, MaterialLook, Mission, Palette, Room,
        RoomPool, RoomShape, Scatter, Shape, Veins, navigate::Agent,
    },
};
use serde_json::{Value, json};

#[derive(Clone, Default)]
pub(super) enum Control {
    /// Whatever suits the type.
    #[default]
    Plain,
    /// Typed values may leave its range.
    Slider(RangeInclusive<f32>),
    /// Two sliders, for the least and the most.
    Span(RangeInclusive<f32>),
    /// Two sliders, each with its own caption.
    Pair([&'static str; 2], RangeInclusive<f32>),
    OneOf(&'static [i64]),
    /// Red, green and blue in sRGB, from 0 to 1.
    Color,
    /// A menu of the names that may be given.
    Name(Vec<String>),
}

#[derive(Clone, Default)]
pub(super) struct Hint {
    pub unit: &'static str,
    pub control: Control,
}

/// The hints for one level. Paths hold fields and variants, with `item` for anything in a list.
pub(super) struct Hints<'a> {
    /// With what was left out written in.
    recipe: &'a Recipe,
    level: &'a Level,
    next_level: Option<&'a Level>,
    /// In metres.
    size: Vec3,
}

/// Whether `path` ends with the whole of `fields`.
fn ends_with(path: &str, fields: &str) -> bool {
    path.strip_suffix(fields).is_some_and(|rest| rest.ends_with('.'))
}

impl<'a> Hints<'a> {
    pub fn new(resolved: &'a Recipe, level: usize) -> Self {
        // Sliders need a finite range, even while the recipe is refused.
        let size = Some(resolved.grid().sector_size()).filter(|size| size.is_finite()).unwrap_or(Vec3::ONE);
        Self {
            recipe: resolved,
            level: &resolved.levels[level],
            next_level: resolved.levels.get(level + 1),
            size,
        }
    }

    /// Whether a recipe may choose this variant for the field at `path`.
    pub fn allows(path: &str, variant: &str) -> bool {
        !ends_with(path, "reachable_by") || ["Walker", "Flyer"].contains(&variant)
    }

    pub fn of(&self, path: &str) -> Hint {
        use Control::*;
        if let Some(names) = self.names(path) {
            return Hint { unit: "", control: Name(names) };
        }
        let depth = self.size.y * self.recipe.levels.len() as f32;
        // An endless cave goes on beneath its levels.
        let depth = if self.recipe.extent == Extent::Endless { depth.max(1000.0) } else { depth };
        let heights = || -self.size.y..=0.0;
        // The first that matches is used, so the more general come last.
        let table: &[(&[&str], &str, Control)] = &[
            (&["voxel_size"], "m", Slider(0.25..=1.0)),
            (&["edition"], "", Slider(1.0..=Recipe::LATEST_EDITION as f32)),
            (&["attempts"], "", Slider(1.0..=32.0)),
            (&["player.radius", "Walker.radius", "Flyer.radius", "max_step"], "m", Slider(0.1..=2.0)),
            (&["player.height", "Walker.height"], "m", Slider(0.2..=4.0)),
            (&["max_slope"], "°", Slider(10.0..=80.0)),
            (&["volume_percent"], "", Span(0.0..=60.0)),
            (&["caverns.wavelength"], "m", Slider(8.0..=96.0)),
            (&["y_stretch"], "", Slider(0.25..=4.0)),
            (&["threshold.Fixed"], "", Slider(super::THRESHOLDS)),
            (&["depth_bias", "Perlin.threshold"], "", Slider(-1.0..=1.0)),
            (&["entrance_hall"], "m", Slider(0.0..=24.0)),
            (&["flat_floors.spacing"], "m", Slider(2.0..=24.0)),
            (&["cell_voxels"], "", OneOf(&[2, 4, 8, 16])),
            (&["automaton.birth", "automaton.survival"], "of 26", Slider(0.0..=27.0)),
            (&["cell_size"], "m", Slider(1.5..=8.0)),
            (&["floor_plan.floor"], "m", Slider(heights())),
            (&["floor_plan.height"], "m", Slider(3.0..=16.0)),
            (&["floor_plan.roughness"], "m", Slider(0.0..=2.0)),
            (&["directions"], "", OneOf(&[4, 8])),
            (&["terrain.height", "entrance_height"], "m", Span(heights())),
            (&["terrain.wavelength"], "m", Slider(8.0..=256.0)),
            (&["undo_steps"], "", Slider(0.0..=256.0)),
            (&["mission.rooms"], "", Slider(2.0..=64.0)),
            (
                &["mission.loops", "mission.dead_ends", "mission.secrets", "mission.locks"],
                "",
                Slider(0.0..=10.0),
            ),
            (&["mission.spacing"], "m", Slider(8.0..=48.0)),
            (
                &["biome_width", "biome_height", "districts.width", "landmark_spacing"],
                "m",
                Slider(16.0..=1000.0),
            ),
            (&["blend"], "m", Slider(1.0..=100.0)),
            (&["districts.air", "districts.scale"], "", Span(0.125..=4.0)),
            (&["air_percent"], "", Slider(0.0..=60.0)),
            (&["biomes.item.veins.density"], "", Slider(0.0..=2.0)),
            (&["Hall.width", "Chasm.length", "River.length"], "m", Slider(6.0..=600.0)),
            (
                &["Chasm.width", "River.width", "Hall.height", "Chasm.height", "River.height"],
                "m",
                Slider(6.0..=120.0),
            ),
            (&["channel_width", "channel_depth"], "m", Slider(1.0..=24.0)),
            (&["pillars"], "", Slider(0.0..=16.0)),
            (&["hardness", "mission.power"], "", Slider(0.1..=10.0)),
            (&["glow"], "", Slider(0.0..=10.0)),
            (&["liquids.item.flow"], "", Slider(0.001..=1.0)),
            (&["liquids.item.density"], "kg/m³", Slider(500.0..=3000.0)),
            (&["clarity", "deepest", "bed_radius"], "m", Slider(0.05..=16.0)),
            (&["lakes.item.percent", "sealed_percent"], "", Slider(0.0..=100.0)),
            (&["lakes.item.depth"], "", Span(0.0..=1.0)),
            (&["table"], "", Slider(0.0..=1.0)),
            (&["least_m3"], "", Slider(0.0..=100.0)),
            (&["lakes.item.beds"], "", Slider(0.0..=8.0)),
            (&["look.shallow", "look.deep"], "", Color),
            (&["karst.sinks", "karst.loops", "karst.halls"], "a hectare", Slider(0.0..=20.0)),
            (&["karst.dead_ends"], "a hectare", Slider(0.0..=60.0)),
            (&["water_tables"], "", Slider(1.0..=8.0)),
            (&["hall_width"], "m", Span(4.0..=64.0)),
            (&["karst.width"], "m", Span(0.0..=12.0)),
            (&["karst.spacing"], "m", Slider(5.0..=20.0)),
            (&["karst.dip"], "°", Slider(0.0..=30.0)),
            (&["karst.blocks", "karst.meander"], "", Slider(0.0..=1.0)),
            (&["karst.roughness", "passages.roughness"], "m", Slider(0.0..=2.0)),
            (&["passages.size", "sizes.item"], "m", Pair(["wide", "high"], 0.0..=12.0)),
            (&["texture_size"], "m", Slider(0.25..=16.0)),
            (&["geology.tilt"], "°", Slider(0.0..=90.0)),
            (&["geology.fold"], "m", Slider(0.0..=20.0)),
            (&["metres_down"], "", Span(0.0..=depth)),
            (&["Beds.thickness"], "m", Slider(0.25..=8.0)),
            (&["Seams.thickness", "Soil.thickness"], "m", Slider(0.25..=4.0)),
            (&["Beds.spacing", "Seams.spacing", "Nodules.spacing"], "m", Slider(4.0..=64.0)),
            (&["ledge"], "m", Slider(0.0..=1.0)),
            (&["Nodules.radius"], "m", Span(0.1..=3.5)),
            (&["Seams.cover", "Soil.cover", "metallic"], "", Slider(0.0..=1.0)),
            (&["cover"], "m", Slider(1.0..=16.0)),
            (&["join_percent", "floor_percent"], "", Slider(0.0..=100.0)),
            (&["blind_percent"], "", Slider(0.0..=30.0)),
            (&["side_tunnels.length"], "m", Span(1.0..=100.0)),
            (&["dripstone.length"], "m", Span(0.1..=12.0)),
            (&["fallen_blocks.size"], "m", Span(1.5..=6.0)),
            (&["fallen_blocks.density"], "per m²", Slider(0.0..=0.2)),
            (&["veins.seams"], "m", Slider(4.0..=64.0)),
            (&["girth"], "", Slider(0.05..=0.5)),
            (&["worms.radius"], "m", Span(1.0..=4.0)),
            (&["wander"], "m", Slider(0.0..=16.0)),
            (&["worms.wavelength"], "m", Slider(4.0..=48.0)),
            (&["Walls", "Floor", "Top"], "m thick", Slider(0.0..=8.0)),
            (&["veins.spacing"], "m", Slider(1.0..=12.0)),
            (&["veins.density"], "", Pair(["at the top", "at the floor"], 0.0..=2.0)),
            (&["crystals"], "", Span(1.0..=16.0)),
            (&["clearance"], "m", Slider(0.0..=4.0)),
            (&["place.spacing"], "m", Slider(0.0..=32.0)),
            (&["rooms.item.count"], "", Span(0.0..=16.0)),
            (&["rooms.item.turn"], "°", Slider(0.0..=360.0)),
            (&["rooms.item.wall"], "m", Slider(0.0..=8.0)),
            (&["place.depth", "anywhere.depth", "rooms.item.depth"], "", Span(0.0..=1.0)),
            (
                &[
                    "color",
                    "accent",
                    "Custom.wall",
                    "Custom.strata",
                    "Custom.floor",
                    "Custom.ceiling",
                    "turf",
                ],
                "",
                Color,
            ),
            (&["position", "center", "min", "max", "start", "end", "half_size"], "m", Plain),
            (&["radius"], "m", Slider(0.0..=16.0)),
            (&["octaves"], "", Slider(1.0..=8.0)),
            (&["rounds"], "", Slider(0.0..=16.0)),
            (&["weight"], "", Slider(0.0..=10.0)),
            (&["density"], "per m²", Slider(0.0..=1.0)),
            (&["strength", "fill", "stalagmites", "columns", "roughness"], "", Slider(0.0..=1.0)),
            (&["chance", "loops", "curviness"], "", Slider(0.0..=1.0)),
        ];
        let row = table.iter().find(|(fields, ..)| fields.iter().any(|field| ends_with(path, field)));
        row.map(|(_, unit, control)| Hint { unit, control: control.clone() }).unwrap_or_default()
    }

    /// What may be named at `path`, if it holds the name of something else.
    fn names(&self, path: &str) -> Option<Vec<String>> {
        let is = |fields| ends_with(path, fields);
        if ["geology.rock", "biomes.item.rock", "deposits.item.material", "mission.shell", "mission.gate"]
            .into_iter()
            .any(is)
        {
            let own = &self.recipe.materials;
            let stock =
                Material::stock().into_iter().filter(|stock| own.iter().all(|own| own.name != stock.name));
            Some(own.iter().cloned().chain(stock).map(|material| material.name).collect())
        } else if is("crust") {
            Some(self.recipe.materials.iter().map(|material| material.name.clone()).collect())
        } else if is("lakes.item.liquid") || is("place.under") {
            Some(self.recipe.every_liquid().into_iter().map(|liquid| liquid.name).collect())
        } else if is("biomes.item.veins.minerals.item") {
            Some(self.level.veins.minerals.iter().map(|mineral| mineral.name.clone()).collect())
        } else if is("pool.item") {
            Some(self.recipe.rooms.iter().map(|room| room.name.clone()).collect())
        } else {
            let anchors = self.level.anchors().iter().map(|anchor| anchor.name.clone());
            (is("near.item") || is("far_from.item")).then(|| anchors.collect())
        }
    }

    /// What an option, a variant or an item at `path` starts as, where the type's default would not do.
    pub fn start(&self, path: &str) -> Option<Value> {
        let (level, is) = (self.level, |fields| ends_with(path, fields));
        let middle = (self.size * Vec3::new(0.35, -0.5, 0.65)).round();
        let names = || level.anchors().iter().map(|anchor| anchor.name.as_str());
        let last_field = path.rsplit('.').find(|&field| field != "item")?;
        if path.starts_with(".rooms.") {
            return self.start_in_room(last_field);
        }
        if let Some(start) =
            super::geography::start(self.recipe, last_field).filter(|_| path.starts_with(".geography."))
        {
            return Some(start);
        }
        let first_room = || self.recipe.rooms.first().map(|room| &room.name);
        Some(match last_field {
            "rooms" => json!(RoomPool::of(first_room()?)),
            // Small enough for a cave of the default size.
            "mission" => json!(Mission {
                rooms: 5,
                loops: 0,
                dead_ends: 1,
                secrets: 0,
                locks: 1,
                ..Mission::default()
            }),
            "keys" => json!(unused("key", self.recipe.mission.as_ref()?.keys.iter().map(String::as_str))),
            "pool" => json!([first_room()?, 1.0]),
            "position" => json!(middle),
            "turn" => json!(0.0),
            "within" => json!([Vec3::NEG_Y * self.size.y, self.size.with_y(0.0)]),
            "near" => json!([names().next()?, self.size.max_element()]),
            "far_from" => json!([names().next()?, 8.0]),
            "links_down" if is("item") => {
                json!([names().next_back(), self.next_level?.anchors().first()?.name])
            }
            "settings" => json!("()"),
            "anchors" => json!(Anchor::new(unused("anchor", names()), middle, 2.0)),
            "links" => json!([names().next(), names().next_back()]),
            "props" => {
                let name = unused("prop", level.props.iter().map(|prop| prop.name.as_str()));
                json!(Scatter { name, ..Scatter::default() })
            }
            "materials" => {
                let name =
                    unused("material", self.recipe.materials.iter().map(|material| material.name.as_str()));
                json!(Material { name, look: Some(MaterialLook::default()), ..Material::default() })
            }
            "liquids" => {
                let name = unused("liquid", self.recipe.liquids.iter().map(|liquid| liquid.name.as_str()));
                json!(Liquid { name, ..Liquid::default() })
            }
            "under" => json!(Liquid::default().name),
            "crust" => json!(self.recipe.materials.first()?.name),
            "seams" => json!(Veins::SEAM_SPACING),
            "turf" => json!(Palette::Limestone.colors().turf),
            "table" => json!(0.8),
            "accent" => json!([0.3, 0.3, 0.3]),
            "texture" => json!("rock.png"),
            "geology" => json!(Geology::showcase()),
            "reachable_from" => json!(names().next()?),
            "reachable_by" => json!(Agent::default()),
            "Walker" => json!(Agent::default())["Walker"].take(),
            "Flyer" => json!({ "radius": 0.3 }),
            "Fixed" => json!(0.3),
            "Cylinder" => json!({ "center": middle.xz(), "radius": 1.5 }),
            "Sphere" => json!({ "center": middle, "radius": 3.0 }),
            "Box" => json!({ "min": middle - 2.0, "max": middle + 2.0 }),
            "entrance_height" => json!(level.terrain?.height),
            _ if is("floor_plan.floor") => json!(-self.size.y / 2.0),
            _ if is("Cellular.fill") => json!(0.45),
            _ if is("palette.Custom") => json!(level.palette.colors()),
            _ => return None,
        })
    }

    /// As [`start`](Self::start), for a hand-made room or a part of one. Its floor is at its origin.
    fn start_in_room(&self, field: &str) -> Option<Value> {
        let hall =
            Shape::Box { center: Vec3::Y * 2.0, half_size: Vec3::new(4.0, 2.0, 3.0), rotation: Vec3::ZERO };
        let pillar = Shape::Capsule { start: Vec3::X * 2.0, end: Vec3::new(2.0, 4.0, 0.0), radius: 0.7 };
        let rooms = &self.recipe.rooms;
        let door = |name, side: Vec3| Door { name, position: side * 3.0, facing: side };
        Some(match field {
            "rooms" => json!(Room {
                name: unused("room", rooms.iter().map(|room| room.name.as_str())),
                shapes: vec![RoomShape::Air(hall)],
                doors: vec![door("door".into(), Vec3::NEG_Z)],
                ..Room::default()
            }),
            "doors" => {
                let doors = rooms.iter().flat_map(|room| &room.doors);
                json!(door(unused("door", doors.map(|door| door.name.as_str())), Vec3::Z))
            }
            "shapes" => json!(RoomShape::Rock(pillar)),
            "Air" => json!(hall),
            "Rock" => json!(pillar),
            "Sphere" => json!({ "center": [2, 2, 0], "radius": 1.5 }),
            "Capsule" => json!(pillar)["Capsule"].take(),
            "Box" => json!({ "center": [2, 1, 0], "half_size": [1, 1, 1], "rotation": [0, 0, 0] }),
            _ => return None,
        })
    }
}

/// `stem` and the first number that makes a name that is not `taken`.
pub(super) fn unused<'a>(stem: &str, taken: impl Iterator<Item = &'a str> + Clone) -> String {
    let mut names = (1..).map(|number| format!("{stem} {number}"));
    names.find(|name| taken.clone().all(|other| other != name)).expect("the numbers never end")
}

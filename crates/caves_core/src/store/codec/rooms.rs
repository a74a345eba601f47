//! A sector's rooms, and what its markers have that other props lack.

use glam::Vec3;

use super::{
    Invalid, require,
    wire::{MarkerProp, Room, Rooms, Spot},
};
use crate::{
    recipe::{Door, Marker},
    sector::{Fixtures, PlacedRoom, Sector, Survey},
    space::Pose,
};

impl Rooms {
    /// `None` if it has neither.
    pub fn of(sector: &Sector) -> Option<Self> {
        let spot = |name: &String, position: Vec3, facing: Vec3| Spot {
            name: name.clone(),
            position: position.into(),
            facing: facing.into(),
        };
        let placed = sector.survey.rooms.iter().map(|room| Room {
            name: room.name.clone(),
            room: room.room.clone(),
            pool: room.pool.map(|pool| pool as u32),
            position: room.pose.position.into(),
            turn: room.pose.turn,
            bounds: [room.bounds.0.into(), room.bounds.1.into()],
            doors: room.doors.iter().map(|it| spot(&it.name, it.position, it.facing)).collect(),
            markers: room.markers.iter().map(|it| spot(&it.name, it.position, it.facing)).collect(),
        });
        let props = (0..).zip(sector.props()).filter_map(|(index, prop)| {
            Some(MarkerProp { index, facing: prop.facing?.into(), floats: prop.floats })
        });
        let all = Self { placed: placed.collect(), props: props.collect() };
        (!all.placed.is_empty() || !all.props.is_empty()).then_some(all)
    }

    pub(super) fn restore(&self, survey: &mut Survey, fixtures: &mut Fixtures) -> Result<(), Invalid> {
        for room in &self.placed {
            let figures = [&room.position[..], &[room.turn], room.bounds.as_flattened()].concat();
            require(figures.iter().all(|figure| figure.is_finite()), "a room's place and size", &figures)?;
            let marker = |Spot { name, position, facing }: &Spot| {
                Ok(Marker { name: name.clone(), position: (*position).into(), facing: direction(*facing)? })
            };
            let door =
                |spot| marker(spot).map(|Marker { name, position, facing }| Door { name, position, facing });
            survey.rooms.push(PlacedRoom {
                name: room.name.clone(),
                room: room.room.clone(),
                pool: room.pool.map(|pool| pool as usize),
                pose: Pose { position: room.position.into(), turn: room.turn },
                bounds: (room.bounds[0].into(), room.bounds[1].into()),
                doors: room.doors.iter().map(door).collect::<Result<_, Invalid>>()?,
                markers: room.markers.iter().map(marker).collect::<Result<_, Invalid>>()?,
            });
        }
        for &MarkerProp { index, facing, floats } in &self.props {
            let prop = fixtures.props.get_mut(index as usize);
            let prop = prop.ok_or_else(|| Invalid::new("a marker's index", index))?;
            (prop.state.facing, prop.state.floats) = (Some(direction(facing)?), floats);
        }
        Ok(())
    }
}

fn direction(facing: [f32; 3]) -> Result<Vec3, Invalid> {
    require((Vec3::from(facing).length() - 1.0).abs() < 0.01, "a door's or marker's facing", facing)?;
    Ok(facing.into())
}

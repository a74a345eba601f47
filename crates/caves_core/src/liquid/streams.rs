//! Where liquid goes once it is let out: down, across to the nearest edge, and down again.

use glam::IVec3;

use super::{Body, BodyId, Cells, Flow, Target, Tile, TileKey, body::Basin};
use crate::{recipe::LiquidId, space::GridBox};

/// How far liquid looks for its way in one tick, in samples. If it gets that far it gathers, and goes on from there.
const REACH: i32 = 128;

#[derive(Clone)]
pub(crate) struct Stream {
    /// Its source, and then each place where it lands or goes over an edge.
    pub course: Vec<IVec3>,
    pub to: Target,
}

impl Flow<'_> {
    /// The samples of a tile that would not hold `liquid` up: dry air, and the surface of any pool of it but `own`.
    fn gives_way(&mut self, key: TileKey, liquid: LiquidId, own: Option<BodyId>) -> Tile {
        let is_surface = |id, body: &Body| body.liquid == liquid && body.top() == key.y && Some(id) != own;
        self.dry(key) | self.state.wet(key, is_surface)
    }

    /// `seeds`, which lie in one layer, and the dry floor that liquid runs across from them.
    pub(super) fn spread(&mut self, seeds: Cells, liquid: LiquidId, own: Option<BodyId>) -> Cells {
        let Some(start) = seeds.bounds() else { return seeds };
        let reach = GridBox {
            min: start.min - IVec3::new(REACH, 0, REACH),
            max: start.max + IVec3::new(REACH, 0, REACH),
        };
        seeds.clone().flooded_level(|key| match key.samples().overlap(reach).count() {
            0 => Tile::EMPTY,
            _ => seeds.tile(key) | self.dry(key) & !self.gives_way(key.moved(0, -1, 0), liquid, own),
        })
    }

    /// The way of `liquid` from a sample of dry air to a pool, or to a pit where one will form.
    pub(super) fn trace(&mut self, from: IVec3, liquid: LiquidId) -> Stream {
        let (mut at, mut course) = (from, vec![from]);
        let is_near = |at: IVec3| (at - from).abs().max_element() < REACH;
        let to = loop {
            while is_near(at) && self.is_dry(at - IVec3::Y) {
                at.y -= 1;
            }
            course.push(at);
            if !is_near(at) {
                break Target::Pit(at);
            }
            match self.state.at(at - IVec3::Y) {
                Some((id, body)) if body.liquid == liquid && body.top() == at.y - 1 => {
                    break Target::Pool(id);
                }
                _ => {}
            }
            let floor = self.spread(Cells::of(at), liquid, None);
            let edges = floor
                .widened()
                .masked(|key| self.dry(key) & self.gives_way(key.moved(0, -1, 0), liquid, None));
            let Some(edge) = edges.nearest(at) else { break Target::Pit(at) };
            at = edge;
            course.push(at);
        };
        course.dedup();
        Stream { course, to }
    }

    /// Adds `units` at the end of a stream.
    pub(super) fn deliver(&mut self, stream: &Stream, liquid: LiquidId, units: i64) -> BodyId {
        let id = match stream.to {
            Target::Pool(id) => id,
            // Another outlet of the same pool may have got there first.
            Target::Pit(at) => self.state.at(at).map(|(id, _)| id).unwrap_or_else(|| {
                let floor = self.spread(Cells::of(at), liquid, None);
                self.state.add(Body::new(liquid, Basin::new(floor).expect("it has its seed"), 0))
            }),
        };
        self.state.credit(id, units);
        self.state.bodies.get_mut(&id).expect("it was just credited").inlet = stream.end();
        id
    }
}

impl Stream {
    pub fn end(&self) -> IVec3 {
        *self.course.last().expect("a stream has a source")
    }
}

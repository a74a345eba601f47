//! Fitting a pool's samples to its volume: it gains and loses layers, joins others and comes apart.

use super::{Body, BodyId, Cells, Flow, TileKey, UNIT, body::Basin};

impl Flow<'_> {
    /// Adds layers until the pool has room for its volume, or can rise no further. It gives whether it rose.
    pub(super) fn rise(&mut self, id: BodyId) -> bool {
        let start = self.body(id).top();
        while self.body(id).excess() > 0 && !self.is_brimming(id) {
            let (liquid, above) = (self.body(id).liquid, self.body(id).top() + 1);
            let seeds = self.dry_rim(id, above, above);
            if seeds.is_empty() {
                break;
            }
            let cells = self.spread(seeds, liquid, Some(id)).with(&self.body(id).cells);
            self.state.set_basin(id, Basin::new(cells).expect("it has cells"));
        }
        self.body(id).top() > start
    }

    /// Whether so much of its edge is open that it passes on whatever comes. Otherwise a flood would pile up
    /// in a tower on each puddle in its way.
    fn is_brimming(&mut self, id: BodyId) -> bool {
        let top = self.body(id).top();
        let edge = self.dry_rim(id, top, top).count() as i64;
        2 * edge * edge >= self.body(id).area
    }

    /// Whether rock or other liquid covers all its surface.
    pub(super) fn is_covered(&mut self, id: BodyId) -> bool {
        let above = self.body(id).top() + 1;
        self.dry_rim(id, above, above).is_empty()
    }

    /// Takes away every layer that is empty.
    pub(super) fn sink(&mut self, id: BodyId) {
        self.confine(id, self.body(id).cells.clone());
    }

    /// Leaves a pool with those of `cells` that its volume reaches, and shares that out if they are in pieces.
    /// `cells` must be some of its own, and none only if it has no volume.
    pub(super) fn confine(&mut self, id: BodyId, cells: Cells) {
        // This wakes any reach of a river that it holds back, which must then be stirred.
        self.rim(id);
        let (liquid, volume, mut beneath) = (self.body(id).liquid, self.body(id).volume, 0);
        let reached = cells.tiles().take_while(|(_, tile)| {
            let is_reached = beneath < volume;
            beneath += tile.count() as i64 * UNIT;
            is_reached
        });
        let Some((TileKey { y: top, .. }, _)) = reached.last() else {
            self.state.remove(id);
            return;
        };
        let mut pieces: Vec<Basin> = cells.up_to(top).pieces().into_iter().filter_map(Basin::new).collect();
        pieces.sort_by_key(|piece| (piece.top(), piece.capacity()));
        // Those that are cut off beneath the surface stay full. The rest keep one level between them.
        let area = |piece: &Basin| if piece.top() == top { piece.area } else { 0 };
        let full = |piece: &Basin| piece.capacity() - area(piece) * UNIT;
        let spare = i128::from(volume - pieces.iter().map(full).sum::<i64>());
        let whole_area = i128::from(pieces.iter().map(area).sum::<i64>());
        self.state.set_basin(id, pieces.pop().expect("its volume reaches some"));
        for piece in pieces {
            let share = full(&piece) + (spare * i128::from(area(&piece)) / whole_area) as i64;
            self.state.credit(id, -share);
            self.state.add(Body::new(liquid, piece, share));
        }
    }

    /// Makes two pools one.
    pub(super) fn join(&mut self, one: BodyId, other: BodyId) {
        let (kept, gone) =
            if self.body(one).capacity() < self.body(other).capacity() { (other, one) } else { (one, other) };
        let gone = self.state.remove(gone);
        let cells = self.body(kept).cells.clone().with(&gone.cells);
        self.state.set_basin(kept, Basin::new(cells).expect("it has cells"));
        self.state.credit(kept, gone.volume);
        if self.body(kept).spare() < 0 {
            self.sink(kept);
        }
    }
}

//! Applying edits.

use glam::{IVec3, Vec3};

use super::{CaveWorld, opening::Part};
use crate::{
    Brush, ChunkCoord, Edit, EditError, GridBox, Opened, Outcome, Sector, SectorCoord,
    coords::FACE_STEPS,
    field::{BAND, Chunk, Field, Mask, STEPS_PER_VOXEL, Stroke, offset_of, row_of, set_bits},
    regions::OpenAir,
};

/// A sector's field after a brush, before anything else knows of it.
struct Sculpted {
    coord: SectorCoord,
    field: Field,
    /// The samples the brush could reach, in the level's frame.
    reach: GridBox,
    /// The chunks that differ, by index.
    changed: Vec<usize>,
}

impl CaveWorld {
    /// Digs out a brush. See [`apply`](Self::apply).
    pub fn dig(&mut self, brush: impl Into<Brush>) -> Result<Outcome, EditError> {
        self.apply(&Edit::Dig(brush.into()))
    }

    /// Fills a brush with rock. See [`apply`](Self::apply).
    pub fn fill(&mut self, brush: impl Into<Brush>) -> Result<Outcome, EditError> {
        self.apply(&Edit::Fill(brush.into()))
    }

    /// Applies an edit, first loading any sector it needs. A brush outside the cave does nothing.
    pub fn apply(&mut self, edit: &Edit) -> Result<Outcome, EditError> {
        let outcome = match *edit {
            Edit::Dig(brush) => self.brush(brush, false)?,
            Edit::Fill(brush) => self.brush(brush, true)?,
            Edit::Mine { vein, damage } => self.mine_vein(vein, damage)?,
        };
        self.edit_count += 1;
        self.state_hash.add_outcome(&outcome);
        Ok(outcome)
    }

    fn brush(&mut self, brush: Brush, fill: bool) -> Result<Outcome, EditError> {
        brush.validate(self.grid)?;
        let stroke = Stroke { fill, limit: brush.strength.map_or(u8::MAX, |metres| self.steps_for(metres)) };
        let (min, max) = brush.shape.bounds();
        let near = self.grid.samples_around(min, max).grown(BAND as i32 + 1);
        let sectors = self.grid.sectors_over(near);
        self.load_within(sectors);
        for part in self.closed_parts(near) {
            self.settle(part);
        }

        let sectors = sectors.iter().filter_map(|coord| self.sector(SectorCoord(coord)));
        let sculpted: Vec<Sculpted> = sectors.filter_map(|sector| sculpt(sector, &brush, stroke)).collect();
        let removed: i64 =
            sculpted.iter().map(|after| removed_steps(&self.sectors[&after.coord].field, after)).sum();
        let voxel = self.grid.voxel_size;
        let mut outcome = Outcome {
            removed_m3: removed as f32 / STEPS_PER_VOXEL * voxel * voxel * voxel,
            ..Outcome::default()
        };
        outcome.opened = self.break_in(&sculpted, min.midpoint(max));

        let reshaped: Vec<SectorCoord> =
            sculpted.into_iter().filter_map(|after| self.commit(after, &mut outcome)).collect();
        // Borders name regions by number, and those have changed.
        self.borders.retain(|&(low, axis), _| {
            !reshaped.contains(&low) && !reshaped.contains(&(low + IVec3::AXES[axis]))
        });
        reshaped.into_iter().for_each(|coord| self.join_borders(coord));
        Ok(outcome)
    }

    /// Whole steps of a sample for `metres`. The remainder is dithered by the golden ratio over
    /// successive edits, so that amounts too small for a step still add up, with nothing to store.
    fn steps_for(&self, metres: f32) -> u8 {
        let dither = (self.edit_count.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f64 / f64::from(1 << 24);
        (f64::from(metres / self.grid.voxel_size * STEPS_PER_VOXEL) + dither) as u8
    }

    /// The closed regions in the chunks of `samples`.
    fn closed_parts(&self, samples: GridBox) -> std::collections::BTreeSet<Part> {
        let located = samples.chunks().filter_map(|chunk| self.locate(chunk));
        let parts = located.flat_map(|(sector, index)| {
            sector.regions.in_chunk(index).iter().map(|&region| (sector.coord, region))
        });
        parts.filter(|&part| part.1 != u32::MAX && !self.body(part).open).collect()
    }

    /// Opens each closed region that the new air touches, nearest to `center` first.
    fn break_in(&mut self, sculpted: &[Sculpted], center: Vec3) -> Vec<Opened> {
        let mut breaches: Vec<(Part, Vec3)> = Vec::new();
        for after in sculpted {
            let before = &self.sectors[&after.coord];
            for &index in &after.changed {
                let chunk = before.chunk_coord(index);
                if self
                    .closed_parts(chunk.samples().overlap(after.reach.moved(before.offset())).grown(1))
                    .is_empty()
                {
                    continue;
                }
                let (old, new) =
                    (&before.field.chunks[index].dense().air, &after.field.chunks[index].dense().air);
                for (row, fresh) in
                    old.iter().zip(new).map(|(old, new)| new & !old).enumerate().filter(|row| row.1 != 0)
                {
                    for (x, step) in set_bits(fresh).flat_map(|x| FACE_STEPS.map(|step| (x, step))) {
                        let sample = chunk.samples().min + offset_of(row, x) + step;
                        let was_rock = ChunkCoord::of(sample) == chunk
                            && old[row_of(sample)] >> (sample.x & 31) & 1 == 0;
                        if !was_rock
                            && let Some(part) = self.part_at(sample).filter(|&part| !self.body(part).open)
                        {
                            breaches.push((part, self.grid.position(sample)));
                        }
                    }
                }
            }
        }
        breaches.sort_by(|a, b| a.1.distance_squared(center).total_cmp(&b.1.distance_squared(center)));
        let mut opened = Vec::new();
        for (part, breach) in breaches {
            if !self.body(part).open {
                let parts = self.whole_region(part);
                let region = self.describe(&parts);
                self.open(&parts, Some(breach));
                opened.push(Opened { region: region.id, breach, volume_m3: region.volume_m3 });
            }
        }
        opened
    }

    /// Puts a sculpted field in its sector. Gives the sector if its regions changed.
    fn commit(&mut self, after: Sculpted, outcome: &mut Outcome) -> Option<SectorCoord> {
        for &index in &after.changed {
            self.state_hash
                .add_chunk(self.sectors[&after.coord].chunk_coord(index), &after.field.chunks[index]);
        }
        let sector = self.sector_mut(after.coord);
        let relabel = after.changed.iter().filter_map(|&index| {
            let (old, new) =
                (&sector.field.chunks[index].dense().air, &after.field.chunks[index].dense().air);
            let open = OpenAir::new(&sector.regions, &sector.field, index);
            // New air is open, wherever it is.
            (old != new).then(|| {
                (index, Box::<Mask>::new(std::array::from_fn(|row| open.row(row, u32::MAX) | !old[row])))
            })
        });
        let relabel: Vec<_> = relabel.collect();
        sector.field = after.field;
        if !relabel.is_empty() {
            sector.regions.update(&sector.field, &relabel);
        }
        let reach = after.reach.moved(sector.offset());
        // A neighbour is kept too if the face between may have changed: its air may have been open only
        // by way of that face, and a save must not take the change for another generator's work.
        for coord in self.grid.sectors_over(reach.grown(1)).iter().map(SectorCoord) {
            if self.sector(coord).is_some_and(|sector| !sector.touched) {
                self.sector_mut(coord).touched = true;
            }
        }
        reach.chunks().for_each(|chunk| self.reveal_chunk(chunk));
        self.mark_edited(reach);
        outcome.mined.extend(self.dislodge_veins(after.coord, reach));
        outcome.unsupported.extend(self.unsupport_props(after.coord, reach));
        (!relabel.is_empty()).then_some(after.coord)
    }
}

/// The sector's field with the brush applied, unless that changes nothing.
fn sculpt(sector: &Sector, brush: &Brush, stroke: Stroke) -> Option<Sculpted> {
    let shape = brush.shape.moved(-sector.origin());
    let (min, max) = shape.bounds();
    let mut field = sector.field.clone();
    let reach = field.reach((min, max));
    let radius = (max - min).length() / 2.0 + 4.0 * BAND * field.grid.voxel_size;
    if stroke.fill || sector.bounds.distance(min.midpoint(max)) > radius {
        field.sculpt_shape(stroke, &shape);
    } else {
        let solid = shape.rounded_box();
        field.sculpt(stroke, reach, |point| solid.distance(point).max(-sector.bounds.distance(point)));
    }
    let touched = reach.chunks().filter_map(|chunk| field.chunk_box().index(chunk.0)).collect::<Vec<_>>();
    let mut changed = Vec::new();
    for index in touched {
        Chunk::shrink(&mut field.chunks[index]);
        if field.chunks[index] == sector.field.chunks[index] {
            field.chunks[index] = sector.field.chunks[index].clone();
        } else {
            changed.push(index);
        }
    }
    (!changed.is_empty()).then_some(Sculpted { coord: sector.coord, field, reach, changed })
}

/// The rock removed, in steps times voxel faces. A sample stands for the voxel round it, which is all
/// rock or all air once the wall is half a voxel away.
fn removed_steps(before: &Field, after: &Sculpted) -> i64 {
    let rock = |row: &[u8; 32]| row.iter().map(|&sample| i32::from(sample.clamp(96, 160))).sum::<i32>();
    let chunks = after.changed.iter().map(|&index| {
        let (old, new) = (before.chunks[index].dense(), after.field.chunks[index].dense());
        let part = after.reach.overlap(before.coord(index).samples());
        let rows = part.rows().map(row_of);
        rows.map(|row| i64::from(rock(&old.samples[row]) - rock(&new.samples[row]))).sum::<i64>()
    });
    chunks.sum()
}

//! The roomy parts of the caverns, on a coarse grid, and the shortest tunnels that join them.

use glam::{IVec3, Vec3};

use crate::{draft::Draft, field::Voxels, space::GridBox};

/// Samples between cells.
const STRIDE: i32 = 4;
/// A sample this low is well over a voxel from any wall, so a hall does not run on through cracks.
const ROOMY: u8 = 40;

/// What a cell holds, if not the number of a hall.
const ROCK: u32 = u32::MAX;
const BARRED: u32 = u32::MAX - 1;
const UNNUMBERED: u32 = u32::MAX - 2;

pub(super) struct Halls {
    /// With a barred layer all round, so that every other cell has six neighbours.
    cells: GridBox,
    spacing: f32,
    owners: Vec<u32>,
    /// The cells of each hall.
    members: Vec<Vec<u32>>,
}

pub(super) struct Joins {
    /// A line for each tunnel to follow.
    pub guides: Vec<Vec<Vec3>>,
    /// Some points within the halls that they join.
    pub places: Vec<Vec3>,
}

impl Halls {
    pub fn find(draft: &Draft) -> Self {
        let (field, samples) = (&draft.field, draft.field.sample_box());
        let cells = GridBox::sized(samples.min / STRIDE, samples.size() / STRIDE).grown(1);
        let spacing = STRIDE as f32 * field.grid.voxel_size;
        let mut halls = Self { cells, spacing, owners: vec![BARRED; cells.count()], members: Vec::new() };
        for (index, chunk) in field.chunks.iter().enumerate() {
            let (corner, dense) = (field.coord(index).samples().min / STRIDE, chunk.dense());
            for (y, z) in (0..8).flat_map(|z| (0..8).map(move |y| (y, z))) {
                let start = cells.index(corner + IVec3::new(0, y, z)).expect("the chunk lies in the sector");
                let row = dense.samples()[((z * 32 + y) * STRIDE) as usize].iter().step_by(STRIDE as usize);
                for (owner, &sample) in halls.owners[start..start + 8].iter_mut().zip(row) {
                    *owner = if sample <= ROOMY { UNNUMBERED } else { ROCK };
                }
            }
        }
        if let Some(sky) = &draft.bounds.sky {
            let outdoors = cells.iter().map(|cell| sky.room(cell.as_vec3() * spacing) < 0.0);
            halls
                .owners
                .iter_mut()
                .zip(outdoors)
                .filter(|(_, outdoors)| *outdoors)
                .for_each(|(owner, _)| *owner = BARRED);
        }
        for first in 0..halls.owners.len() {
            if halls.owners[first] == UNNUMBERED {
                halls.flood(draft, first as u32);
            }
        }
        halls
    }

    /// Numbers the hall that holds `first`.
    fn flood(&mut self, draft: &Draft, first: u32) {
        let (number, mut members, mut done) = (self.members.len() as u32, vec![first], 0);
        self.owners[first as usize] = number;
        while let Some(&cell) = members.get(done) {
            done += 1;
            for (next, step) in self.around(cell).into_iter().zip(crate::space::FACE_STEPS) {
                // A thin wall can stand between two roomy cells.
                if self.owners[next as usize] == UNNUMBERED
                    && draft.field.value(self.cells.at(cell as usize) * STRIDE + step * (STRIDE / 2))
                        < crate::field::SOLID
                {
                    self.owners[next as usize] = number;
                    members.push(next);
                }
            }
        }
        self.members.push(members);
    }

    /// In the order of `FACE_STEPS`.
    fn around(&self, cell: u32) -> [u32; 6] {
        let size = self.cells.size().as_uvec3();
        let (row, slice) = (size.x, size.x * size.y);
        [cell - 1, cell + 1, cell - row, cell + row, cell - slice, cell + slice]
    }

    fn position(&self, cell: u32) -> Vec3 {
        self.cells.at(cell as usize).as_vec3() * self.spacing
    }

    /// The halls to join: those at the ways in, and then the largest until they hold `share` of all.
    fn choose(&mut self, draft: &Draft, share: f32) -> Vec<bool> {
        let mut by_size: Vec<usize> = (0..self.members.len()).collect();
        by_size.sort_by_key(|&hall| std::cmp::Reverse(self.members[hall].len()));
        let mut wanted = share * self.members.iter().map(Vec::len).sum::<usize>() as f32;
        let mut chosen = vec![false; self.members.len()];
        for hall in by_size {
            chosen[hall] = wanted > 0.0;
            wanted -= self.members[hall].len() as f32;
        }
        // Links will pass through these, so a tunnel that ends at one is joined to the entrance.
        let entrances = draft.ways_in().map(|anchor| anchor.position).take(1);
        let network =
            draft.portals.iter().filter(|portal| portal.anchor.is_none()).map(|portal| portal.path[0]);
        let first = draft.anchors.first().map(|anchor| anchor.position);
        if let Some(place) = entrances.chain(network).chain(first).next() {
            let inner = self.cells.grown(-1);
            let cell = (draft.field.grid.cell(place) + STRIDE / 2).div_euclid(IVec3::splat(STRIDE));
            let cell = self.cells.index(cell.clamp(inner.min, inner.max)).expect("it was clamped");
            if self.owners[cell] >= UNNUMBERED {
                self.owners[cell] = self.members.len() as u32;
                self.members.push(vec![cell as u32]);
                chosen.push(true);
            }
            chosen[self.owners[cell] as usize] = true;
        }
        chosen
    }

    /// Tunnels of `radius` that join the chosen halls.
    ///
    /// All those halls spread through the rock at once, and two that meet are joined unless they already are.
    pub fn join(mut self, draft: &Draft, share: f32, radius: f32) -> Joins {
        let chosen = self.choose(draft, share);
        let mut queue: Vec<u32> = self
            .members
            .iter()
            .zip(&chosen)
            .filter(|(_, chosen)| **chosen)
            .flat_map(|(cells, _)| cells)
            .copied()
            .collect();
        let places = queue.iter().step_by(queue.len() / 256 + 1).map(|&cell| self.position(cell)).collect();
        let mut apart = chosen.iter().filter(|&&chosen| chosen).count().saturating_sub(1);
        let mut leaders: Vec<u32> = (0..chosen.len() as u32).collect();
        let (mut came_from, mut guides, mut done) = (vec![ROCK; self.owners.len()], Vec::new(), 0);
        while apart > 0 && done < queue.len() {
            let cell = queue[done];
            done += 1;
            let own = self.owners[cell as usize];
            for next in self.around(cell) {
                let other = self.owners[next as usize];
                if other == ROCK {
                    let fits = draft.bounds.room(self.position(next)) >= radius;
                    (self.owners[next as usize], came_from[next as usize]) =
                        (if fits { own } else { BARRED }, cell);
                    queue.extend(fits.then_some(next));
                } else if other != own && chosen.get(other as usize) == Some(&true) {
                    let (a, b) = (leader(&mut leaders, own), leader(&mut leaders, other));
                    if a != b {
                        leaders[a as usize] = b;
                        apart -= 1;
                        guides.push(self.guide(&came_from, cell, next));
                    }
                }
            }
        }
        Joins { guides, places }
    }

    /// From the hall that reached cell `a` to the one that reached `b`, with the grid's corners cut.
    fn guide(&self, came_from: &[u32], a: u32, b: u32) -> Vec<Vec3> {
        let back = |from| {
            let cells = std::iter::successors(Some(from), |&cell| {
                Some(came_from[cell as usize]).filter(|&cell| cell != ROCK)
            });
            cells.map(|cell| self.position(cell)).collect::<Vec<_>>()
        };
        let mut guide: Vec<Vec3> = back(a).into_iter().rev().chain(back(b)).collect();
        for n in 1..guide.len() - 1 {
            guide[n] = (guide[n - 1] + guide[n] + guide[n + 1]) / 3.0;
        }
        guide
    }
}

fn leader(leaders: &mut [u32], mut hall: u32) -> u32 {
    while leaders[hall as usize] != hall {
        leaders[hall as usize] = leaders[leaders[hall as usize] as usize];
        hall = leaders[hall as usize];
    }
    hall
}

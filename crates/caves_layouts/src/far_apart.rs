//! Picks a start and an exit.

use glam::IVec2;

use crate::regions::{Regions, framed_stride};

/// Two cells of one cave, and the walk between them: the cell farthest from its first, and the cell
/// farthest from that. The walk is at least half the longest there is, and usually all of it.
pub(crate) fn far_apart(caves: &Regions, cave: usize) -> (IVec2, IVec2, u32) {
    let stride = framed_stride(caves.size);
    let runs = || caves.runs.iter().filter(|run| run.region == cave).map(|run| run.framed(caves.size));
    let mut unseen = caves.framed(false);
    let mut farthest_from = |cell| {
        runs().for_each(|run| unseen[run].fill(true));
        farthest(&mut unseen, stride, cell)
    };
    let (start, _) = farthest_from(runs().next().expect("a cave has cells").start);
    let (exit, distance) = farthest_from(start);
    let cell = |index| IVec2::new((index % stride) as i32, (index / stride) as i32) - 1;
    (cell(start), cell(exit), distance)
}

fn farthest(unseen: &mut [bool], stride: usize, from: usize) -> (usize, u32) {
    unseen[from] = false;
    let (mut front, mut next, mut distance) = (vec![from], Vec::new(), 0);
    loop {
        next.resize(front.len() * 4, 0);
        let mut found = 0;
        for &cell in &front {
            // Writing always and counting only new cells avoids a branch that cannot be predicted.
            for neighbour in [cell - stride, cell - 1, cell + 1, cell + stride] {
                next[found] = neighbour;
                found += usize::from(std::mem::take(&mut unseen[neighbour]));
            }
        }
        if found == 0 {
            return (front[0], distance);
        }
        next.truncate(found);
        std::mem::swap(&mut front, &mut next);
        distance += 1;
    }
}

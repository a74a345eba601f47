//! Reads rooms and their links off the finished floor, so that they hold whatever the steps did.

use std::collections::VecDeque;

use glam::IVec2;

use crate::{
    CellRect, Room,
    regions::{Regions, Run, framed_stride},
};

/// `planned` holds the rooms that steps announced, each as rectangles.
pub(crate) fn room_graph(caves: &Regions, planned: &[Vec<CellRect>]) -> (Vec<Room>, Vec<[usize; 2]>) {
    let mut floors: Vec<_> = planned.iter().filter_map(|rects| remaining_floor(caves, rects)).collect();
    let links = if floors.len() > 1 { links(caves, &floors) } else { Vec::new() };
    let roomless = caves.untouched_by(floors.iter().map(|floor| floor[0]));
    floors.extend(roomless);
    (floors.iter().map(|floor| describe(floor)).collect(), links)
}

/// Of a room that was cut in pieces, only those in the cave at its middle count, so that no path
/// through the graph crosses rock.
fn remaining_floor(caves: &Regions, rects: &[CellRect]) -> Option<Vec<Run>> {
    let mut floor: Vec<_> = rects.iter().flat_map(|&rect| caves.within(rect)).collect();
    let (_, cave) = nearest(&floor, enclosing(&floor).center())?;
    floor.retain(|run| run.region == cave);
    Some(floor)
}

fn describe(floor: &[Run]) -> Room {
    let rect = enclosing(floor);
    let (center, _) = nearest(floor, rect.center()).expect("a room has floor");
    Room { rect, center, cells: floor.iter().map(|run| run.cells()).sum() }
}

fn enclosing(floor: &[Run]) -> CellRect {
    let nothing = CellRect { min: IVec2::MAX, max: IVec2::MIN };
    let rects = floor.iter().map(|run| run.rect());
    rects.fold(nothing, |a, b| CellRect { min: a.min.min(b.min), max: a.max.max(b.max) })
}

/// The cell nearest to `target`, and its cave.
fn nearest(floor: &[Run], target: IVec2) -> Option<(IVec2, usize)> {
    let cells =
        floor.iter().map(|run| (IVec2::new(target.x.clamp(run.start, run.end - 1), run.y), run.region));
    cells.min_by_key(|(cell, _)| cell.distance_squared(target))
}

/// Floods out from all rooms at once, and notes where two floods meet.
fn links(caves: &Regions, floors: &[Vec<Run>]) -> Vec<[usize; 2]> {
    const WALL: u32 = u32::MAX;
    const UNCLAIMED: u32 = u32::MAX - 1;
    let mut owners = caves.framed(WALL);
    for run in &caves.runs {
        owners[run.framed(caves.size)].fill(UNCLAIMED);
    }

    let mut links = Vec::new();
    let mut claim = |cell: usize, room: u32, queue: &mut VecDeque<(u32, u32)>| match owners[cell] {
        UNCLAIMED => {
            owners[cell] = room;
            queue.push_back((cell as u32, room));
        }
        other if other != WALL && other != room => {
            links.push([other.min(room) as usize, other.max(room) as usize]);
        }
        _ => {}
    };
    let mut queue = VecDeque::new();
    for (floor, room) in floors.iter().zip(0..) {
        floor.iter().flat_map(|run| run.framed(caves.size)).for_each(|cell| claim(cell, room, &mut queue));
    }
    let stride = framed_stride(caves.size) as u32;
    while let Some((cell, room)) = queue.pop_front() {
        for neighbour in [cell - stride, cell - 1, cell + 1, cell + stride] {
            claim(neighbour as usize, room, &mut queue);
        }
    }
    links.sort_unstable();
    links.dedup();
    links
}

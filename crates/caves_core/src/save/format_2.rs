//! Format 2: a snapshot as tagged sections. A feature adds a tag here, and what a tag holds never changes.

use std::sync::Arc;

use super::{
    LoadError,
    sections::{Reader, Tag, Writer},
    snapshot::{Contents, Entry, Snapshot},
};
use crate::{
    replicate::History,
    space::SectorCoord,
    store::codec::{Edits, Invalid, Progress, Stored, Whole},
};

const SEED: Tag = b"SEED";
const RECIPE: Tag = b"RECP";
const HISTORY: Tag = b"HIST";
const RECENT_EDITS: Tag = b"EDTS";
const JOURNAL: Tag = b"UNDO";
const LIQUIDS: Tag = b"FLOW";
const MAP: Tag = b"SEEN";
const GAME_DATA: Tag = b"GAME";
const SECTOR: Tag = b"SECT";

// Within a sector.
const PLACE: Tag = b"HERE";
const BASE: Tag = b"BASE";
const BUILT_IN_BASE: Tag = b"MADE";
const CHUNKS: Tag = b"ROCK";
const CHANGES: Tag = b"DIFF";
const FEATURES: Tag = b"FEAT";
const PROP_NAMES: Tag = b"NAME";
const ROOMS: Tag = b"ROOM";
const LAKES: Tag = b"LAKE";
const OPEN: Tag = b"OPEN";
const ENTERED: Tag = b"ENTR";
const DAMAGED: Tag = b"MINE";
const UNSUPPORTED: Tag = b"FELL";
const TAKEN: Tag = b"TOOK";
const PAINT: Tag = b"LAID";
const FLOORS: Tag = b"SOIL";

pub(super) fn write(snapshot: &Snapshot, bytes: &mut Vec<u8>) {
    let (mut out, history) = (Writer(bytes), &snapshot.history);
    out.value(SEED, &snapshot.seed);
    out.value(RECIPE, &snapshot.recipe);
    out.value(HISTORY, &(history.edit_count, history.state_hash));
    out.list(RECENT_EDITS, &Vec::from(history.recent.clone()));
    snapshot.journal.iter().for_each(|journal| out.value(JOURNAL, journal));
    snapshot.liquids.iter().for_each(|liquids| out.value(LIQUIDS, liquids));
    snapshot.map.iter().for_each(|map| out.value(MAP, map));
    out.list(GAME_DATA, &snapshot.game_data);
    for entry in &snapshot.sectors {
        out.nest(SECTOR, |out| write_sector(entry, out));
    }
}

pub(super) fn read(body: &[u8]) -> Result<Snapshot, LoadError> {
    let mut sections = Reader::new(body)?;
    let (edit_count, state_hash) = sections.value(HISTORY)?;
    let snapshot = Snapshot {
        seed: sections.value(SEED)?,
        recipe: sections.value(RECIPE)?,
        history: History {
            edit_count,
            state_hash,
            recent: sections.list(RECENT_EDITS)?.into(),
            ..Default::default()
        },
        journal: sections.optional(JOURNAL)?,
        liquids: sections.optional(LIQUIDS)?,
        map: sections.optional(MAP)?,
        game_data: sections.list(GAME_DATA)?.into(),
        sectors: sections.all(SECTOR).into_iter().map(read_sector).collect::<Result<_, _>>()?,
    };
    sections.finish()?;
    Ok(snapshot)
}

fn write_sector(entry: &Entry, out: &mut Writer) {
    out.value(PLACE, &(entry.coord.0.to_array(), entry.loaded));
    entry.base.inspect(|base| out.value(BASE, base));
    let progress = match &entry.contents {
        Contents::Stored(Stored::Whole(whole)) => {
            out.value(CHUNKS, &whole.chunks);
            out.value(FEATURES, &whole.features);
            out.list(PROP_NAMES, &whole.prop_names);
            whole.rooms.iter().for_each(|rooms| out.value(ROOMS, rooms));
            whole.lakes.iter().for_each(|lakes| out.value(LAKES, lakes));
            &whole.progress
        }
        Contents::Stored(Stored::Edited { base, edits }) => {
            out.value(BUILT_IN_BASE, base);
            out.value(CHANGES, &edits.delta);
            &edits.progress
        }
        Contents::Changes(Edits { delta, progress }) => {
            out.value(CHANGES, delta);
            progress
        }
    };
    let Progress { open, entered, damaged, unsupported, taken, paint, floors } = progress;
    out.list(OPEN, open);
    out.list(ENTERED, entered);
    out.list(DAMAGED, damaged);
    out.list(UNSUPPORTED, unsupported);
    out.list(TAKEN, taken);
    out.list(PAINT, paint);
    out.list(FLOORS, floors);
}

fn read_sector(bytes: &[u8]) -> Result<Entry, LoadError> {
    let mut sections = Reader::new(bytes)?;
    let ([x, y, z], loaded): ([i32; 3], bool) = sections.value(PLACE)?;
    let coord = SectorCoord::new(x, y, z);
    let in_sector = |error| LoadError::from(error).in_sector(coord);
    let base = sections.optional(BASE).map_err(in_sector)?;
    let contents = read_contents(&mut sections).map_err(in_sector)?;
    sections.finish()?;
    Ok(Entry { coord, loaded, base, contents })
}

fn read_contents(sections: &mut Reader) -> Result<Contents, Invalid> {
    let progress = Progress {
        open: sections.list(OPEN)?,
        entered: sections.list(ENTERED)?,
        damaged: sections.list(DAMAGED)?,
        unsupported: sections.list(UNSUPPORTED)?,
        taken: sections.list(TAKEN)?,
        paint: sections.list(PAINT)?,
        floors: sections.list(FLOORS)?,
    };
    Ok(match sections.optional(CHANGES)? {
        Some(delta) => match sections.optional(BUILT_IN_BASE)? {
            Some(base) => {
                Contents::Stored(Stored::Edited { base, edits: Arc::new(Edits { delta, progress }) })
            }
            None => Contents::Changes(Edits { delta, progress }),
        },
        None => Contents::Stored(Stored::Whole(Arc::new(Whole {
            chunks: sections.value(CHUNKS)?,
            features: sections.value(FEATURES)?,
            prop_names: sections.list(PROP_NAMES)?,
            rooms: sections.optional(ROOMS)?,
            lakes: sections.optional(LAKES)?,
            progress,
        }))),
    })
}

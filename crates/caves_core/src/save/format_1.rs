//! Format 1, which release 0.1 wrote: one value in postcard. Its types are frozen.

use std::sync::Arc;

use serde::Deserialize;

use super::{sections::decode, snapshot};
use crate::{
    replicate::History,
    space::SectorCoord,
    store::codec::{
        self, Edits, Invalid, Stored,
        wire::{Chunk, Delta, Features, Sample},
    },
};

#[derive(Deserialize)]
struct Save {
    seed: u64,
    edit_count: u64,
    state_hash: u64,
    recipe: String,
    sectors: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    coord: [i32; 3],
    loaded: bool,
    base: Option<u64>,
    contents: Contents,
}

#[derive(Deserialize)]
enum Contents {
    Whole(Vec<Chunk>, Box<Features>, Progress),
    Changes(Delta, Progress),
}

#[derive(Deserialize)]
struct Progress {
    open: Vec<Sample>,
    damaged: Vec<(u32, f32)>,
    unsupported: Vec<u32>,
}

pub(super) fn read(body: &[u8]) -> Result<snapshot::Snapshot, Invalid> {
    let Save { seed, edit_count, state_hash, recipe, sectors } = decode("the body", body)?;
    let history = History { edit_count, state_hash, ..Default::default() };
    Ok(snapshot::Snapshot {
        seed,
        recipe,
        history,
        journal: None,
        liquids: None,
        map: None,
        game_data: Default::default(),
        sectors: sectors.into_iter().map(migrate).collect(),
    })
}

fn migrate(Entry { coord, loaded, base, contents }: Entry) -> snapshot::Entry {
    let progress = |Progress { open, damaged, unsupported }| codec::Progress {
        open,
        damaged,
        unsupported,
        ..Default::default()
    };
    let contents = match contents {
        Contents::Whole(chunks, features, old) => {
            let whole = codec::Whole {
                chunks,
                features: *features,
                prop_names: Vec::new(),
                rooms: None,
                lakes: None,
                progress: progress(old),
            };
            snapshot::Contents::Stored(Stored::Whole(Arc::new(whole)))
        }
        Contents::Changes(delta, old) => {
            snapshot::Contents::Changes(Edits { delta, progress: progress(old) })
        }
    };
    snapshot::Entry { coord: SectorCoord(coord.into()), loaded, base, contents }
}

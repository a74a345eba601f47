//! Molten liquid turns to rock where another touches it.

use glam::IVec3;

use super::{BodyId, Cells, Flow, UNIT};

/// The most samples that one pool hardens in a tick.
const MOST_SAMPLES: i64 = 16;
/// The units that boil away for each.
const BOILED: i64 = UNIT / 4;

impl Flow<'_> {
    pub(super) fn quench(&mut self, cool: BodyId, molten: BodyId) {
        let rim = self.rim(cool);
        let (water, lava) = (self.body(cool), self.body(molten));
        let mut touched: Vec<IVec3> = rim.cells.and(&lava.cells).samples().collect();
        // The crust starts where the lesser of the two came in, as a film may cover all the other.
        let middle = if water.volume < lava.volume { water.inlet } else { lava.inlet };
        touched.sort_by_key(|sample| (sample - middle).as_i64vec3().length_squared());
        let enough = |volume: i64, each: i64| (volume + each - 1) / each;
        touched
            .truncate(MOST_SAMPLES.min(enough(water.volume, BOILED)).min(enough(lava.volume, UNIT)) as usize);
        if touched.is_empty() {
            return;
        }
        let (count, liquid) = (touched.len() as i64, lava.liquid);
        for (id, each) in [(cool, BOILED), (molten, UNIT)] {
            let (liquid, lost) = (self.body(id).liquid, self.body(id).volume.min(count * each));
            self.state.credit(id, -lost);
            self.state.count(liquid, |totals| &mut totals.quenched, lost);
        }
        let crust: Cells = touched.into_iter().collect();
        self.ground.harden(&crust, liquid);
        if self.body(cool).spare() <= 0 {
            self.sink(cool);
        }
        self.follow_rock(&Cells::default(), &crust);
    }
}

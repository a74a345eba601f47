use super::*;
#[test]
fn scratch() {
    std::fs::write("/tmp/flooded.ron", preset("flooded").resolved().to_ron()).unwrap();
    for seed in 0..0 {
        let mut cave = CaveWorld::generate(&preset("flooded"), seed).unwrap();
        let pool = cave
            .pools()
            .filter(|p| cave.region_at(p.point).unwrap().open)
            .max_by(|a, b| a.volume_m3.total_cmp(&b.volume_m3))
            .unwrap();
        cave.dig(Brush::capsule(pool.point + Vec3::Y, pool.point + Vec3::new(3.0, -22.0, 2.0), 0.9)).unwrap();
        let (mut rates, mut changes, mut last, mut ticks) = (vec![], 0, vec![], 0);
        let t = std::time::Instant::now();
        while cave.is_flowing() && ticks < 80000 {
            cave.flow(1);
            ticks += 1;
            let now: Vec<_> = cave.pools().map(|p| (p.id, p.sample_count)).collect();
            changes += usize::from(now != last);
            last = now;
            if (200..212).contains(&ticks) {
                rates.push(cave.streams().map(|s| (s.m3_per_second * 10.0) as i32).collect::<Vec<_>>());
            }
        }
        println!(
            "{seed}: {:.0} m3, {ticks} ticks, {changes} changes, {:?} {rates:?}",
            pool.volume_m3,
            t.elapsed()
        );
    }
    let mut none = vec![];
    for seed in 0..300 {
        let cave = CaveWorld::generate(&Recipe::default(), seed).unwrap();
        let best = cave
            .pools()
            .filter(|p| cave.region_at(p.point).unwrap().open)
            .map(|p| p.volume_m3)
            .fold(0.0, f64::max);
        if best < 130.0 {
            none.push((seed, best as i32));
        }
    }
    println!("{none:?}");
}

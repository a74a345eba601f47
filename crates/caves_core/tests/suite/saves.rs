//! Saves: what comes back, what is refused, and what outlives the generator.

use crate::length::run_length;
use crate::play::{assert_same, endless, linked_levels, random_edit, random_sector};
use caves_core::{
    Brush, CaveWorld, Draft, Generator, GridBox, Pipeline, PropId, Recipe, Rng, SectorCoord, Seed, Shape,
    Threshold, VeinId, View,
    glam::{IVec3, Vec3},
    save::{FORMAT_VERSION, FileError, Form, LoadError},
    tools::{SOLID, check_writable},
};
use twox_hash::XxHash3_64;

const FORMS: [Form; 2] = [Form::Durable, Form::Compact];
const ORIGIN: SectorCoord = SectorCoord::new(0, 0, 0);
const VERSION_1: &[u8] = include_bytes!("../fixtures/version_1.cavesave");
/// Where the seed is: after the header, in the first section.
const SEED: usize = 28;

fn load(bytes: &[u8]) -> Result<CaveWorld, LoadError> {
    CaveWorld::from_bytes(bytes, Pipeline::default())
}

fn reloaded(cave: &CaveWorld, form: Form) -> CaveWorld {
    load(&cave.to_bytes(form)).unwrap()
}

/// Puts the checksum right after a change.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 8);
    bytes.extend(XxHash3_64::oneshot(&bytes).to_le_bytes());
    bytes
}

fn other_stages() -> Pipeline {
    Pipeline::default().with(("hall", |draft: &mut Draft| {
        draft.carve(&Shape::Sphere { center: Vec3::new(8.0, -8.0, 8.0), radius: 4.0 });
    }))
}

/// Plays the same edits in both, while the second streams sectors in and out and is now and then saved.
fn play_with_saves(plain: &mut CaveWorld, saved: &mut CaveWorld, edits: usize, rng: &mut Rng) {
    for _ in 0..edits {
        let edit = random_edit(plain, rng);
        assert_eq!(plain.apply(&edit), saved.apply(&edit), "{edit:?}");
        (0..rng.below(8)).for_each(|_| saved.unload(random_sector(saved, rng)));
        if rng.chance(0.15) {
            *saved = reloaded(saved, FORMS[rng.below(2)]);
        }
    }
    assert_same(plain, saved);
}

#[test]
fn saving_and_loading_between_edits_changes_nothing() {
    for seed in 0..run_length(3, 10) {
        let recipe = if seed % 2 == 0 { endless() } else { linked_levels() };
        let mut plain = CaveWorld::generate(&recipe, seed).unwrap();
        let mut saved = plain.clone();
        play_with_saves(&mut plain, &mut saved, 8 + 4 * seed as usize, &mut Seed(seed).rng());
    }
}

#[test]
fn a_dig_that_only_grazes_a_face_is_not_taken_for_another_generator() {
    let mut cave = CaveWorld::generate(&endless(), 1).unwrap();
    let east = SectorCoord::new(1, 0, 0);
    cave.load(GridBox::sized(east.0, IVec3::ONE)).unwrap();
    let beyond = cave.grid().samples_of(east);
    let face = GridBox { min: beyond.min - IVec3::X, max: beyond.max.with_x(31) };
    let before = cave.clone();
    cave.dig(Brush::cuboid(Vec3::new(13.0, -8.0, 8.0), Vec3::new(1.9, 5.0, 5.0))).unwrap();
    assert!(cave.samples(face) != before.samples(face) && cave.samples(beyond) == before.samples(beyond));
    FORMS.into_iter().for_each(|form| assert_same(&reloaded(&cave, form), &cave));
}

#[test]
fn every_shipped_recipe_comes_back() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/caves")).unwrap();
    let mut recipes: Vec<Recipe> =
        folder.map(|file| Recipe::from_ron(std::fs::read(file.unwrap().path()).unwrap()).unwrap()).collect();
    let mut unmet = linked_levels();
    unmet.levels[0].caverns.threshold = Threshold::Fixed(3.0);
    recipes.extend([Recipe::default(), unmet]);
    for recipe in recipes {
        let mut cave = CaveWorld::generate(&recipe, 7).unwrap();
        cave.dig(Brush::sphere(cave.entrance().unwrap(), 6.0)).unwrap();
        for form in FORMS {
            let loaded = reloaded(&cave, form);
            assert!(loaded.to_bytes(Form::Durable) == cave.to_bytes(Form::Durable));
            let (before, after) = (cave.sector(ORIGIN).unwrap(), loaded.sector(ORIGIN).unwrap());
            assert_eq!((before.props(), before.veins()), (after.props(), after.veins()));
            assert_eq!(before.survey().anchors, after.survey().anchors);
            assert_eq!(before.survey().unmet, after.survey().unmet);
        }
    }
}

#[test]
fn a_hundred_digs_make_a_small_save() {
    let (mut cave, mut rng) = (CaveWorld::generate(&Recipe::default(), 0).unwrap(), Seed(0).rng());
    for _ in 0..100 {
        let center = Vec3::new(rng.between(3.0, 61.0), rng.between(-29.0, -3.0), rng.between(3.0, 61.0));
        cave.dig(Brush::sphere(center, 2.0)).unwrap();
    }
    let [durable, compact] = FORMS.map(|form| cave.to_bytes(form).len());
    assert!(durable < 400_000 && compact < 64_000, "{durable} and {compact} bytes");
}

/// An endless cave with a dig in each of a row of sectors, none of which is loaded, and the same with all loaded.
fn far_digs(pipeline: Pipeline) -> (CaveWorld, CaveWorld) {
    let mut loaded = CaveWorld::new(Generator::new(&endless(), 3).unwrap().with_pipeline(pipeline));
    for step in 0..40 {
        loaded.dig(Brush::sphere(Vec3::new(8.0 + 16.0 * step as f32, -8.0, 8.0), 1.0)).unwrap();
    }
    let mut unloaded = loaded.clone();
    loaded.sector_coords().for_each(|coord| unloaded.unload(coord));
    (unloaded, loaded)
}

#[test]
fn untouched_rock_costs_a_durable_save_little_and_it_opens_with_any_stages() {
    let (unloaded, loaded) = far_digs(Pipeline::default());
    let (small, whole) = (unloaded.to_bytes(Form::Durable), loaded.to_bytes(Form::Durable));
    assert!(5 * small.len() < whole.len(), "{} and {} bytes", small.len(), whole.len());
    for pipeline in [Pipeline::default(), other_stages()] {
        let once = CaveWorld::from_bytes(&small, pipeline.clone()).unwrap();
        let mut twice = CaveWorld::from_bytes(&once.to_bytes(Form::Durable), pipeline).unwrap();
        for coord in loaded.saved_sectors() {
            twice.load(GridBox::sized(coord.0, IVec3::ONE)).unwrap();
            let samples = loaded.grid().samples_of(coord);
            assert!(twice.samples(samples) == loaded.samples(samples), "{coord}");
            assert_eq!(twice.sector(coord).unwrap().veins(), loaded.sector(coord).unwrap().veins());
        }
    }
    // Sectors that were whole in a save shrink once they have been unloaded.
    let mut reopened = load(&whole).unwrap();
    loaded.sector_coords().for_each(|coord| reopened.unload(coord));
    assert!(reopened.to_bytes(Form::Durable) == small);
}

#[test]
fn unloaded_sectors_that_a_games_own_stages_made_outlive_those_stages() {
    let (unloaded, loaded) = far_digs(other_stages());
    let mut opened = reloaded(&unloaded, Form::Durable);
    for coord in loaded.saved_sectors() {
        opened.load(GridBox::sized(coord.0, IVec3::ONE)).unwrap();
        let samples = loaded.grid().samples_of(coord);
        assert!(opened.samples(samples) == loaded.samples(samples), "{coord}");
    }
    assert!(matches!(load(&unloaded.to_bytes(Form::Compact)), Err(LoadError::DifferentBase { .. })));
}

#[test]
fn edits_are_never_laid_on_other_rock() {
    let (unloaded, _) = far_digs(Pipeline::default());
    for form in FORMS {
        let mut bytes = unloaded.to_bytes(form);
        bytes[SEED] += 1;
        assert!(matches!(load(&resealed(bytes)), Err(LoadError::DifferentBase { .. })));
    }
    let opened = CaveWorld::from_bytes(&unloaded.to_bytes(Form::Compact), other_stages());
    assert!(matches!(opened, Err(LoadError::DifferentBase { .. })));
}

#[test]
fn a_loader_that_was_overtaken_does_not_undo_edits() {
    let mut cave = CaveWorld::generate(&endless(), 1).unwrap();
    for x in [4.0, 12.0] {
        cave.unload(ORIGIN);
        let stale = cave.loader(ORIGIN);
        cave.fill(Brush::sphere(Vec3::new(x, -8.0, 8.0), 3.0)).unwrap();
        cave.dig(Brush::sphere(Vec3::new(x, -8.0, 8.0), 1.0)).unwrap();
        let edited = cave.clone();
        cave.unload(ORIGIN);
        cave.insert(stale().unwrap());
        assert_same(&cave, &edited);
    }
}

#[test]
fn a_bounded_cave_outlives_its_generator_even_where_it_is_unedited_and_unloaded() {
    let mut cave = CaveWorld::generate(&linked_levels(), 2).unwrap();
    cave.unload(SectorCoord::new(0, -1, 0));
    let later = CaveWorld::from_bytes(&cave.to_bytes(Form::Durable), other_stages()).unwrap();
    assert_eq!(later.sectors().len(), 1);
    assert_same(&later, &cave);
    // Its late joiners have the later generator too.
    assert_same(&CaveWorld::from_bytes(&later.to_bytes(Form::Compact), other_stages()).unwrap(), &cave);
}

#[test]
fn a_compact_save_is_refused_on_another_base() {
    for recipe in [endless(), linked_levels()] {
        let generator = Generator::new(&recipe, 2).unwrap().with_pipeline(other_stages());
        let bytes = CaveWorld::new(generator).to_bytes(Form::Compact);
        assert_eq!(load(&bytes).err(), Some(LoadError::DifferentBase { sector: ORIGIN }));
        assert!(CaveWorld::from_bytes(&bytes, other_stages()).is_ok());
    }
}

/// A cave that holds `sectors` as one seed made them and makes the rest from another, which changes
/// the noise and the portals as a new generator might.
fn under_another_generator(recipe: &Recipe, seed: u8, sectors: &[SectorCoord]) -> (CaveWorld, CaveWorld) {
    let mut old = CaveWorld::new(Generator::new(recipe, u64::from(seed)).unwrap());
    for &sector in sectors {
        old.mine(VeinId { sector, index: 0 }, 0.5).unwrap();
    }
    let mut bytes = old.to_bytes(Form::Durable);
    assert_eq!(std::mem::replace(&mut bytes[SEED], seed + 50), seed);
    (old, load(&resealed(bytes)).unwrap())
}

#[test]
fn new_sectors_meet_saved_ones_that_another_generator_made() {
    let recipe = Recipe { sector_chunks: [2, 1, 2].into(), ..endless() };
    // The sector between these three must meet them all.
    let saved = [SectorCoord::new(0, -1, 0), SectorCoord::new(1, -1, 1), SectorCoord::new(1, 0, 0)];
    for seed in 0..3 {
        let (old, mut cave) = under_another_generator(&recipe, seed, &saved);
        let (grid, area) = (cave.grid(), GridBox { min: IVec3::new(-1, -2, -1), max: IVec3::new(2, 0, 2) });
        let mut plain = CaveWorld::new(cave.generator().clone());
        cave.load(area).unwrap();
        plain.load(area).unwrap();
        let mut misfits = 0;
        for coord in saved {
            let samples = grid.samples_of(coord);
            assert!(cave.samples(samples) == old.samples(samples));
            for portal in &cave.sector(coord).unwrap().survey().portals {
                let beyond = cave.sector(coord + portal.toward).unwrap().survey();
                let twin = beyond.portals.iter().find(|twin| twin.toward == -portal.toward).unwrap();
                assert!(twin.path[0].distance(portal.path[2]) < 1e-3);
                assert!(beyond.unmet.is_empty(), "seed {seed}: {:?}", beyond.unmet);
                assert_eq!(cave.region_at(portal.path[0]), cave.region_at(cave.entrance().unwrap()));
                assert_eq!(cave.region_at(portal.path[0]), cave.region_at(twin.path[0]));
                // The face, less its edges, where four sectors meet.
                let face = samples.grown(-1).moved(portal.toward);
                for at in face.iter().filter(|&at| !samples.contains(at + portal.toward)) {
                    assert_eq!(cave.sample(at), cave.sample(at + portal.toward), "seed {seed}, at {at}");
                    misfits +=
                        usize::from((cave.sample(at) < SOLID) != (plain.sample(at + portal.toward) < SOLID));
                }
            }
        }
        assert!(misfits > 1000, "the generators hardly differ: {misfits}");
        // Only the neighbours change, and they still meet their own.
        let gap = |coord: IVec3| saved.map(|saved| (saved.0 - coord).abs().element_sum()).into_iter().min();
        for coord in area.iter().filter(|&coord| gap(coord) > Some(1)) {
            let samples = grid.samples_of(SectorCoord(coord));
            let beyond = IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            for step in beyond.filter(|&step| gap(coord + step) > Some(0)) {
                let reach = samples.union(samples.moved(step));
                assert!(cave.samples(reach) == plain.samples(reach), "seed {seed}: {coord} towards {step}");
            }
        }
    }
}

#[test]
fn a_new_level_meets_the_shaft_through_a_saved_floor() {
    let (_, mut cave) = under_another_generator(&linked_levels(), 1, &[ORIGIN]);
    cave.load_within(cave.generator().sectors());
    let lower = cave.sector(SectorCoord::new(0, -1, 0)).unwrap().survey();
    assert_eq!(lower.unmet, []);
    assert_eq!(lower.portals[0].path[1], cave.sector(ORIGIN).unwrap().survey().portals[0].path[1]);
    assert_eq!(cave.region_at(lower.anchors[0].position), cave.region_at(cave.entrance().unwrap()));
}

#[test]
fn a_fitted_cave_stays_the_same_through_further_saves() {
    for seed in 0..4 {
        let (_, mut plain) =
            under_another_generator(&endless(), seed, &[ORIGIN, SectorCoord::new(-1, -1, 0)]);
        let mut saved = plain.clone();
        play_with_saves(&mut plain, &mut saved, 6 + 6 * usize::from(seed), &mut Seed(seed.into()).rng());
    }
}

/// The fixture is never made again. If this fails, players' saves no longer open as they did.
#[test]
fn the_version_1_fixture_opens() {
    let mut cave = load(VERSION_1).unwrap();
    let far = SectorCoord::new(-3, -1, 2);
    assert_eq!((cave.generator().seed(), cave.edit_count()), (Seed(8), 5));
    assert_eq!((cave.state_hash(), cave.sample_hash()), (0xb94e_5ab9_a4ab_6313, 0xdf48_0258_7a62_9277));
    assert_eq!((cave.saved_sectors(), cave.sectors().len()), (vec![ORIGIN, far], 1));

    let sector = cave.sector(ORIGIN).unwrap();
    let large = sector.regions().filter(|region| region.samples > 100);
    let large: Vec<_> = large.map(|region| (region.samples, region.open)).collect();
    assert_eq!(large, [(3376, true), (220, true), (177, false)]);
    let broken_into = cave.region_at(Vec3::new(10.0, -8.5, 9.5)).unwrap();
    assert_eq!((broken_into.open, broken_into.volume_m3), (true, 27.5));
    let mined = [0, 1].map(|index| VeinId { sector: ORIGIN, index });
    let mined = mined.map(|id| (cave.mineral(id).unwrap().name.as_str(), cave.vein(id).unwrap().integrity));
    assert_eq!((sector.veins().len(), mined), (21, [("quartz", 0.0), ("quartz", 0.75)]));
    assert_eq!(sector.veins()[0].position, Vec3::new(11.0, -7.9291043, 4.5));
    let fallen: Vec<usize> = (0..sector.props().len()).filter(|&n| !sector.props()[n].supported).collect();
    assert_eq!((sector.props().len(), fallen), (29, vec![17]));
    assert_eq!(cave.prop_name(PropId { sector: ORIGIN, index: 17 }), Some("moss"));
    let survey = sector.survey();
    assert_eq!((survey.anchors[0].name.as_str(), survey.portals.len(), survey.routes.len()), ("camp", 5, 5));

    cave.load(GridBox::sized(far.0, IVec3::ONE)).unwrap();
    let dug = cave.region_at(Vec3::new(-40.0, -24.0, 40.0));
    assert!(dug.unwrap().open);
    assert_eq!(cave.sample_hash(), 0xe42a_4743_c5fb_a98b);
    assert!(!cave.meshes(View::Drawn).is_empty());
}

#[test]
fn a_newer_format_and_other_files_are_named() {
    let mut newer = VERSION_1.to_vec();
    newer[8..12].copy_from_slice(&(FORMAT_VERSION + 1).to_le_bytes());
    let error = load(&resealed(newer)).err().unwrap();
    assert_eq!(error, LoadError::Newer { version: FORMAT_VERSION + 1 });
    assert!(error.to_string().contains("newer release"));
    assert_eq!(load(b"(levels: [])").err(), Some(LoadError::NotASave));
    assert_eq!(load(&[VERSION_1, b"\n"].concat()).err(), Some(LoadError::Damaged));
}

#[test]
fn a_section_from_a_later_release_is_refused_by_name_and_not_dropped() {
    let mut bytes = load(VERSION_1).unwrap().to_bytes(Form::Durable);
    bytes.splice(20..20, *b"LAVA\x02\0\0\0\x07\x07");
    let length = bytes.len() as u64;
    bytes[12..20].copy_from_slice(&length.to_le_bytes());
    assert_eq!(load(&resealed(bytes)).err(), Some(LoadError::UnknownSection { tag: "LAVA".into() }));
}

fn small_saves() -> [Vec<u8>; 2] {
    let mut cave = CaveWorld::generate(&endless(), 5).unwrap();
    cave.dig(Brush::sphere(Vec3::new(8.0, -8.0, 8.0), 3.0)).unwrap();
    cave.mine(VeinId::default(), 0.3).unwrap();
    FORMS.map(|form| cave.to_bytes(form))
}

/// Changes a few bytes, as often as not near an end, where the structure is.
fn corrupt(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let (anywhere, near_end) = (rng.below(bytes.len()), rng.below(bytes.len().min(2500)));
    let at = [anywhere, near_end, bytes.len() - 1 - near_end][rng.below(3)];
    bytes[at] ^= 1 + rng.below(255) as u8;
    let filler = [0, 0xff, 0x7f, rng.bits() as u8][rng.below(4)];
    bytes[at + 1..].iter_mut().take([0, 0, 3, 9][rng.below(4)]).for_each(|byte| *byte = filler);
    bytes
}

#[test]
fn every_truncation_and_ten_thousand_corruptions_are_refused() {
    let mut rng = Seed(6).rng();
    for bytes in small_saves() {
        for length in 0..bytes.len() {
            assert!(matches!(load(&bytes[..length]), Err(LoadError::Truncated { .. })), "at {length} bytes");
        }
        assert!((0..10_000).all(|_| load(&corrupt(&bytes, &mut rng)).is_err()));
    }
}

#[test]
fn nonsense_under_a_right_checksum_is_refused_or_safe_to_play() {
    let (mut rng, mut played, mut invalid) = (Seed(7).rng(), 0, 0);
    let mut unloaded = load(&small_saves()[0]).unwrap();
    unloaded.dig(Brush::sphere(Vec3::new(24.0, -8.0, 8.0), 3.0)).unwrap();
    unloaded.saved_sectors().into_iter().for_each(|coord| unloaded.unload(coord));
    for bytes in small_saves().into_iter().chain([VERSION_1.to_vec(), unloaded.to_bytes(Form::Durable)]) {
        for _ in 0..run_length(80, 250) {
            let mut cave = match load(&resealed(corrupt(&bytes, &mut rng))) {
                Ok(cave) => cave,
                Err(error) => {
                    invalid += usize::from(matches!(error, LoadError::Invalid { .. }));
                    continue;
                }
            };
            played += 1;
            cave.load_within(GridBox::sized(IVec3::ZERO, IVec3::new(2, 1, 1)));
            for chunk in cave.chunks() {
                assert!(cave.visible_veins(chunk).all(|(id, _)| cave.mineral(id).is_some()));
                assert!(cave.visible_props(chunk).all(|(id, _)| cave.prop_name(id).is_some()));
            }
            while cave.undo().is_ok() {}
            while cave.redo().is_ok() {}
            cave.dig(Brush::sphere(Vec3::new(8.0, -8.0, 8.0), 5.0)).unwrap();
            assert!(cave.meshes(View::Open).iter().all(|(_, mesh)| !mesh.is_empty()));
            assert_eq!(reloaded(&cave, Form::Durable).state_hash(), cave.state_hash());
        }
    }
    assert!(played > 50 && invalid > 50, "{played} played, {invalid} invalid");
}

#[test]
fn files_come_back_and_failures_name_them() {
    let (cave, folder) = (load(VERSION_1).unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("slot.cavesave");
    cave.to_file(&path, Form::Durable).unwrap();
    assert_same(&CaveWorld::from_file(&path, Pipeline::default()).unwrap(), &cave);
    for unwritable in [folder.path().join("missing/slot.cavesave"), path.join("slot"), folder.path().into()] {
        let error = cave.to_file(&unwritable, Form::Durable).unwrap_err();
        assert!(matches!(error, FileError::Write { .. }));
        assert!(error.to_string().contains(unwritable.to_str().unwrap()));
        assert!(matches!(
            CaveWorld::from_file(&unwritable, Pipeline::default()),
            Err(FileError::Read { .. })
        ));
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    #[cfg(unix)]
    {
        let link = folder.path().join("link");
        std::os::unix::fs::symlink(&path, &link).unwrap();
        cave.to_file(&link, Form::Compact).unwrap();
        assert!(link.is_symlink() && std::fs::read(&path).unwrap() == cave.to_bytes(Form::Compact));
    }
}

#[test]
fn a_read_only_file_is_left_alone() {
    let (cave, folder) = (load(VERSION_1).unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("slot.cavesave");
    std::fs::write(&path, "precious").unwrap();
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    assert!(cave.to_file(&path, Form::Durable).unwrap_err().to_string().ends_with("it is read-only"));
    assert!(check_writable(&path).is_err() && check_writable(folder.path().join("new")).is_ok());
    assert_eq!(
        (std::fs::read(&path).unwrap(), std::fs::read_dir(&folder).unwrap().count()),
        ("precious".into(), 1)
    );
}

#[cfg(unix)]
#[test]
fn links_are_followed_to_a_file_that_is_not_there_yet() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (cave, folder) = (load(VERSION_1).unwrap(), tempfile::tempdir().unwrap());
    let at = |name: &str| folder.path().join(name);
    std::fs::create_dir(at("saves")).unwrap();
    for (target, link) in [("saves/latest", "slot"), ("../real", "saves/latest"), ("ring", "ring")] {
        symlink(target, at(link)).unwrap();
    }
    cave.to_file(at("slot"), Form::Durable).unwrap();
    assert!(at("slot").is_symlink() && at("saves/latest").is_symlink());
    assert!(std::fs::read(at("real")).unwrap() == cave.to_bytes(Form::Durable));
    assert_eq!(at("real").metadata().unwrap().permissions().mode() & 0o111, 0);
    assert!(cave.to_file(at("ring"), Form::Durable).is_err() && at("ring").is_symlink());
}

mod killed {
    use std::{
        env, fs,
        io::{BufRead, BufReader},
        process::{Command, Stdio},
        time::{Duration, Instant},
    };

    use super::*;

    const PATH_VARIABLE: &str = "CAVES_TEST_SAVE_PATH";

    fn two_caves() -> [CaveWorld; 2] {
        let mut caves = [(); 2].map(|()| load(VERSION_1).unwrap());
        caves[1].fill(Brush::sphere(Vec3::new(8.0, -8.0, 8.0), 6.0)).unwrap();
        caves
    }

    #[test]
    #[ignore = "the process that the test below starts and kills"]
    fn saver() {
        let Some(path) = env::var_os(PATH_VARIABLE) else { return };
        let (caves, started) = (two_caves(), Instant::now());
        eprintln!("saving");
        // It stops by itself if whoever started it is gone.
        for cave in caves.iter().rev().cycle().take_while(|_| started.elapsed().as_secs() < 60) {
            cave.to_file(&path, Form::Durable).unwrap();
        }
    }

    #[test]
    fn a_process_killed_while_saving_leaves_the_old_save_or_the_new() {
        let (folder, mut rng) = (tempfile::tempdir().unwrap(), Seed(8).rng());
        let path = folder.path().join("slot.cavesave");
        let saves = two_caves().map(|cave| cave.to_bytes(Form::Durable));
        let (mut found, mut window) = ([0; 2], 0.004);
        for _ in 0..crate::length::run_length(40, 200) {
            fs::write(&path, &saves[0]).unwrap();
            let mut child = Command::new(env::current_exe().unwrap())
                .args(["--exact", "saves::killed::saver", "--ignored", "--nocapture"])
                .env(PATH_VARIABLE, &path)
                .stdout(Stdio::null())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap();
            let said = BufReader::new(child.stderr.take().unwrap()).lines().next();
            std::thread::sleep(Duration::from_secs_f32(rng.between(0.0, window)));
            child.kill().unwrap();
            child.wait().unwrap();
            assert_eq!(said.unwrap().unwrap(), "saving");
            let bytes = fs::read(&path).unwrap();
            found[saves.iter().position(|save| *save == bytes).expect("the file is one of the saves")] += 1;
            // On a slow disk, wait longer, so that some kills come after a save.
            window *= if found[1] == 0 && window < 0.5 { 1.1 } else { 1.0 };
        }
        assert!(found[0] > 0 && found[1] > 0, "{found:?}");
    }
}

#[test]
fn both_forms_hold_a_games_own_data_and_an_undo_leaves_it() {
    let mut cave = CaveWorld::generate(&Recipe::default(), 1).unwrap();
    cave.dig(Brush::sphere(Vec3::new(9.0, -9.0, 9.0), 2.0)).unwrap();
    let (hash, data): (u64, Vec<u8>) = (cave.state_hash(), (0..=255).collect());
    cave.set_game_data(&data).unwrap();
    assert_eq!(cave.state_hash(), hash);
    cave.undo().unwrap();
    let too_much = vec![0; caves_core::save::MAX_GAME_DATA + 1];
    assert!(cave.set_game_data(&too_much).unwrap_err().to_string().contains("268435457 bytes"));
    for form in [Form::Durable, Form::Compact] {
        assert_eq!(
            CaveWorld::from_bytes(&cave.to_bytes(form), Pipeline::default()).unwrap().game_data(),
            data
        );
    }
}

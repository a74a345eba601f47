//! A headless app with meshes and physics, whose frames are each a sixtieth of a second.

use std::time::{Duration, Instant};

use bevy::{
    ecs::{schedule::SingleThreadedExecutor, system::RunSystemOnce},
    prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_caves::{
    caves_core::{Deposit, DepositForm, Draft, Geology, Pipeline},
    *,
};
use bevy_rapier3d::prelude::*;

pub use crate::length::run_length;

pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// In the open room of the [`quarry`], 3 m above its flat floor.
pub const ROOM: Vec3 = Vec3::new(16.0, -9.0, 16.0);
pub const FLOOR: f32 = -12.1;
/// In its sealed hall, which runs 20 m either way along x.
pub const SEALED: Vec3 = Vec3::new(70.0, -16.0, 16.0);

/// Solid rock with a flat room and a sealed hall.
pub fn quarry() -> Cave {
    let recipe = r#"(sector_chunks: (6, 2, 2), levels: [(
        caverns: (threshold: Fixed(3)), volume_percent: (0, 100), protected: [Walls(1), Floor(1), Top(1)],
        anchors: [(name: "entrance", position: (16, -9, 16), open: true), (name: "door", position: (18, -9, 16))],
        links: [("entrance", "door")], props: [(name: "barrel", density: 0.1)],
    )])"#;
    let rooms = ("rooms", |draft: &mut Draft| {
        draft.carve(&Shape::Box {
            center: ROOM,
            half_size: Vec3::new(13.0, ROOM.y - FLOOR, 13.0),
            rotation: Vec3::ZERO,
        });
        draft.carve(&Shape::Capsule {
            start: SEALED - Vec3::X * 16.0,
            end: SEALED + Vec3::X * 16.0,
            radius: 4.0,
        });
    });
    Cave::default()
        .with_recipe(Recipe::from_ron(recipe).unwrap())
        .with_pipeline(Pipeline::default().with(rooms))
}

/// The middle of a stone that hangs from the roof of the [`rich_quarry`], once [`cut`] has freed it.
pub const STONE: Vec3 = Vec3::new(9.0, -8.3, 9.0);
/// The limestone of the [`rich_quarry`] lies on granite at this height.
pub const GRANITE: f32 = -14.0;

/// The [`quarry`], with materials and with rock that falls. It has no gold until some is painted.
pub fn rich_quarry() -> Cave {
    let plain = quarry();
    let mut recipe = plain.recipe.get(None).unwrap().clone();
    let granite = Deposit::new("granite", DepositForm::Mass).below(-GRANITE);
    recipe.materials = vec![caves_core::Material { name: "gold".into(), ore: true, ..default() }];
    recipe.levels[0].geology = Some(Geology { tilt: 0.0, fold: 0.0, deposits: vec![granite], ..default() });
    recipe.levels[0].rock_falls = true;
    let stone = ("stone", |draft: &mut Draft| {
        draft.fill(&Shape::Capsule { start: STONE.with_y(-5.0), end: STONE.with_y(-9.0), radius: 0.7 })
    });
    let pipeline = Pipeline::clone(plain.pipeline.as_ref().unwrap()).with(stone);
    plain.with_recipe(recipe).with_pipeline(pipeline)
}

/// The dig that frees the [`STONE`].
pub fn cut() -> Brush {
    Brush::cuboid(STONE.with_y(-6.6), Vec3::new(1.5, 0.4, 1.5))
}

/// A place for a cave that is moved, turned and scaled.
pub fn askew() -> Transform {
    Transform::from_xyz(70.0, 5.0, -30.0)
        .with_rotation(Quat::from_rotation_y(1.1) * Quat::from_rotation_z(0.1))
        .with_scale(Vec3::splat(2.0))
}

pub fn preset(name: &str) -> Recipe {
    Recipe::from_ron(std::fs::read(format!("assets/caves/{name}.cave.ron")).unwrap()).unwrap()
}

/// The events of one kind so far.
#[derive(Resource, Deref, DerefMut)]
struct Heard<E>(Vec<E>);

#[derive(Deref, DerefMut)]
pub struct Game(App);

impl Game {
    pub fn new() -> Self {
        Self::with(AssetPlugin { watch_for_changes_override: Some(false), ..default() }, ())
    }

    pub fn with<M>(assets: AssetPlugin, more: impl bevy::app::Plugins<M>) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, assets))
            .init_asset::<Mesh>()
            .add_plugins((RapierPhysicsPlugin::<NoUserData>::default(), CavePlugin::default()))
            .add_plugins(more);
        Self::of(app)
    }

    /// An app that already has its plugins.
    pub fn of(mut app: App) -> Self {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        // Tests already run side by side, and unoptimised threads cost more than most systems do.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        let mut game = Self(app);
        game.listen::<CaveReady>()
            .listen::<CaveFailed>()
            .listen::<CaveOpened>()
            .listen::<CaveDug>()
            .listen::<CaveStruck>()
            .listen::<CaveUndone>()
            .listen::<LiquidBreached>()
            .listen::<Submerged>()
            .listen::<Surfaced>()
            .listen::<RockFell>()
            .listen::<CaveUnlocked>()
            .listen::<VeinMined>()
            .listen::<CaveEdited>()
            .listen::<CaveEditFailed>()
            .listen::<CaveUnmet>()
            .listen::<PropTaken>()
            .listen::<Uprooted>();
        game.listen::<CaveSaved>().listen::<CaveSaveFailed>().listen::<PropUnsupported>().finish();
        game
    }

    /// An app with no meshes and no physics.
    pub fn bare() -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, CavePlugin::default()));
        Self::of(app)
    }

    /// An app whose cave is ready.
    pub fn started(cave: impl Bundle) -> (Self, Entity) {
        Self::new().with_cave(cave)
    }

    /// The same app, once this cave is ready.
    pub fn with_cave(mut self, cave: impl Bundle) -> (Self, Entity) {
        let cave = self.spawn(cave);
        self.await_event::<CaveReady>();
        (self, cave)
    }

    pub fn listen<E: Event + Clone>(&mut self) -> &mut Self {
        self.insert_resource(Heard::<E>(Vec::new()))
            .add_observer(|event: On<E>, mut heard: ResMut<Heard<E>>| heard.push(event.clone()));
        self
    }

    /// The events since this was last asked.
    pub fn heard<E: Event>(&mut self) -> Vec<E> {
        std::mem::take(&mut self.world_mut().resource_mut::<Heard<E>>().0)
    }

    pub fn await_event<E: Event>(&mut self) -> E {
        self.until(|game| !game.world().resource::<Heard<E>>().is_empty());
        self.world_mut().resource_mut::<Heard<E>>().remove(0)
    }

    /// Steps until `is_done`. The time limit only turns a hang into a failure.
    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        self.update();
        while !is_done(self) {
            assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(1));
            self.update();
        }
    }

    /// Steps until a cave has all that is wanted of it.
    pub fn settle(&mut self, cave: Entity) {
        self.until(|game| game.get::<CaveProgress>(cave).is_done());
    }

    pub fn step(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.update());
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    pub fn get_mut<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.get::<Transform>(entity).translation
    }

    pub fn count<C: Component>(&mut self) -> usize {
        self.world_mut().query::<&C>().iter(self.world()).count()
    }

    pub fn all<C: Component>(&mut self) -> Vec<Entity> {
        let mut all: Vec<_> =
            self.world_mut().query_filtered::<Entity, With<C>>().iter(self.world()).collect();
        all.sort_unstable();
        all
    }

    pub fn caves<T: 'static>(&mut self, action: impl Fn(&mut Caves) -> T + Send + Sync + 'static) -> T {
        self.world_mut().run_system_once(move |mut caves: Caves| action(&mut caves)).unwrap()
    }

    /// As one system of a game would. Its `Commands` come last, and so are applied after those of `Caves`.
    pub fn act<T: 'static>(
        &mut self,
        action: impl Fn(&mut Caves, &mut Commands) -> T + Send + Sync + 'static,
    ) -> T {
        let system = move |mut caves: Caves, mut commands: Commands| action(&mut caves, &mut commands);
        self.world_mut().run_system_once(system).unwrap()
    }

    /// Whether each chunk's entity has the very triangles that the cave would give now, with their shade and materials.
    pub fn meshes_are_current(&mut self) -> bool {
        let mut chunks = self.world_mut().query::<(&CaveChunk, &ChildOf, Option<&Mesh3d>)>();
        chunks.iter(self.world()).all(|(chunk, parent, mesh)| {
            let mesh = mesh.map(|mesh| self.world().resource::<Assets<Mesh>>().get(mesh).unwrap());
            let drawn = mesh.map(|mesh| {
                let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
                mesh.indices().unwrap().iter().map(|index| positions[index]).collect::<Vec<_>>()
            });
            let cave = self.get::<LoadedCave>(parent.parent());
            let wanted = cave.mesh(chunk.coord, caves_core::View::Drawn);
            let corners = wanted.indices.iter().map(|&index| wanted.positions[index as usize]);
            drawn == (!wanted.is_empty()).then(|| corners.collect())
                && mesh.is_none_or(|mesh| is_coated(mesh, cave, chunk.coord, &wanted))
        })
    }
}

fn is_coated(
    mesh: &Mesh,
    cave: &LoadedCave,
    chunk: caves_core::ChunkCoord,
    wanted: &caves_core::Mesh,
) -> bool {
    let [shades, materials] = [Mesh::ATTRIBUTE_COLOR, CaveChunk::ATTRIBUTE_MATERIALS]
        .map(|attribute| mesh.attribute(attribute).unwrap().get_bytes().as_chunks::<4>().0);
    let sector = cave.grid().sector_of(chunk);
    let (ambient, made_of) = (cave.ambient_light(chunk, wanted), cave.vertex_materials(chunk, wanted));
    let (covers, host) =
        ([cave.calcite(sector, wanted), cave.turf(chunk, wanted)], cave.host_material(sector));
    (0..ambient.len()).all(|n| {
        let nibble = |which: usize| covers[which].as_ref().map_or(0, |cover| (cover[n] * 15.0 + 0.5) as u8);
        shades[n][0] == (ambient[n] * 255.0 + 0.5) as u8
            && !shades[n][3] == nibble(0) + 16 * nibble(1)
            && materials[n][0] == made_of.as_ref().map_or(host, |all| all[n].material).0
    })
}

//! The entities that the plugin spawns agree with their caves.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy_caves::*;

use crate::harness::*;

/// Each piece has a cave, and is somewhere.
pub fn check_debris(game: &mut Game) {
    for piece in game.all::<Debris>() {
        assert!(game.world().get::<LoadedCave>(game.get::<Debris>(piece).cave).is_some());
        assert!(game.get::<Transform>(piece).is_finite());
    }
}

/// Each vein that can be seen has one entity that shows its integrity, and no other vein has any. Each prop
/// that can be seen has one too.
pub fn check_fixtures(game: &mut Game) {
    let (chunks, veins, props) = (game.all::<CaveChunk>(), game.all::<CaveVein>(), game.all::<CaveProp>());
    let cave_of = |part| game.get::<ChildOf>(part).parent();
    let shown_vein = |&entity: &Entity| {
        let vein = game.get::<CaveVein>(entity);
        ((cave_of(entity), vein.id), vein.integrity)
    };
    let (mut wanted, shown_props) =
        (HashMap::new(), props.iter().map(|&prop| (cave_of(prop), game.get::<CaveProp>(prop).id)));
    for chunk in chunks {
        let (cave, coord) = (cave_of(chunk), game.get::<CaveChunk>(chunk).coord);
        let loaded = game.get::<LoadedCave>(cave);
        wanted.extend(loaded.visible_veins(coord).map(|(id, vein)| ((cave, id), vein.integrity)));
        for (id, _) in loaded.visible_props(coord) {
            assert_eq!(shown_props.clone().filter(|&shown| shown == (cave, id)).count(), 1, "{id:?}");
        }
    }
    assert_eq!(veins.len(), wanted.len());
    assert_eq!(veins.iter().map(shown_vein).collect::<HashMap<_, _>>(), wanted);
}

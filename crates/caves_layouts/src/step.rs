use std::{
    any::{Any, type_name},
    fmt::Debug,
};

use caves_seed::Rng;

use crate::{BadSetting, Bounds, Canvas};

/// One pass over a map. The built-in [`steps`](crate::steps) and your own are used alike.
///
/// ```
/// use caves_layouts::{Canvas, Cell, LayoutRecipe, Rng, Step, steps::Walk};
///
/// /// Copies floor from left to right and back.
/// #[derive(Debug)]
/// struct Mirror;
///
/// impl Step for Mirror {
///     fn apply(&self, canvas: &mut Canvas, _: &mut Rng) {
///         let last = canvas.bounds().size().x as i32 - 1;
///         for at in canvas.bounds().interior().cells() {
///             if canvas.grid().is_floor(at.with_x(last - at.x)) {
///                 canvas.set(at, Cell::Floor);
///             }
///         }
///     }
/// }
///
/// let layout = LayoutRecipe::new(41, 20).then(Walk::default()).then(Mirror).generate(7)?;
/// assert!(layout.grid.to_string().lines().all(|row| row.chars().eq(row.chars().rev())));
/// # Ok::<(), caves_layouts::LayoutError>(())
/// ```
pub trait Step: Any + Debug + Send + Sync {
    /// Changes the map. `rng` is this step's own, so what it draws affects no other step.
    ///
    /// It is only called with settings that [`Self::validate`] accepts for the canvas's bounds.
    fn apply(&self, canvas: &mut Canvas, rng: &mut Rng);

    /// Refuses settings that could never work within `bounds`, before any step runs.
    fn validate(&self, bounds: Bounds) -> Result<(), BadSetting> {
        let _ = bounds;
        Ok(())
    }

    /// What errors and playback call it: the name of its type, by default.
    fn name(&self) -> &'static str {
        let path = type_name::<Self>();
        let path = path.split_once('<').map_or(path, |(path, _)| path);
        path.rsplit_once("::").map_or(path, |(_, name)| name)
    }
}

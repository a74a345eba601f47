use std::{any::Any, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    Bsp, Cellular, DropPillars, DropRooms, Erode, JoinRooms, KeepLargest, Perlin, Rooms, Tunnel, Walk,
};
use crate::Step;

macro_rules! any_step {
    ($($step:ident),*) => {
        /// A step as a recipe holds it. Every [`Step`] converts into one.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum AnyStep {
            $(
                #[doc = concat!("See [`", stringify!($step), "`].")]
                $step($step),
            )*
            /// See [`KeepLargest`].
            KeepLargest,
            /// A step from another crate. A recipe that holds one cannot be serialised.
            #[serde(skip)]
            Custom(CustomStep),
        }

        impl AnyStep {
            /// The step inside.
            pub fn as_step(&self) -> &dyn Step {
                match self {
                    $(Self::$step(step) => step,)*
                    Self::KeepLargest => &KeepLargest,
                    Self::Custom(step) => &*step.0,
                }
            }
        }

        impl<S: Step> From<S> for AnyStep {
            fn from(step: S) -> Self {
                let any: &dyn Any = &step;
                $(
                    if let Some(step) = any.downcast_ref::<$step>() {
                        return Self::$step(step.clone());
                    }
                )*
                if any.is::<KeepLargest>() { Self::KeepLargest } else { Self::Custom(CustomStep(Arc::new(step))) }
            }
        }
    };
}

any_step!(Cellular, Perlin, Walk, Tunnel, Bsp, Rooms, Erode, DropRooms, DropPillars, JoinRooms);

/// A step from another crate. It is equal only to its own clones.
#[derive(Clone, Debug)]
pub struct CustomStep(Arc<dyn Step>);

impl PartialEq for CustomStep {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

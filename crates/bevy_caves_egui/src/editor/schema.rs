//! The fields and variants of a type, as its `Deserialize` implementation describes them.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::probe::{Kind, Step, probe};

/// What a value can hold.
pub(super) enum Schema {
    /// Nothing, as in a variant with no fields.
    Unit,
    Bool,
    Whole,
    Real,
    Text,
    Optional(Box<Schema>),
    List(Box<Schema>),
    /// Values by name.
    Map(Box<Schema>),
    Tuple(Vec<Schema>),
    Struct {
        fields: Vec<Member>,
        /// Whether every field may be left out.
        has_defaults: bool,
    },
    Enum(Vec<Member>),
    /// A type that holds itself, or one that takes any value.
    FreeForm,
}

/// A field or a variant.
pub(super) struct Member {
    pub name: &'static str,
    pub schema: Schema,
}

impl Schema {
    pub fn of<T: DeserializeOwned>() -> Self {
        Self::at::<T>(&[], &[])
    }

    /// `within` names the structs and enums that `path` passes through.
    fn at<T: DeserializeOwned>(path: &[Step], within: &[&str]) -> Self {
        let inner = |step, within: &[&str]| Self::at::<T>(&[path, &[step]].concat(), within);
        let members = |owner, names: &[&'static str], step: fn(&'static str) -> Step| {
            let within = [within, &[owner]].concat();
            names.iter().map(|&name| Member { name, schema: inner(step(name), &within) }).collect()
        };
        match probe::<T>(path) {
            Kind::Unit => Self::Unit,
            Kind::Bool => Self::Bool,
            Kind::Whole => Self::Whole,
            Kind::Real => Self::Real,
            Kind::Text => Self::Text,
            Kind::Optional => Self::Optional(inner(Step::Inside, within).into()),
            Kind::List => Self::List(inner(Step::Inside, within).into()),
            Kind::Map => Self::Map(inner(Step::Inside, within).into()),
            Kind::Tuple { length } => {
                let mut elements: Vec<Self> = Vec::new();
                for _ in 0..length {
                    let before = elements.iter().map(Self::blank).collect();
                    elements.push(inner(Step::Element { before }, within));
                }
                Self::Tuple(elements)
            }
            Kind::Struct { name, fields, has_defaults } if name.is_empty() || !within.contains(&name) => {
                Self::Struct { fields: members(name, fields, Step::Field), has_defaults }
            }
            Kind::Enum { name, variants } if !within.contains(&name) => {
                Self::Enum(members(name, variants, Step::Variant))
            }
            _ => Self::FreeForm,
        }
    }

    /// A value that the type accepts. It is the type's own default, if it declares one.
    pub fn blank(&self) -> Value {
        match self {
            Self::Unit | Self::Optional(_) => Value::Null,
            Self::Bool => false.into(),
            // Sizes and counts are valid at 1 more often than at 0.
            Self::Whole | Self::Real => 1.into(),
            Self::Text => "".into(),
            Self::List(_) => Value::Array(Vec::new()),
            Self::Tuple(elements) => elements.iter().map(Self::blank).collect(),
            Self::Struct { has_defaults: true, .. } | Self::Map(_) | Self::FreeForm => {
                Value::Object(Default::default())
            }
            Self::Struct { fields, .. } => {
                fields.iter().map(|field| (field.name, field.schema.blank())).collect()
            }
            Self::Enum(variants) => {
                variants.first().map_or(Value::Null, |first| first.holding(first.schema.blank()))
            }
        }
    }

    /// Whether it can be empty or off, which a type may write as nothing.
    pub fn may_be_left_out(&self) -> bool {
        matches!(self, Self::Optional(_) | Self::List(_) | Self::Map(_) | Self::Bool | Self::FreeForm)
    }

    /// Whether its controls need a section of their own.
    pub fn is_section(&self) -> bool {
        matches!(self, Self::Struct { .. } | Self::List(_) | Self::Map(_) | Self::FreeForm)
    }
}

impl Member {
    /// This variant, with `contents` in it if it has room for any.
    pub fn holding(&self, contents: Value) -> Value {
        match self.schema {
            Schema::Unit => self.name.into(),
            _ => Value::from_iter([(self.name, contents)]),
        }
    }
}

//! Asks a type what it expects at one place inside it.
//!
//! A probe is a deserializer that leads the type's visitor down a path, notes what is asked for at the end,
//! and then fails. No whole value is ever built.

use std::{cell::Cell, iter, slice};

use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor,
    value::{MapDeserializer, SeqDeserializer},
};
use serde_json::{Error, Value};

/// One step from a value to a part of it.
#[derive(Clone)]
pub(super) enum Step {
    /// Into an option, a list, or the values of a map.
    Inside,
    Field(&'static str),
    Variant(&'static str),
    /// Into a tuple, which must first be given the elements `before`.
    Element {
        before: Vec<Value>,
    },
}

/// What a type asked for.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Unit,
    Bool,
    Whole,
    Real,
    Text,
    Optional,
    List,
    Map,
    Tuple {
        length: usize,
    },
    Struct {
        /// Empty for the fields of a variant.
        name: &'static str,
        fields: &'static [&'static str],
        has_defaults: bool,
    },
    Enum {
        name: &'static str,
        variants: &'static [&'static str],
    },
    Other,
}

pub(super) fn probe<T: DeserializeOwned>(path: &[Step]) -> Kind {
    let found = Cell::new(Kind::Other);
    _ = T::deserialize(Probe { path, found: &found });
    found.get()
}

#[derive(Clone, Copy)]
struct Probe<'a> {
    path: &'a [Step],
    found: &'a Cell<Kind>,
}

impl<'a> Probe<'a> {
    /// The next step and the probe beyond it. At the end of the path, it reports `kind` instead.
    fn advance(self, kind: Kind) -> Result<(&'a Step, Self), Error> {
        match self.path.split_first() {
            Some((step, path)) => Ok((step, Self { path, ..self })),
            None => self.report(kind),
        }
    }

    fn report<T>(self, kind: Kind) -> Result<T, Error> {
        self.found.set(kind);
        Err(de::Error::custom("the probe has reached its end"))
    }
}

macro_rules! report {
    ($kind:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
            self.report(Kind::$kind)
        }
    )*};
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    report!(Other: deserialize_any);
    report!(Unit: deserialize_unit);
    report!(Bool: deserialize_bool);
    report!(Whole: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    report!(Whole: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    report!(Real: deserialize_f32 deserialize_f64);
    report!(Text: deserialize_str deserialize_string);
    serde::forward_to_deserialize_any!(char bytes byte_buf unit_struct identifier ignored_any);

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let (_, inside) = self.advance(Kind::Optional)?;
        visitor.visit_some(inside)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let (_, inside) = self.advance(Kind::List)?;
        visitor.visit_seq(SeqDeserializer::new(iter::once(inside)))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let (_, inside) = self.advance(Kind::Map)?;
        visitor.visit_map(MapDeserializer::new(iter::once(("key", inside))))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        match self.advance(Kind::Tuple { length })? {
            (Step::Element { before }, last) => visitor.visit_seq(Elements { before: before.iter(), last }),
            _ => self.report(Kind::Other),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if let [Step::Field(field), path @ ..] = self.path {
            return visitor.visit_map(MapDeserializer::new(iter::once((*field, Self { path, ..self }))));
        }
        let has_defaults = visitor.visit_map(MapDeserializer::new(iter::empty::<(&str, Self)>())).is_ok();
        self.report(Kind::Struct { name, fields, has_defaults })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.advance(Kind::Enum { name, variants })? {
            (&Step::Variant(name), contents) => visitor.visit_enum(Variant { name, contents }),
            _ => self.report(Kind::Other),
        }
    }
}

impl<'de> IntoDeserializer<'de, Error> for Probe<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Elements<'a> {
    before: slice::Iter<'a, Value>,
    last: Probe<'a>,
}

impl<'de> de::SeqAccess<'de> for Elements<'_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        match self.before.next() {
            Some(value) => seed.deserialize(value.clone()).map(Some),
            None => seed.deserialize(self.last).map(Some),
        }
    }
}

struct Variant<'a> {
    name: &'static str,
    contents: Probe<'a>,
}

impl<'de, 'a> de::EnumAccess<'de> for Variant<'a> {
    type Error = Error;
    type Variant = Probe<'a>;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Probe<'a>), Error> {
        Ok((seed.deserialize(IntoDeserializer::<Error>::into_deserializer(self.name))?, self.contents))
    }
}

impl<'de> de::VariantAccess<'de> for Probe<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.report(Kind::Unit)
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_struct("", fields, visitor)
    }
}

//! Binary glTF.

use std::io::{Error, Result, Write};

use caves_core::{Mesh, glam::Vec3};
use gltf_json::{
    Accessor, Buffer, Index, Material, Node, Root, Scene,
    accessor::{ComponentType, GenericComponentType, Type},
    buffer::{Target, View},
    extensions::material::{self as extensions, EmissiveStrength, EmissiveStrengthFactor},
    material::{EmissiveFactor, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor},
    mesh::{Mode, Primitive, Semantic},
    scene::UnitQuaternion,
    validation::Checked::Valid,
};

use crate::scene::{self, Color};

/// The extension that lets a material glow more brightly than white.
const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";

/// A document, and the slices that its buffer will be made of.
#[derive(Default)]
struct Glb<'a> {
    root: Root,
    /// What each of the document's materials was made from.
    finishes: Vec<&'a scene::Finish>,
    parts: Vec<&'a [u8]>,
    length: usize,
}

/// One of the two parts of a GLB file: its JSON, or its buffer.
struct Chunk<'a> {
    kind: [u8; 4],
    /// In bytes.
    length: usize,
    parts: Vec<&'a [u8]>,
}

pub fn write(file: &mut dyn Write, models: &[scene::Model]) -> Result<()> {
    let mut glb = Glb::default();
    let mut nodes = Vec::new();
    for model in models {
        let mesh = Some(glb.mesh(model));
        nodes.extend(model.places.iter().map(|place| {
            glb.root.push(Node {
                name: Some(model.name.clone()),
                mesh,
                translation: Some(place.translation.into()),
                rotation: Some(UnitQuaternion(place.rotation.normalize().into())),
                scale: Some([place.scale; 3]),
                ..Node::default()
            })
        }));
    }
    // A scene may not be empty, though a cave may.
    let children = (!nodes.is_empty()).then_some(nodes);
    let nodes = vec![glb.root.push(Node { name: Some("cave".into()), children, ..Node::default() })];
    glb.root.scene =
        Some(glb.root.push(Scene { nodes, name: None, extensions: None, extras: Default::default() }));
    glb.finish(file)
}

impl<'a> Glb<'a> {
    fn mesh(&mut self, model: &'a scene::Model) -> Index<gltf_json::Mesh> {
        let primitives = model.parts.iter().map(|part| self.primitive(part)).collect();
        self.root.push(gltf_json::Mesh {
            name: Some(model.name.clone()),
            primitives,
            weights: None,
            extensions: None,
            extras: Default::default(),
        })
    }

    fn primitive(&mut self, part: &'a scene::Part) -> Primitive {
        let Mesh { positions: points, normals, indices } = &part.mesh;
        let mut vectors = |values: &'a [[f32; 3]]| self.accessor(values, ComponentType::F32, Type::Vec3);
        let (positions, normals) = (vectors(points), vectors(normals));
        let points = points.iter().map(|&point| Vec3::from(point));
        let accessor = &mut self.root.accessors[positions.value()];
        accessor.min = points.clone().reduce(Vec3::min).map(|corner| corner.to_array().into());
        accessor.max = points.reduce(Vec3::max).map(|corner| corner.to_array().into());
        let colors = self.accessor::<Color>(&part.colors, ComponentType::U16, Type::Vec4);
        let attributes =
            [(Semantic::Positions, positions), (Semantic::Normals, normals), (Semantic::Colors(0), colors)];
        Primitive {
            attributes: attributes.into_iter().map(|(semantic, values)| (Valid(semantic), values)).collect(),
            indices: Some(self.accessor(indices, ComponentType::U32, Type::Scalar)),
            material: Some(self.material(&part.finish)),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: Default::default(),
        }
    }

    fn material(&mut self, finish: &'a scene::Finish) -> Index<Material> {
        if let Some(index) = self.finishes.iter().position(|&known| known == finish) {
            return Index::new(index as u32);
        }
        self.finishes.push(finish);
        let strength = finish.glow.max_element().max(1.0);
        let extensions = (strength > 1.0).then(|| {
            self.root.extensions_used = vec![EMISSIVE_STRENGTH.into()];
            let emissive_strength = EmissiveStrengthFactor(strength);
            extensions::Material { emissive_strength: Some(EmissiveStrength { emissive_strength }) }
        });
        self.root.push(Material {
            name: Some(finish.name.clone()),
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor(finish.color.extend(1.0).into()),
                metallic_factor: StrengthFactor(finish.metallic),
                roughness_factor: StrengthFactor(finish.roughness),
                ..Default::default()
            },
            emissive_factor: EmissiveFactor((finish.glow / strength).into()),
            extensions,
            ..Material::default()
        })
    }

    fn accessor<T: bytemuck::Pod>(
        &mut self,
        items: &'a [T],
        component: ComponentType,
        shape: Type,
    ) -> Index<Accessor> {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let target = if shape == Type::Scalar { Target::ElementArrayBuffer } else { Target::ArrayBuffer };
        let view = self.root.push(View {
            buffer: Index::new(0),
            byte_length: bytes.len().into(),
            byte_offset: Some(self.length.into()),
            byte_stride: None,
            name: None,
            target: Some(Valid(target)),
            extensions: None,
            extras: Default::default(),
        });
        self.parts.push(bytes);
        self.length += bytes.len();
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: items.len().into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(shape),
            min: None,
            max: None,
            name: None,
            normalized: component == ComponentType::U16,
            sparse: None,
            extensions: None,
            extras: Default::default(),
        })
    }

    fn finish(mut self, file: &mut dyn Write) -> Result<()> {
        let mut chunks = Vec::new();
        if self.length > 0 {
            let byte_length = self.length.into();
            self.root.push(Buffer {
                byte_length,
                name: None,
                uri: None,
                extensions: None,
                extras: Default::default(),
            });
            chunks.push(Chunk { kind: *b"BIN\0", length: self.length, parts: self.parts });
        }
        let mut json = self.root.to_vec()?;
        json.resize(json.len().next_multiple_of(4), b' ');
        chunks.insert(0, Chunk { kind: *b"JSON", length: json.len(), parts: vec![&json] });
        let total: usize = chunks.iter().map(|chunk| 8 + chunk.length).sum();
        let total =
            u32::try_from(12 + total).map_err(|_| Error::other("the mesh is over GLB's limit of 4 GB"))?;
        file.write_all([*b"glTF", 2u32.to_le_bytes(), total.to_le_bytes()].as_flattened())?;
        for Chunk { kind, length, parts } in chunks {
            file.write_all([(length as u32).to_le_bytes(), kind].as_flattened())?;
            parts.iter().try_for_each(|part| file.write_all(part))?;
        }
        Ok(())
    }
}

//! Reads a room from a Wavefront OBJ file, as Blender exports one.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::{
    Door, Marker, Room, RoomMesh, box_round,
    limits::MAX_MARKERS,
    obj_text::{self, ObjError, Statement, Welder, to_millimetres},
};
use crate::space::Triangle;

/// An object that stands for a door or a marker, and is no part of the surface.
struct StandIn {
    line: usize,
    name: String,
    is_door: bool,
    points: Vec<Vec3>,
}

#[derive(Default)]
struct Reader {
    vertices: Welder,
    triangles: Vec<[u32; 3]>,
    /// The line of each of the mesh's triangles.
    lines: Vec<usize>,
    stand_ins: Vec<StandIn>,
    is_in_stand_in: bool,
    /// Once a file has named an object, its groups are parts of objects, and are ignored.
    has_objects: bool,
}

impl Room {
    /// A room called `name`, from the bytes of an OBJ file of up to 16 MiB, in metres with y up.
    ///
    /// An object called `door`, or `door_NAME`, is a door at the middle of its base, which faces out through
    /// the nearest wall. One called `marker_NAME` is a marker at the middle of its base, which faces its tip
    /// if it has one, as a cone on its side does. All the other objects are the room's air, and must be closed.
    pub fn from_obj(name: impl Into<String>, bytes: impl AsRef<[u8]>) -> Result<Self, ObjError> {
        let refusal = |line, reason: String| ObjError { line, reason };
        let mut reader = Reader::default();
        obj_text::read(bytes.as_ref(), |statement| reader.read(statement))?;
        let Reader { vertices, triangles, lines, stand_ins, .. } = reader;
        let mesh = RoomMesh { vertices: vertices.points, triangles };
        if mesh.triangles.is_empty() {
            return Err(refusal(None, "the file has no faces, other than those of doors and markers".into()));
        } else if let Some(edge) = mesh.open_edge() {
            return Err(refusal(Some(lines[edge.triangle]), edge.to_string()));
        }
        let mut room = Self { name: name.into(), ..Self::default() };
        for stand_in in stand_ins {
            stand_in.add_to(&mut room, &mesh).map_err(|reason| refusal(Some(stand_in.line), reason))?;
        }
        Ok(Self { mesh: Some(mesh), ..room })
    }
}

impl Reader {
    fn read(&mut self, statement: Statement) -> Result<(), String> {
        match statement.keyword {
            "f" => self.add_face(statement.line, statement.points()?),
            kind @ ("o" | "g") if kind == "o" || !self.has_objects => {
                self.has_objects = kind == "o";
                self.start_object(statement.line, &statement.words.join(" "))
            }
            _ => Ok(()),
        }
    }

    fn start_object(&mut self, line: usize, title: &str) -> Result<(), String> {
        let (kind, rest) = title.split_at(title.find(['_', '.', ' ', '-']).unwrap_or(title.len()));
        let is_door = kind.eq_ignore_ascii_case("door");
        self.is_in_stand_in = is_door || kind.eq_ignore_ascii_case("marker");
        if !self.is_in_stand_in {
            return Ok(());
        } else if self.stand_ins.len() == MAX_MARKERS {
            return Err(format!("the limit is {MAX_MARKERS} doors and markers"));
        }
        let name = if rest.len() > 1 && !rest.starts_with('.') { &rest[1..] } else { title };
        // Blender numbers the copies of an object. Doors need the number, to tell them apart.
        let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let original = name.rsplit_once('.').filter(|(_, number)| !is_door && is_number(number));
        let name = original.map_or(name, |(original, _)| original).into();
        self.stand_ins.push(StandIn { line, name, is_door, points: Vec::new() });
        Ok(())
    }

    fn add_face(&mut self, line: usize, points: Vec<Vec3>) -> Result<(), String> {
        if points.len() < 3 {
            return Err("a face needs three vertices".into());
        } else if let Some(stand_in) = self.stand_ins.last_mut().filter(|_| self.is_in_stand_in) {
            stand_in.points.extend(points);
            return Ok(());
        }
        // A fan suits a concave face too: the triangles that stray outside it cancel each other.
        for pair in points[1..].windows(2) {
            let [a, b, c] = [points[0], pair[0], pair[1]];
            if a != b && b != c && c != a {
                let corners = [a, b, c].map(|point| self.vertices.weld(point));
                self.triangles.push(corners);
                self.lines.push(line);
            }
            if self.lines.len() > RoomMesh::MAX_TRIANGLES {
                return Err(format!("the limit is {} triangles: decimate the mesh", RoomMesh::MAX_TRIANGLES));
            }
        }
        Ok(())
    }
}

impl StandIn {
    fn add_to(&self, room: &mut Room, mesh: &RoomMesh) -> Result<(), String> {
        let name = self.name.clone();
        let (min, max) = box_round(self.points.iter().copied())
            .ok_or_else(|| format!("{name:?} has no faces: make it a plane, a cube or a cone"))?;
        let middle = min.midpoint(max);
        let position = to_millimetres(middle.with_y(min.y));
        if !self.is_door {
            room.markers.push(Marker {
                name,
                position,
                facing: self.tip().unwrap_or(Marker::default().facing),
            });
            return Ok(());
        }
        let is_wall = |face: &Triangle| face.normal().y.abs() < 0.7 * face.normal().length();
        let walls = mesh.outward_faces().filter(is_wall);
        let wall = walls.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
        let wall = wall.ok_or_else(|| format!("the door {name:?} has no wall to face out through"))?;
        room.doors.push(Door {
            name,
            position,
            facing: to_millimetres(wall.normal().with_y(0.0).normalize()),
        });
        Ok(())
    }

    /// The level direction of the one vertex that stands out furthest from the rest, if there is one.
    fn tip(&self) -> Option<Vec3> {
        let mut seen = FxHashSet::default();
        let points = self.points.iter().filter(|point| seen.insert(point.to_array().map(f32::to_bits)));
        let points: Vec<Vec3> = points.copied().collect();
        let mean = points.iter().sum::<Vec3>() / points.len() as f32;
        let offsets = points.iter().map(|point| point - mean);
        let tip = offsets.clone().max_by(|a, b| a.length().total_cmp(&b.length()))?;
        let is_alone = offsets.filter(|offset| offset.length() > 0.9 * tip.length()).count() == 1;
        let level = tip.with_y(0.0);
        (is_alone && level.length() > 0.5 * tip.length()).then(|| to_millimetres(level.normalize()))
    }
}

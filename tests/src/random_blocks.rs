//! Random buffer blocks, each with its GLSL and with values for it in both languages.

use std::fmt::Write;

use fastrand::Rng;

/// A scalar's GLSL name, the prefix of its vectors, its Rust type and its size.
pub type Scalar = (&'static str, &'static str, &'static str, usize);

/// The first three have matrices, so any choice of scalars starts with them.
pub const SCALARS: [Scalar; 12] = [
    ("float", "", "f32", 4),
    ("double", "d", "f64", 8),
    ("float16_t", "f16", "F16", 2),
    ("int", "i", "i32", 4),
    ("uint", "u", "u32", 4),
    ("bool", "b", "bool", 4),
    ("int8_t", "i8", "i8", 1),
    ("uint8_t", "u8", "u8", 1),
    ("int16_t", "i16", "i16", 2),
    ("uint16_t", "u16", "u16", 2),
    ("int64_t", "i64", "i64", 8),
    ("uint64_t", "u64", "u64", 8),
];

const HEADER: &str = "#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
layout(binding = 1, std430) buffer Copies { uint copies[]; };
";

const MOST_SCALARS: usize = 120;

#[derive(Clone)]
enum Type {
    Scalar(Scalar),
    Vector(Scalar, usize),
    Matrix(Scalar, usize, usize),
    Array(Box<Type>, usize),
    Struct(String, Vec<Type>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Buffer,
    Uniform,
    PushConstant,
}

/// One value of a block.
#[derive(Default)]
pub struct Filling {
    /// The block's struct as a Rust literal.
    pub header: String,
    /// The elements of its run-time array as a Rust literal.
    pub tail: Option<String>,
    /// Each scalar's GLSL path, GLSL type and value.
    pub scalars: Vec<(String, &'static str, u32)>,
}

/// A compute shader that copies each scalar of `block` to `copies`, and then gives it its value of
/// `after`.
pub struct Case {
    pub storage: Storage,
    pub source: String,
    pub before: Filling,
    pub after: Filling,
}

impl Type {
    /// Declares the structs that it makes up in `structs`.
    fn random(rng: &mut Rng, scalars: &[Scalar], depth: u32, structs: &mut String) -> Self {
        let any = scalars[if rng.u32(..3) == 0 { 0 } else { rng.usize(..scalars.len()) }];
        match rng.u32(..if depth == 0 { 6 } else { 10 }) {
            0..2 => Self::Scalar(any),
            2..5 => Self::Vector(any, rng.usize(2..=4)),
            5 => Self::Matrix(
                scalars[rng.usize(..5).saturating_sub(2)],
                rng.usize(2..=4),
                rng.usize(2..=4),
            ),
            6..8 => Self::Array(
                Box::new(Self::random(rng, scalars, depth - 1, structs)),
                rng.usize(1..=3),
            ),
            _ => {
                let members: Vec<_> = (0..rng.usize(1..=3))
                    .map(|_| Self::random(rng, scalars, depth - 1, structs))
                    .collect();
                let name = format!("S{}", structs.lines().count());
                let body: String = members
                    .iter()
                    .enumerate()
                    .map(|(at, ty)| ty.declare(&format!("m{at}")))
                    .collect();
                writeln!(structs, "struct {name} {{ {body}}};").unwrap();
                Self::Struct(name, members)
            }
        }
    }

    fn declare(&self, name: &str) -> String {
        match self {
            Self::Scalar(scalar) => format!("{} {name}; ", scalar.0),
            Self::Vector(scalar, count) => format!("{}vec{count} {name}; ", scalar.1),
            Self::Matrix(scalar, columns, rows) => {
                format!("{}mat{columns}x{rows} {name}; ", scalar.1)
            }
            Self::Array(element, length) => element.declare(&format!("{name}[{length}]")),
            Self::Struct(type_name, _) => format!("{type_name} {name}; "),
        }
    }

    /// No layout makes it larger.
    fn size_bound(&self) -> usize {
        match self {
            Self::Scalar(_) | Self::Vector(..) => 32,
            Self::Matrix(..) => 128,
            Self::Array(element, length) => element.size_bound() * length,
            Self::Struct(_, members) => members.iter().map(Self::size_bound).sum(),
        }
    }

    /// A random value as Rust. Its scalars are added to `filling`.
    fn fill(&self, rng: &mut Rng, path: &str, filling: &mut Filling) -> String {
        let (element, length) = match self {
            &Self::Scalar((glsl, _, rust, _)) => {
                let value = if rust == "bool" { rng.u32(0..=1) } else { rng.u32(1..=127) };
                filling.scalars.push((path.to_owned(), glsl, value));
                return match rust {
                    "bool" => (value == 1).to_string(),
                    "F16" => format!("F16::from_f32({value}.0)"),
                    _ => format!("{value}_{rust}"),
                };
            }
            Self::Struct(name, members) => {
                let field = |(at, ty): (usize, &Self)| {
                    format!("m{at}: {}.into(), ", ty.fill(rng, &format!("{path}.m{at}"), filling))
                };
                return format!(
                    "m::{name} {{ {}}}",
                    members.iter().enumerate().map(field).collect::<String>()
                );
            }
            &Self::Vector(scalar, count) => (Self::Scalar(scalar), count),
            &Self::Matrix(scalar, columns, rows) => (Self::Vector(scalar, rows), columns),
            Self::Array(element, length) => ((**element).clone(), *length),
        };
        let elements: Vec<_> =
            (0..length).map(|at| element.fill(rng, &format!("{path}[{at}]"), filling)).collect();
        format!("[{}]", elements.join(", "))
    }
}

/// The `layout(...)` of a member. `end` is an offset that the members before it do not reach.
fn qualifiers(rng: &mut Rng, ty: &Type, end: &mut usize) -> String {
    let mut qualifiers =
        vec![if rng.u32(..3) == 0 { "row_major" } else { "column_major" }.to_owned()];
    match rng.u32(..10) {
        0 => {
            let skew = if let Type::Scalar(scalar) = ty { scalar.3 * rng.usize(..4) } else { 0 };
            qualifiers.push(format!("offset = {}", *end + skew));
        }
        1 => {
            qualifiers.push(format!("align = {}", 8 << rng.u32(..4)));
            *end += 64;
        }
        _ => {}
    }
    *end += ty.size_bound();
    format!("layout({}) ", qualifiers.join(", "))
}

impl Case {
    pub fn random(rng: &mut Rng, scalars: &[Scalar], storage: Storage, packing: &str) -> Self {
        let mut attempts =
            std::iter::repeat_with(|| Self::attempt(rng, scalars, storage, packing)).flatten();
        attempts.next().unwrap()
    }

    fn attempt(rng: &mut Rng, scalars: &[Scalar], storage: Storage, packing: &str) -> Option<Self> {
        let mut structs = String::new();
        let members: Vec<_> =
            (0..rng.usize(1..=6)).map(|_| Type::random(rng, scalars, 3, &mut structs)).collect();
        let tail = (storage == Storage::Buffer && rng.u32(..4) == 0)
            .then(|| Type::random(rng, scalars, 2, &mut structs));
        let mut body = String::new();
        let mut end = if storage == Storage::PushConstant { 32 } else { 0 };
        for (at, ty) in members.iter().enumerate() {
            writeln!(
                body,
                "    {}{}",
                qualifiers(rng, ty, &mut end),
                ty.declare(&format!("m{at}"))
            )
            .unwrap();
        }
        body.extend(tail.as_ref().map(|element| element.declare("tail[]")));
        let block = Type::Struct("Block".to_owned(), members);
        let tail = tail.map(|element| Type::Array(element.into(), 3));
        let [before, after] = [(); 2].map(|()| {
            let mut filling = Filling::default();
            filling.header = block.fill(rng, "block", &mut filling);
            filling.tail = tail.as_ref().map(|tail| tail.fill(rng, "block.tail", &mut filling));
            filling
        });
        let head = match storage {
            Storage::Buffer => format!("layout(binding = 0, {packing}) buffer"),
            Storage::Uniform => format!("layout(binding = 0, {packing}) uniform"),
            Storage::PushConstant => format!("layout(push_constant, {packing}) uniform"),
        };
        let main = statements(&after, storage == Storage::Buffer);
        let source = format!(
            "{HEADER}{structs}{head} Block {{\n{body}}} block;\nvoid main() {{\n{main}}}\n"
        );
        let fits = before.scalars.len() <= MOST_SCALARS
            && (storage != Storage::PushConstant || end <= 128);
        fits.then_some(Self { storage, source, before, after })
    }
}

fn statements(after: &Filling, writes: bool) -> String {
    let mut out = String::new();
    for (at, (path, ..)) in after.scalars.iter().enumerate() {
        writeln!(out, "    copies[{at}] = uint({path});").unwrap();
    }
    for (path, ty, value) in after.scalars.iter().filter(|_| writes) {
        writeln!(out, "    {path} = {ty}({value});").unwrap();
    }
    out
}

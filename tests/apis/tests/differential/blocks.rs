//! Random blocks: each scalar is read from, and written to, the bytes that the Rust type has it in.
//! `BLOCKS=100` makes that many for each layout and storage.

use shader_build::reflect::{Length, Packing, Reflection, Scalar, Struct, Type};
use shader_build::{Options, Target};
use shader_macros::F16;
use shader_tests::random_blocks::{Case, SCALARS, Storage};
use shader_tests::vulkan::{Buffer, Dispatch};

use crate::routes::{Fault, Rig, Runs, Tally, same_bytes};

const SEED: u64 = 0x5eed;
const TAIL_LENGTH: u32 = 3;
/// No small integer of any type has this byte.
const PADDING: u8 = 0x4d;

/// Lists the scalars of a type in the order of a [`Case`], each with its offset.
fn list(reflection: &Reflection, ty: &Type, offset: u32, scalars: &mut Vec<(Scalar, u32)>) {
    let size = |scalar| encode(scalar, 0).len() as u32;
    match *ty {
        Type::Scalar(scalar) => scalars.push((scalar, offset)),
        Type::Vector(scalar, count) => {
            scalars.extend((0..count.into()).map(|at: u32| (scalar, offset + at * size(scalar))));
        }
        Type::Matrix { scalar, columns, rows, stride, row_major, .. } => {
            for column in 0..columns.into() {
                for row in 0..rows.into() {
                    let (outer, inner): (u32, u32) =
                        if row_major { (row, column) } else { (column, row) };
                    scalars.push((scalar, offset + outer * stride + inner * size(scalar)));
                }
            }
        }
        Type::Array { ref element, length, stride, .. } => {
            let length = if let Length::Fixed(length) = length { length } else { TAIL_LENGTH };
            (0..length).for_each(|at| list(reflection, element, offset + at * stride, scalars));
        }
        Type::Struct(index) => {
            for member in &reflection.structs[index].members {
                list(reflection, &member.ty, offset + member.offset, scalars);
            }
        }
        _ => panic!("no random block has a {ty:?}"),
    }
}

fn encode(scalar: Scalar, value: u32) -> Vec<u8> {
    match scalar {
        Scalar::F16 => bytemuck::bytes_of(&F16::from_f32(value as f32)).to_vec(),
        Scalar::F32 => (value as f32).to_ne_bytes().to_vec(),
        Scalar::F64 => f64::from(value).to_ne_bytes().to_vec(),
        Scalar::I64 | Scalar::U64 => u64::from(value).to_ne_bytes().to_vec(),
        _ => value.to_ne_bytes().to_vec(),
    }
}

/// The block's first contents, laid out as the wgpu target reflects it.
fn bytes_of(case: &Case) -> Result<Vec<u8>, Fault> {
    let options = Options::new().target(Target::Wgpu);
    let compiled = shader_build::compile("a.comp", &case.source, &options, |_| unreachable!());
    let reflection = compiled.map_err(|error| Fault::Refused(error.to_string()))?.reflection;
    let block = reflection.structs.iter().position(|it| it.name == "Block").unwrap();
    let mut scalars = Vec::new();
    list(&reflection, &Type::Struct(block), 0, &mut scalars);
    let mut bytes = Vec::new();
    for (&(scalar, offset), &(_, _, value)) in scalars.iter().zip(&case.before.scalars) {
        let encoded = encode(scalar, value);
        let place = offset as usize..offset as usize + encoded.len();
        bytes.resize(bytes.len().max(place.end), PADDING);
        bytes[place].copy_from_slice(&encoded);
    }
    let Struct { size, align, packing, .. } = reflection.structs[block];
    let size = match case.storage {
        Storage::PushConstant => size.next_multiple_of(4) as usize,
        // Room for the padding at the end of the last element.
        _ if case.before.tail.is_some() => bytes.len().next_multiple_of(32) + 32,
        // WGSL rounds it up as `std140` would.
        Storage::Uniform if packing == Some(Packing::Scalar) => size.next_multiple_of(32) as usize,
        Storage::Buffer | Storage::Uniform => size.next_multiple_of(align.max(4)) as usize,
    };
    bytes.resize(size, PADDING);
    Ok(bytes)
}

fn compare(rig: &Rig, case: &Case) -> Result<(), Fault> {
    let bytes = &bytes_of(case)?;
    let values = Vec::from_iter(case.before.scalars.iter().map(|scalar| scalar.2));
    let mut buffers = vec![Buffer::storage(1, &vec![0xff; 4 * values.len()])];
    let mut dispatch = Dispatch::default();
    match case.storage {
        Storage::Buffer => buffers.push(Buffer::storage(0, bytes)),
        Storage::Uniform => buffers.push(Buffer::uniform(0, bytes)),
        Storage::PushConstant => dispatch.push_constants = bytes,
    }
    rig.compare(&case.source, dispatch, &[buffers], |expected: &Runs, found| {
        assert_eq!(expected[0][0].values::<u32>(), values, "{}", case.source);
        same_bytes(expected, found)
    })
}

/// WGSL cannot pack a uniform block more tightly than `std140`, nor end a struct off its alignment.
fn refusals(storage: Storage, packing: &str) -> &'static [&'static str] {
    match (storage, packing) {
        (Storage::Uniform, "std430" | "scalar") | (Storage::Buffer, "scalar") => {
            &["block's layout"]
        }
        (Storage::PushConstant, _) => &["StoragePushConstant16"],
        _ => &[],
    }
}

#[test]
fn random_blocks_leave_the_same_bytes() {
    let rig = Rig::open();
    let is_narrow_integer = |name: &str| name.ends_with("int8_t") || name.ends_with("int16_t");
    let scalars = Vec::from_iter(SCALARS.into_iter().filter(|it| !is_narrow_integer(it.0)));
    let count = std::env::var("BLOCKS").map_or(12, |count| count.parse().unwrap());
    let mut rng = fastrand::Rng::with_seed(SEED);
    let mut tally = Tally::default();
    for packing in ["std140", "std430", "scalar"] {
        for storage in [Storage::Buffer, Storage::Uniform, Storage::PushConstant] {
            for _ in 0..count {
                let case = Case::random(&mut rng, &scalars, storage, packing);
                tally.add(&case.source, compare(&rig, &case), refusals(storage, packing));
            }
        }
    }
    tally.assert_at_least(6 * count);
}

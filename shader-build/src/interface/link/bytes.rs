//! Compares two members by the scalars and vectors that lie in the bytes that they share.
//!
//! Compilers spell one layout in many ways: a matrix as an array or a struct of vectors, a `bool`
//! as a `uint`, a block as a struct in a block. So this is all that can be asked of a module from
//! another compiler.

use std::ops::Range;

use crate::interface::reflect::{Length, Member, Reflection, Scalar, Type};
use crate::source::Order;

/// An array repeats itself, and a matrix has no more vectors than this.
const ELEMENTS_COMPARED: u64 = 4;
/// A struct can hold another any number of times. What lies beyond so many parts is not compared.
const PARTS_COMPARED: usize = 4096;

#[derive(PartialEq)]
struct Vector {
    bytes: Range<u64>,
    scalar: Scalar,
}

struct Collector<'a> {
    reflection: &'a Reflection,
    shared: &'a Range<u64>,
    parts: usize,
    vectors: Vec<Vector>,
}

pub(super) fn agree(members: [(&Reflection, &Member); 2], shared: Range<u64>) -> bool {
    let [one, other] = members.map(|(reflection, member)| {
        let mut collector =
            Collector { reflection, shared: &shared, parts: 0, vectors: Vec::new() };
        collector.add(&member.ty, member.offset.into());
        collector.vectors.order_by_key(|vector| vector.bytes.start);
        collector.vectors
    });
    one.iter().all(|vector| {
        let next = other.partition_point(|it| it.bytes.end <= vector.bytes.start);
        other.get(next).is_none_or(|it| it == vector || it.bytes.start >= vector.bytes.end)
    })
}

impl Collector<'_> {
    fn add(&mut self, ty: &Type, offset: u64) {
        self.parts += 1;
        if offset >= self.shared.end || self.parts > PARTS_COMPARED {
            return;
        }
        match *ty {
            Type::Scalar(scalar) => self.add_vector(scalar, 1, offset),
            Type::Vector(scalar, count) => self.add_vector(scalar, count, offset),
            Type::Reference(_) => self.add_vector(Scalar::U64, 1, offset),
            Type::Matrix { scalar, columns, rows, stride, row_major } => {
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                self.add_elements(&Type::Vector(scalar, length), count.into(), stride, offset);
            }
            Type::Array { ref element, length, stride } => {
                let count = match length {
                    Length::Fixed(count) | Length::Specialized { default: count, .. } => count,
                    Length::Runtime => u32::MAX,
                };
                self.add_elements(element, count, stride, offset);
            }
            Type::Struct(index) => {
                for member in &self.reflection.structs[index].members {
                    let start = offset + u64::from(member.offset);
                    if start + u64::from(member.size) > self.shared.start && start < self.shared.end
                    {
                        self.add(&member.ty, start);
                    }
                }
            }
        }
    }

    fn add_elements(&mut self, element: &Type, count: u32, stride: u32, offset: u64) {
        let stride = u64::from(stride.max(1));
        let first = self.shared.start.saturating_sub(offset) / stride;
        for index in first..(first + ELEMENTS_COMPARED).min(count.into()) {
            self.add(element, offset + index * stride);
        }
    }

    fn add_vector(&mut self, scalar: Scalar, count: u8, offset: u64) {
        let scalar = if scalar == Scalar::Bool { Scalar::U32 } else { scalar };
        let size = u64::from(scalar.width() / 8) * u64::from(count);
        self.vectors.push(Vector { bytes: offset..offset + size, scalar });
    }
}

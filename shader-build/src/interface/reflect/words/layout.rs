//! Which layout rules a struct follows. SPIR-V has no names for them, only offsets and strides.
//!
//! The rules are those of Vulkan's "Offset and Stride Assignment", with the relaxed placement of
//! vectors that Vulkan 1.1 has and DXC uses. What does not even fit the `scalar` rules has members
//! that overlap or are misaligned, and no Rust type can stand for it.

use rustc_hash::FxHashMap;

use super::types::{BLOCK_BYTES, Declared, LONG_VECTOR};
use crate::interface::reflect::{Length, Member, Packing, Scalar, Type};
use crate::source::Order;

/// How well offsets and strides agree with one set of rules, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Forbidden,
    Allowed,
    /// The strides are those that the rules give.
    SameStrides,
    /// And so are the offsets.
    Same,
}

/// A type under one set of rules.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// As [`Member::size`].
    pub size: u64,
    /// The same without a struct's tail padding.
    pub end: u64,
    pub align: u64,
    pub fit: Fit,
    /// Whether it ends in a run-time array.
    pub is_open: bool,
}

impl Extent {
    /// An empty struct. It may share its offset with any member, and so is left out.
    pub fn is_nothing(self) -> bool {
        self.size == 0 && !self.is_open
    }
}

/// Measures each struct once for each set of rules.
#[derive(Default)]
pub(super) struct Ruler(FxHashMap<(usize, Packing), Extent>);

impl Ruler {
    pub fn of_type(&mut self, structs: &[Declared], ty: &Type, packing: Packing) -> Extent {
        match *ty {
            Type::Scalar(scalar) => vector(scalar, 1, packing),
            Type::Vector(scalar, count) => vector(scalar, count.into(), packing),
            Type::Reference(_) => vector(Scalar::U64, 1, packing),
            Type::Matrix { scalar, columns, rows, stride, row_major } => {
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                array(vector(scalar, length.into(), packing), Some(count.into()), stride, packing)
            }
            Type::Array { ref element, length, stride } => {
                let count = match length {
                    Length::Fixed(count) | Length::Specialized { default: count, .. } => {
                        Some(count)
                    }
                    Length::Runtime => None,
                };
                match (&**element, count) {
                    (&Type::Scalar(scalar), Some(count)) if stride == LONG_VECTOR => {
                        bounded(vector(scalar, count, packing))
                    }
                    _ => array(self.of_type(structs, element, packing), count, stride, packing),
                }
            }
            Type::Struct(index) => {
                let extent = self.of_struct(structs, index, packing);
                // Only a block itself can end in a run-time array.
                if extent.is_open { Extent { fit: Fit::Forbidden, ..extent } } else { extent }
            }
        }
    }

    pub fn of_struct(&mut self, structs: &[Declared], index: usize, packing: Packing) -> Extent {
        if let Some(&known) = self.0.get(&(index, packing)) {
            return known;
        }
        let declared = &structs[index].members;
        let mut members: Vec<&Member> = declared.iter().collect();
        members.order_by_key(|member| member.offset);
        let align = aggregate_align(1, packing);
        let mut whole = Extent { size: 0, end: 0, align, fit: Fit::Same, is_open: false };
        for member in members {
            let extent = self.of_type(structs, &member.ty, packing);
            if extent.is_nothing() {
                continue;
            }
            let offset = u64::from(member.offset);
            let is_last = declared.last().is_some_and(|last| std::ptr::eq(last, member));
            let fit = if offset < whole.end || whole.is_open || extent.is_open && !is_last {
                Fit::Forbidden
            } else if offset == whole.end.next_multiple_of(extent.align) {
                Fit::Same
            } else if offset % extent.align == 0 || is_relaxed(member, extent.size) {
                Fit::SameStrides
            } else {
                Fit::Forbidden
            };
            whole.fit = whole.fit.min(fit).min(extent.fit);
            whole.end = offset + extent.size;
            whole.align = whole.align.max(extent.align);
            whole.is_open |= extent.is_open;
        }
        let tail = if packing == Packing::Scalar { 1 } else { whole.align };
        whole.size = whole.end.next_multiple_of(tail);
        let whole = bounded(whole);
        self.0.insert((index, packing), whole);
        whole
    }
}

/// Keeps the sizes so small that no sum or product of them overflows.
fn bounded(extent: Extent) -> Extent {
    let most = u64::from(BLOCK_BYTES);
    match extent.size > most {
        true => Extent { size: most, end: most, fit: Fit::Forbidden, ..extent },
        false => extent,
    }
}

/// A vector needs only the alignment of its components, unless it crosses a multiple of 16 bytes
/// that it could avoid.
fn is_relaxed(member: &Member, size: u64) -> bool {
    let Type::Vector(scalar, _) = member.ty else { return false };
    let within = u64::from(member.offset % 16);
    member.offset.is_multiple_of(scalar.width() / 8) && (within == 0 || within + size <= 16)
}

fn aggregate_align(align: u64, packing: Packing) -> u64 {
    if packing == Packing::Std140 { align.max(16) } else { align }
}

fn vector(scalar: Scalar, count: u32, packing: Packing) -> Extent {
    let bytes = u64::from(scalar.width() / 8);
    let size = bytes * u64::from(count);
    let lanes = if packing == Packing::Scalar { 1 } else { count.min(4).next_power_of_two() };
    let align = bytes * u64::from(lanes);
    Extent { size, end: size, align, fit: Fit::Same, is_open: false }
}

/// `count` is `None` for a run-time array.
fn array(element: Extent, count: Option<u32>, stride: u32, packing: Packing) -> Extent {
    let align = aggregate_align(element.align, packing);
    let stride = u64::from(stride);
    let is_endless = count.is_none() && stride == 0;
    let fit = if is_endless || element.is_open || stride < element.size || stride % align != 0 {
        Fit::Forbidden
    } else if stride == element.size.next_multiple_of(align) {
        Fit::Same
    } else {
        Fit::Allowed
    };
    let last = if packing == Packing::Scalar { element.size } else { stride };
    let size = count.map_or(0, |count| stride * u64::from(count - 1) + last);
    bounded(Extent { size, end: size, align, fit: fit.min(element.fit), is_open: count.is_none() })
}

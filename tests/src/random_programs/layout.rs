//! Where a block's scalars lie, worked out apart from the compiler, to fill buffers and to read
//! them.

use fastrand::Rng;

use super::types::{FLOAT, Scalar, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    Std140,
    Std430,
    Scalar,
}

/// A laid-out value.
pub struct Layout {
    slots: Vec<(usize, Scalar)>,
    size: usize,
    align: usize,
}

impl Packing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Std140 => "std140",
            Self::Std430 => "std430",
            Self::Scalar => "scalar",
        }
    }

    pub fn lay_out(self, ty: &Type, row_major: bool) -> Layout {
        match *ty {
            Type::Numeric { scalar, columns: 1, rows } => {
                let bytes = scalar.width() as usize / 8;
                let align =
                    if self == Self::Scalar { bytes } else { bytes * rows.next_power_of_two() };
                Layout {
                    slots: (0..rows).map(|row| (row * bytes, scalar)).collect(),
                    size: bytes * rows,
                    align,
                }
            }
            Type::Numeric { scalar, columns, rows } if row_major => {
                self.lay_out(&scalar.matrix(rows, columns), false)
            }
            Type::Numeric { .. } | Type::Array(..) | Type::Struct(..) => {
                let parts = ty.parts().into_iter().map(|(_, part)| self.lay_out(&part, row_major));
                self.sequence(parts, matches!(ty, Type::Struct(..)))
            }
        }
    }

    pub fn block(self, members: impl Iterator<Item = Layout>) -> Layout {
        self.sequence(members, true)
    }

    /// Places members by their own alignment, or elements and columns by that of the whole.
    fn sequence(self, parts: impl Iterator<Item = Layout>, are_members: bool) -> Layout {
        let least = if self == Self::Std140 { 16 } else { 1 };
        let mut layout = Layout { slots: Vec::new(), size: 0, align: least };
        for part in parts {
            layout.align = layout.align.max(part.align);
            let align = if are_members { part.align } else { layout.align };
            let start = layout.size.next_multiple_of(align);
            layout
                .slots
                .extend(part.slots.iter().map(|&(offset, scalar)| (start + offset, scalar)));
            layout.size = start + part.size;
        }
        if self != Self::Scalar {
            layout.size = layout.size.next_multiple_of(layout.align);
        }
        layout
    }
}

impl Layout {
    /// Contents in which every float is tame, with a pattern in the padding that no tame float has.
    pub fn fill(&self, rng: &mut Rng) -> Vec<u8> {
        let mut bytes = vec![0x4d; self.size.next_multiple_of(16)];
        for &(offset, scalar) in &self.slots {
            let bits = match scalar {
                Scalar::Bool => [0, 0, 1, 256][rng.usize(..4)],
                FLOAT => f32::from(rng.i8(-16..16)).to_bits().into(),
                Scalar::Float(_) => f64::from(rng.i8(-16..16)).to_bits(),
                _ if rng.bool() => rng.i64(-3..6) as u64,
                _ => rng.u64(..),
            };
            let size = scalar.width() as usize / 8;
            bytes[offset..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
        }
        bytes
    }

    /// Each scalar's offset and bits. A compiler may choose the sign of zero and the bits of
    /// `true`, so those are given as 0 and 1.
    pub fn read(&self, bytes: &[u8]) -> Vec<(usize, u64)> {
        let read = |&(offset, scalar): &(usize, Scalar)| {
            let stored = &bytes[offset..][..scalar.width() as usize / 8];
            let bits = stored.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            match scalar {
                Scalar::Bool => (offset, u64::from(bits != 0)),
                Scalar::Float(width) if bits == 1 << (width - 1) => (offset, 0),
                _ => (offset, bits),
            }
        };
        self.slots.iter().map(read).collect()
    }
}

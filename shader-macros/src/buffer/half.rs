//! `float16_t`, which stable Rust has no type for.

use bytemuck::{Pod, Zeroable};
use core::fmt;

/// A 16-bit IEEE 754 number, for storage only.
///
/// ```
/// use shader_macros::F16;
///
/// assert_eq!(F16::from_f32(1.5).to_bits(), 0x3e00);
/// assert_eq!(F16::from_bits(0xc000).to_f32(), -2.0);
/// ```
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct F16(u16);

const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7c00;
/// The mantissa bits that an `f32` has more.
const EXTRA_BITS: u32 = 13;
/// The difference between the two exponent biases, at the place of an `f32`'s exponent.
const REBIAS: u32 = (127 - 15) << 23;
const SMALLEST: f32 = 1.0 / (1 << 24) as f32;
const SMALLEST_NORMAL: f32 = 1024.0 * SMALLEST;

impl F16 {
    /// The number with this bit pattern.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// Its bit pattern.
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The nearest number, with ties to even.
    pub const fn from_f32(value: f32) -> Self {
        let size = value.abs();
        let magnitude = if size.is_nan() {
            INFINITY | 0x200
        } else if size >= 65536.0 {
            INFINITY
        } else if size < SMALLEST_NORMAL {
            // From 0.5 up, `f32`s are `SMALLEST` apart, so the addition does the rounding.
            ((size + 0.5).to_bits() - 0.5f32.to_bits()) as u16
        } else {
            let bits = size.to_bits() - REBIAS;
            let is_odd = (bits >> EXTRA_BITS) & 1;
            ((bits + (1 << (EXTRA_BITS - 1)) - 1 + is_odd) >> EXTRA_BITS) as u16
        };
        Self(if value.is_sign_negative() { magnitude | SIGN } else { magnitude })
    }

    /// The same number, exactly.
    pub const fn to_f32(self) -> f32 {
        let magnitude = self.0 & !SIGN;
        let size = match magnitude {
            ..0x400 => magnitude as f32 * SMALLEST,
            0x400..INFINITY => f32::from_bits(((magnitude as u32) << EXTRA_BITS) + REBIAS),
            INFINITY => f32::INFINITY,
            _ => f32::NAN,
        };
        if self.0 & SIGN == 0 { size } else { -size }
    }
}

/// Rounds to the nearest number.
impl From<f32> for F16 {
    fn from(value: f32) -> Self {
        Self::from_f32(value)
    }
}

impl From<F16> for f32 {
    fn from(value: F16) -> Self {
        value.to_f32()
    }
}

impl PartialEq for F16 {
    fn eq(&self, other: &Self) -> bool {
        self.to_f32() == other.to_f32()
    }
}

impl PartialOrd for F16 {
    fn partial_cmp(&self, other: &Self) -> Option<core::cmp::Ordering> {
        self.to_f32().partial_cmp(&other.to_f32())
    }
}

impl fmt::Debug for F16 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f32().fmt(f)
    }
}

// SAFETY: it is a transparent `u16`.
unsafe impl Zeroable for F16 {}
// SAFETY: as above.
unsafe impl Pod for F16 {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_survives_and_every_tie_goes_to_even() {
        for bits in 0..INFINITY {
            let low = F16(bits).to_f32();
            let high = if bits + 1 == INFINITY { 65536.0 } else { F16(bits + 1).to_f32() };
            let tie = (low + high) / 2.0;
            let rounded = [low, -low, tie.next_down(), tie, tie.next_up()]
                .map(|value| F16::from_f32(value).0);
            assert_eq!(rounded, [bits, bits | SIGN, bits, bits + bits % 2, bits + 1]);
        }
        assert_eq!(F16(0x7bff).to_f32(), 65504.0);
        assert!(F16::from_f32(f32::NAN).to_f32().is_nan());
    }
}

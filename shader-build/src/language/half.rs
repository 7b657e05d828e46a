//! IEEE 754 binary16, which stable Rust has no type for.

const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7c00;
const QUIET_NAN: u16 = 0x7e00;

/// 2 to the power of `exponent`, exactly.
fn power(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

pub(crate) fn from_half(bits: u16) -> f64 {
    let exponent = i32::from(bits >> 10 & 31);
    let fraction = f64::from(bits & 1023);
    let magnitude = match exponent {
        0 => fraction * power(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (fraction + 1024.0) * power(exponent - 25),
    };
    if bits & SIGN == 0 { magnitude } else { -magnitude }
}

/// Rounds to the nearest, ties to even.
pub(crate) fn to_half(value: f64) -> u16 {
    let sign = if value.is_sign_negative() { SIGN } else { 0 };
    let magnitude = value.abs();
    if value.is_nan() {
        return sign | QUIET_NAN;
    }
    let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).max(-14);
    if exponent > 15 {
        return sign | INFINITY;
    }
    // The leading one of `steps` adds itself to the exponent field, as does a carry out of the
    // rounding.
    let steps = (magnitude * power(10 - exponent)).round_ties_even() as u16;
    sign | ((((exponent + 14) as u16) << 10) + steps)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_survives_a_round_trip() {
        for bits in (0..=u16::MAX).filter(|bits| bits & !SIGN <= INFINITY) {
            assert_eq!(to_half(from_half(bits)), bits);
        }
    }

    #[test]
    fn rounds_ties_to_even_and_overflows_to_infinity() {
        let cases = [
            (1.0, 0x3c00),
            (2049.0, 0x6800),
            (2051.0, 0x6802),
            (65519.0, 0x7bff),
            (65520.0, INFINITY),
            (1e-9, 0),
        ];
        for (value, bits) in cases {
            assert_eq!(to_half(value), bits, "{value}");
        }
    }
}

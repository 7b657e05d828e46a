//! The floats of machine learning, which SPIR-V tells from IEEE 754's by an encoding. A shader can
//! hold and convert them, but not compute with them.

use spirv::Capability;

use super::Extension::*;
use super::needs::{self, Need, Newer, capability, newer};
use super::{Bits, Gate, Scalar};

pub(crate) struct Encoding {
    /// The operand of `OpTypeFloat`.
    pub number: u32,
    pub gate: Gate,
    pub need: Need,
    /// What a cooperative matrix of it needs. The microscaling types have none.
    pub matrices: Option<Need>,
    format: Format,
}

#[derive(Clone, Copy)]
enum Format {
    /// A sign, an exponent and so many bits of fraction. The code after that of the largest number
    /// is the one that an overflow gives, and all beyond it are NaNs.
    Signed { fraction: u32, largest: Bits, overflow: Option<f64> },
    /// A biased exponent alone.
    PowerOfTwo,
    /// A signed count of sixty-fourths.
    Fixed,
}

const BFLOAT16: &str = "SPV_KHR_bfloat16";
pub(super) const BFLOAT16_DOT: Need = capability(Capability::BFloat16DotProductKHR).of(BFLOAT16);

const fn float8(number: u32, gate: Gate, format: Format) -> Encoding {
    let need = capability(Capability::Float8EXT).of("SPV_EXT_float8");
    let matrices = Some(capability(Capability::Float8CooperativeMatrixEXT).of("SPV_EXT_float8"));
    Encoding { number, gate, need, matrices, format }
}

const fn microscaling(number: u32, gate: Gate, which: Newer, format: Format) -> Encoding {
    Encoding { number, gate, need: newer(which).of(needs::MICROSCALING), matrices: None, format }
}

const fn signed(fraction: u32, largest: Bits, overflow: Option<f64>) -> Format {
    Format::Signed { fraction, largest, overflow }
}

impl Scalar {
    /// `None` for bools, integers and the floats of IEEE 754.
    #[rustfmt::skip]
    pub(crate) const fn encoding(self) -> Option<&'static Encoding> {
        Some(match self {
            Self::BF16 => &const { Encoding {
                number: 0,
                gate: Gate::extension(&[EXT_bfloat16]),
                need: capability(Capability::BFloat16TypeKHR).of(BFLOAT16),
                matrices: Some(capability(Capability::BFloat16CooperativeMatrixKHR).of(BFLOAT16)),
                format: signed(7, 0x7f7f, Some(f64::INFINITY)),
            } },
            Self::E4M3 => &const {
                float8(4214, Gate::extension(&[EXT_float_e4m3]), signed(3, 0x7e, Some(f64::NAN)))
            },
            Self::E5M2 => &const {
                let format = signed(2, 0x7b, Some(f64::INFINITY));
                float8(4215, Gate::extension(&[EXT_float_e5m2]), format)
            },
            Self::E2M3 => &const {
                let gate = Gate::extension(&[EXT_float_e2m3]);
                microscaling(4223, gate, Newer::Float6EXT, signed(3, 0x1f, None))
            },
            Self::E3M2 => &const {
                let gate = Gate::extension(&[EXT_float_e3m2]);
                microscaling(4224, gate, Newer::Float6EXT, signed(2, 0x1f, None))
            },
            Self::E2M1 => &const {
                let gate = Gate::extension(&[EXT_float_e2m1]);
                microscaling(4225, gate, Newer::Float4EXT, signed(1, 0x7, None))
            },
            Self::UE8M0 => &const {
                let gate = Gate::extension(&[EXT_float_ue8m0]);
                microscaling(4226, gate, Newer::Float8UnsignedE8M0EXT, Format::PowerOfTwo)
            },
            Self::MXInt8 => &const {
                microscaling(4227, Gate::extension(&[EXT_float_mxint8]), Newer::MXInt8EXT, Format::Fixed)
            },
            _ => return None,
        })
    }
}

impl Encoding {
    /// Whether it is one of the microscaling types, to which only constants can be converted.
    pub fn is_microscaling(&self) -> bool {
        self.matrices.is_none()
    }

    /// The number that `width` bits stand for.
    pub fn decode(&self, width: u32, bits: Bits) -> f64 {
        match self.format {
            Format::PowerOfTwo if bits == 0xff => f64::NAN,
            Format::PowerOfTwo => 2f64.powi(bits as i32 - 127),
            Format::Fixed => f64::from(bits as i8) / 64.0,
            Format::Signed { fraction, largest, overflow } => {
                let sign = 1 << (width - 1);
                let size = match (bits & !sign, overflow) {
                    (code, _) if code <= largest => magnitude(width, fraction, code),
                    (code, Some(overflow)) if code == largest + 1 => overflow,
                    _ => f64::NAN,
                };
                if bits & sign == 0 { size } else { -size }
            }
        }
    }

    /// Rounds to the nearest, ties to even. A type without infinities and NaNs saturates.
    pub fn encode(&self, width: u32, value: f64) -> Bits {
        match self.format {
            Format::PowerOfTwo if value.is_nan() => 0xff,
            Format::PowerOfTwo => nearest(value, 0xfe, |code| self.decode(width, code)),
            Format::Fixed => {
                ((value * 64.0).round_ties_even().clamp(-127.0, 127.0) as i8 as u8).into()
            }
            Format::Signed { fraction, largest, overflow } => {
                let sign = 1 << (width - 1);
                let last = largest + Bits::from(overflow.is_some());
                let code = match value.is_nan() {
                    true => sign - 1,
                    false => nearest(value.abs(), last, |code| magnitude(width, fraction, code)),
                };
                if value.is_sign_negative() { sign | code } else { code }
            }
        }
    }
}

/// What a code without its sign would stand for if there were no infinities and NaNs.
fn magnitude(width: u32, fraction: u32, code: Bits) -> f64 {
    let bias = (1 << (width - fraction - 2)) - 1;
    let exponent = (code >> fraction).max(1);
    let steps = code - ((exponent - 1) << fraction);
    steps as f64 * 2f64.powi(exponent as i32 - bias - fraction as i32)
}

/// The code up to `last` whose number is nearest to `value`. The numbers rise with the codes.
fn nearest(value: f64, last: Bits, number: impl Fn(Bits) -> f64) -> Bits {
    let mut low = 0;
    let mut high = last;
    while low < high {
        let code = (low + high) / 2;
        let tie = (number(code) + number(code + 1)) / 2.0;
        if value < tie || value == tie && code.is_multiple_of(2) {
            high = code
        } else {
            low = code + 1
        }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_survives_a_round_trip() {
        for scalar in Scalar::ALL {
            let Some(encoding) = scalar.encoding() else { continue };
            for bits in 0..1 << scalar.width() {
                let value = encoding.decode(scalar.width(), bits);
                // The microscaling formats keep their integers symmetric.
                if !value.is_nan() && (scalar, bits) != (Scalar::MXInt8, 0x80) {
                    assert_eq!(encoding.encode(scalar.width(), value), bits, "{scalar:?}");
                }
            }
        }
    }

    #[test]
    fn rounds_ties_to_even_and_overflows_as_each_format_says() {
        let cases = [
            (Scalar::BF16, 1.00390625, 0x3f80),
            (Scalar::BF16, 1.01171875, 0x3f82),
            (Scalar::BF16, -1e39, 0xff80),
            (Scalar::E4M3, 448.0, 0x7e),
            (Scalar::E4M3, 480.0, 0x7f),
            (Scalar::E5M2, 57344.0, 0x7b),
            (Scalar::E5M2, 61440.0, 0x7c),
            (Scalar::E2M1, 0.5, 0x1),
            (Scalar::E2M1, -10.0, 0xf),
            (Scalar::E3M2, 28.0, 0x1f),
            (Scalar::E2M3, 7.5, 0x1f),
            (Scalar::UE8M0, 1.0, 0x7f),
            (Scalar::MXInt8, -1.0, 0xc0),
        ];
        for (scalar, value, bits) in cases {
            assert_eq!(scalar.encoding().unwrap().encode(scalar.width(), value), bits, "{value}");
        }
    }
}

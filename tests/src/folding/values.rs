//! The types and edge values of operands. Every value travels as 64 bits: a `double`, or an
//! extended integer.

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Class {
    Bool,
    Signed,
    Unsigned,
    Float,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Scalar {
    pub name: &'static str,
    prefix: &'static str,
    pub class: Class,
    pub width: u32,
}

const fn scalar(name: &'static str, prefix: &'static str, class: Class, width: u32) -> Scalar {
    Scalar { name, prefix, class, width }
}

pub const SCALARS: [Scalar; 12] = [
    scalar("bool", "b", Class::Bool, 32),
    scalar("int8_t", "i8", Class::Signed, 8),
    scalar("int16_t", "i16", Class::Signed, 16),
    scalar("int", "i", Class::Signed, 32),
    scalar("int64_t", "i64", Class::Signed, 64),
    scalar("uint8_t", "u8", Class::Unsigned, 8),
    scalar("uint16_t", "u16", Class::Unsigned, 16),
    scalar("uint", "u", Class::Unsigned, 32),
    scalar("uint64_t", "u64", Class::Unsigned, 64),
    scalar("float16_t", "f16", Class::Float, 16),
    scalar("float", "", Class::Float, 32),
    scalar("double", "d", Class::Float, 64),
];

pub struct FloatLimits {
    /// The gap between 1 and the next float.
    pub epsilon: f64,
    /// The least normal float.
    pub least: f64,
    /// The largest power of two.
    pub large: f64,
}

impl Scalar {
    pub fn float_limits(self) -> FloatLimits {
        let (fraction, exponent) = match self.width {
            16 => (10, 15),
            32 => (23, 127),
            _ => (52, 1023),
        };
        FloatLimits {
            epsilon: 0.5f64.powi(fraction),
            least: 0.5f64.powi(exponent - 1),
            large: 2f64.powi(exponent),
        }
    }

    /// The values of a domain, which keeps an operation defined and within the range that Vulkan
    /// gives a precision for.
    pub fn values(self, domain: &str) -> Vec<u64> {
        match self.class {
            Class::Bool => vec![0, 1],
            Class::Float => {
                self.floats(domain).into_iter().map(|value| self.rounded(value).to_bits()).collect()
            }
            Class::Signed | Class::Unsigned => {
                self.integers(domain).into_iter().map(|value| value as u64).collect()
            }
        }
    }

    fn integers(self, domain: &str) -> Vec<i128> {
        let width = i128::from(self.width);
        let (least, most) = if self.class == Class::Signed {
            (-1 << (width - 1), (1 << (width - 1)) - 1)
        } else {
            (0, (1 << width) - 1)
        };
        let edges =
            [least, least + 1, -100, -7, -1, 0, 1, 2, 7, most / 3, most / 2 + 1, most - 1, most];
        let keep: fn(&i128) -> bool = match domain {
            "any" => |_| true,
            "divisor" => |&value| value != 0 && value != -1,
            "natural" => |&value| value >= 0,
            "positive" => |&value| value > 0,
            "low" => return vec![least, 0, 1],
            "high" => return vec![1, 7, most],
            "shift" => return vec![0, 1, 5, width / 2, width - 1],
            "few" => return vec![0, 1, 3, 7],
            "half" => return vec![0, 1, 9, 16],
            "halves" => return vec![0x3c00_c000, 0x7bff_0400, 0x8000_3555, 0],
            "normal" => return vec![0, 0x3f80_0000, 0x0080_0000, 0x7f7f_ffff, 0x4049_0fdb],
            _ => panic!("no integer domain {domain}"),
        };
        edges.into_iter().filter(|value| (least..=most).contains(value)).filter(keep).collect()
    }

    fn floats(self, domain: &str) -> Vec<f64> {
        let FloatLimits { epsilon, least, large } = self.float_limits();
        let both_signs =
            |values: &[f64]| values.iter().flat_map(|&value| [value, -value]).collect();
        match domain {
            "any" => both_signs(&[
                0.0,
                least,
                0.1,
                0.5,
                1.0 + epsilon,
                1.5,
                2.5,
                1.0 / epsilon - 0.5,
                1.0 / epsilon + 1.0,
                large,
            ]),
            "untied" => both_signs(&[
                0.0,
                least,
                0.5 - epsilon / 4.0,
                0.75,
                2.25,
                1.0 / epsilon + 1.0,
                large,
            ]),
            "divisor" => both_signs(&[least, 0.1, 1.0, 3.0, 7.0, large / 2.0]),
            "positive" => vec![least, 0.001, 0.5, 1.0, 1.5, 2.0, 10.0, 1000.0, large],
            "small" => both_signs(&[0.0, 0.1, 0.75, 1.0, 2.0, 3.0]),
            "nonzero" => both_signs(&[0.3, 0.75, 1.0, 2.0, 3.0]),
            "base" => vec![0.125, 0.9, 1.0, 2.0, 7.5],
            "unit" => both_signs(&[0.0, 0.01, 0.25, 0.5, 0.99, 1.0]),
            "inside" => both_signs(&[0.0, 0.01, 0.25, 0.5, 0.9]),
            "high" => vec![1.0, 1.5, 2.0, 9.0],
            "low" => vec![-9.0, -0.1, 0.0, 0.5],
            "dividend" => both_signs(&[0.0, 0.3, 1.7, 5.5, 9.25]),
            "modulus" => both_signs(&[0.8, 2.0, 4.0]),
            "signed" => both_signs(&[0.0, 0.5, 0.99, 1.0, 1.5, 2.5, 127.9]),
            "natural" => vec![0.0, 0.5, 0.99, 1.0, 1.5, 2.5, 128.0, 255.5],
            "normalized" => both_signs(&[0.0, 0.2, 0.25, 0.8, 1.0, 3.0]),
            _ => panic!("no float domain {domain}"),
        }
    }

    /// The nearest value of this type, so that the literal and the buffer hold the same number.
    fn rounded(self, value: f64) -> f64 {
        let dropped = (self.float_limits().epsilon / f64::EPSILON) as u64;
        f64::from_bits((value.to_bits() + dropped / 2) & !(dropped - 1))
    }

    pub fn literal(self, bits: u64) -> String {
        match (self.class, self.width) {
            (Class::Bool, _) => (bits == 1).to_string(),
            (Class::Float, width) => {
                format!("{:e}{}", f64::from_bits(bits), ["hf", "f", "lf"][width as usize / 32])
            }
            (Class::Signed, 32) => format!("{:#x}", bits as u32),
            (Class::Unsigned, 32) => format!("{bits}u"),
            _ => format!("{}({bits:#x}ul)", self.name),
        }
    }

    pub fn shown(self, bits: u64) -> String {
        match self.class {
            Class::Float => format!("{:e}", f64::from_bits(bits)),
            Class::Signed => (bits as i64).to_string(),
            Class::Unsigned | Class::Bool => bits.to_string(),
        }
    }

    /// GLSL that turns 64 bits into a value of this type.
    pub fn narrowed(self, bits: &str) -> String {
        let value = if self.class == Class::Float {
            format!("uint64BitsToDouble({bits})")
        } else {
            bits.to_owned()
        };
        format!("{}({value})", self.name)
    }

    /// GLSL that turns a value of this type into 64 bits.
    pub fn widened(self, value: &str) -> String {
        if self.class == Class::Float {
            format!("doubleBitsToUint64(double({value}))")
        } else {
            format!("uint64_t({value})")
        }
    }
}

#[derive(Clone, Copy)]
pub struct Type {
    pub scalar: Scalar,
    columns: usize,
    rows: usize,
}

impl Type {
    /// Reads `SCALAR`, `SCALAR.ROWS` or `SCALAR.COLUMNSROWS`. The scalar `T` stands for `tested`,
    /// and a type without a shape has `rows` rows.
    pub fn parse(text: &str, tested: Scalar, rows: usize) -> Self {
        let (name, shape) = text
            .split_once('.')
            .map_or((text, rows), |(name, shape)| (name, shape.parse().unwrap()));
        let named = || SCALARS.into_iter().find(|scalar| scalar.name == name).unwrap();
        let scalar = if name == "T" { tested } else { named() };
        Self { scalar, columns: (shape / 10).max(1), rows: shape % 10 }
    }

    pub fn name(self) -> String {
        match (self.columns, self.rows) {
            (1, 1) => self.scalar.name.to_owned(),
            (1, rows) => format!("{}vec{rows}", self.scalar.prefix),
            (columns, rows) => format!("{}mat{columns}x{rows}", self.scalar.prefix),
        }
    }

    /// The indexing that reaches each component.
    pub fn components(self) -> Vec<String> {
        let index = |count: usize, index: usize| {
            if count == 1 { String::new() } else { format!("[{index}]") }
        };
        (0..self.columns * self.rows)
            .map(|n| index(self.columns, n / self.rows) + &index(self.rows, n % self.rows))
            .collect()
    }

    pub fn construct(self, component: impl Fn(usize) -> String) -> String {
        format!(
            "{}({})",
            self.name(),
            Vec::from_iter((0..self.columns * self.rows).map(component)).join(", ")
        )
    }
}

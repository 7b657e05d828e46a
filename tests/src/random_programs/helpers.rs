//! The GLSL functions that programs call to keep floats exact and to report values.

use super::generator::Generator;
use super::types::{INT, Scalar, Type};

/// `see` adds to a sum, so the order of calls within one expression does not show.
pub const SEE: &str = "uint trace = 0u;
void see(uint value, uint site) { \
    uint mixed = (value ^ site) * 0x9e3779b1u; trace += mixed ^ mixed >> 15; }
";

impl Generator {
    /// An expression that wraps every float in `value` into the tame range.
    pub fn tame(&mut self, value: &str, ty: &Type) -> String {
        match *ty {
            _ if !ty.holds(Scalar::is_float) => value.to_owned(),
            Type::Numeric { columns: 1, rows, .. } => {
                format!("{ty}({}({value}) << 27 >> 27)", INT.vector(rows))
            }
            _ => self.call_helper(&ty.to_string(), "tame", value, ty, |this| {
                let parts: Vec<_> = ty
                    .parts()
                    .iter()
                    .map(|(step, part)| this.tame(&format!("x{step}"), part))
                    .collect();
                format!("{ty}({})", parts.join(", "))
            }),
        }
    }

    /// A call that makes every component of `value` count in the program's result.
    pub fn see(&mut self, value: &str, ty: &Type) -> String {
        self.budget -= ty.components() as i32 / 4;
        format!("see({}, {}u)", self.digest(value, ty), self.rng.u16(..))
    }

    /// An expression that hashes all the components of `value` into a `uint`.
    fn digest(&mut self, value: &str, ty: &Type) -> String {
        match ty {
            Type::Numeric { scalar: Scalar::Float(_), rows: 1, .. } => {
                format!("uint(int({value}))")
            }
            Type::Numeric { scalar, rows: 1, .. } if scalar.width() <= 32 => {
                format!("uint({value})")
            }
            Type::Numeric { rows: 1, .. } => {
                self.call_helper("uint", "digest", value, ty, |_| "uint(x ^ x >> 32)".into())
            }
            _ => self.call_helper("uint", "digest", value, ty, |this| {
                let term = |(index, (step, part)): (usize, (String, Type))| {
                    format!(
                        "{} * {}u",
                        this.digest(&format!("x{step}"), &part),
                        38 * index * index + 2 * index + 1
                    )
                };
                ty.parts().into_iter().enumerate().map(term).collect::<Vec<_>>().join(" + ")
            }),
        }
    }

    /// A call of the overload of `name` for `ty`, which is defined by `body` the first time.
    fn call_helper(
        &mut self,
        result: &str,
        name: &str,
        value: &str,
        ty: &Type,
        body: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let signature = format!("{result} {name}({ty} x)");
        if self.helpers.iter().all(|helper| helper.0 != signature) {
            let body = body(self);
            self.helpers.push((signature, body));
        }
        format!("{name}({value})")
    }
}

//! Shaders that evaluate each operator, conversion and built-in function twice: as a constant, and
//! on the same operands from a buffer.

mod table;
mod values;

use crate::vulkan::Buffer;
use table::{Precision, Row};
use values::{Class, FloatLimits, SCALARS, Scalar, Type};

struct Operand {
    ty: Type,
    values: Vec<u64>,
}

/// One form for one type, with the operands' components for each case.
pub struct Check {
    /// The form and the type, for a message.
    pub name: String,
    precision: Precision,
    result: Type,
    /// The text before each operand, and after the last.
    texts: Vec<String>,
    operands: Vec<Operand>,
    cases: Vec<Vec<u64>>,
}

impl Check {
    fn new(form: &str, scalar: Scalar, rows: usize, precision: Precision) -> Self {
        let parse = |text: &str| Type::parse(text, scalar, rows);
        let (result, expression) = form.split_once(" = ").unwrap();
        let spell = |text: &str| {
            let word = |word: &str| match word.strip_suffix('(') {
                Some(ty) if ty.starts_with("T.") => parse(ty).name() + "(",
                _ => word.to_owned(),
            };
            text.split_inclusive(['(', ' ']).map(word).collect()
        };
        let operand = |text: &str| {
            let (domain, ty) = text.split_once(':').unwrap_or((text, "T"));
            Operand { ty: parse(ty), values: parse(ty).scalar.values(domain) }
        };
        let pieces = || expression.split(['{', '}']);
        let operands: Vec<_> = pieces().skip(1).step_by(2).map(operand).collect();
        Self {
            name: format!("{form}, for {}", parse("T").name()),
            precision,
            result: parse(result),
            texts: pieces().step_by(2).map(spell).collect(),
            cases: cases(&operands),
            operands,
        }
    }

    /// The expression, given the text of each operand's components by their place in a case.
    fn expression(&self, component: impl Fn(Scalar, usize) -> String) -> String {
        let mut text = self.texts[0].clone();
        let mut first = 0;
        for (Operand { ty, .. }, after) in self.operands.iter().zip(&self.texts[1..]) {
            text += &(ty.construct(|index| component(ty.scalar, first + index)) + after);
            first += ty.components().len();
        }
        text
    }

    fn constant(&self, case: &[u64]) -> String {
        self.expression(|scalar, index| scalar.literal(case[index]))
    }

    /// Writes a pair of the folded and the computed value for each component of each case.
    pub fn shader(&self) -> String {
        let ty = self.result.name();
        let count = self.cases.len();
        let inputs = self.cases[0].len();
        let constants =
            Vec::from_iter(self.cases.iter().map(|case| self.constant(case))).join(",\n");
        let computed = self.expression(|scalar, index| {
            scalar.narrowed(&format!("operands[i * {inputs} + {index}]"))
        });
        let store = |component: &String| {
            let [folded, run] = ["FOLDED[i]", "run"]
                .map(|value| self.result.scalar.widened(&format!("{value}{component}")));
            format!("results[at++] = u64vec2({folded}, {run});\n")
        };
        let stores: String = self.result.components().iter().map(store).collect();
        format!(
            "#version 460
            #extension GL_EXT_shader_explicit_arithmetic_types : require
            layout(binding = 0) buffer Operands {{ uint64_t operands[]; }};
            layout(binding = 1) buffer Results {{ u64vec2 results[]; }};
            const {ty} FOLDED[{count}] = {{ {constants} }};
            void main() {{
                for (int i = 0, at = 0; i < operands.length() / {inputs}; i++) {{
                    {ty} run = {computed};
                    {stores}
                }}
            }}"
        )
    }

    /// The operands, and room for the results.
    pub fn buffers(&self) -> Vec<Buffer> {
        // Each pair starts as two different values, so that one which is never written fails.
        let count = self.cases.len() * self.result.components().len();
        let unwritten = [0, 1f64.to_bits()].repeat(count);
        let buffer = |binding, words: &[u64]| Buffer::storage(binding, bytemuck::cast_slice(words));
        vec![buffer(0, &self.cases.concat()), buffer(1, &unwritten)]
    }

    /// Takes two values for each component of each case, and describes the first that differ by
    /// more than Vulkan allows.
    pub fn compare(&self, pairs: &[[u64; 2]]) -> Result<(), String> {
        let scalar = self.result.scalar;
        let Some(index) = pairs.iter().position(|&pair| !agree(scalar, pair, self.precision))
        else {
            return Ok(());
        };
        let components = self.result.components().len();
        let [expected, found] = pairs[index].map(|bits| scalar.shown(bits));
        Err(format!(
            "component {} of {} is {found}, not {expected}",
            index % components,
            self.constant(&self.cases[index / components])
        ))
    }
}

/// Every pair of values of the first two operands meets in some component. Further operands are
/// drawn at random.
fn cases(operands: &[Operand]) -> Vec<Vec<u64>> {
    let mut rng = fastrand::Rng::with_seed(1);
    let first = operands[0].values.len();
    let mut pairs =
        Vec::from_iter(0..first * operands.get(1).map_or(1, |second| second.values.len()));
    rng.shuffle(&mut pairs);
    let narrowest =
        operands.iter().take(2).map(|operand| operand.ty.components().len()).min().unwrap();
    let case = |case: usize| {
        let mut components = Vec::new();
        for (index, Operand { ty, values }) in operands.iter().enumerate() {
            components.extend((0..ty.components().len()).map(|component| {
                let pair = pairs[(case * narrowest + component) % pairs.len()];
                match index {
                    0 => values[pair % first],
                    1 => values[pair / first],
                    _ => values[rng.usize(..values.len())],
                }
            }));
        }
        components
    };
    (0..pairs.len().div_ceil(narrowest).max(4)).map(case).collect()
}

/// Vulkan lets a driver flush denormals and drop the sign of zero, and it leaves overflow open.
fn agree(scalar: Scalar, pair: [u64; 2], precision: Precision) -> bool {
    if scalar.class != Class::Float {
        return pair[0] == pair[1];
    }
    let [folded, run] = pair.map(f64::from_bits);
    let FloatLimits { epsilon, least, large } = scalar.float_limits();
    let tolerance =
        epsilon * precision.absolute.max(precision.relative * folded.abs().min(run.abs()));
    let both = |test: &dyn Fn(f64) -> bool| test(folded) && test(run);
    (folded - run).abs() <= tolerance
        || both(&|value| value.abs() < least)
        || both(&|value| value * folded.signum() >= large * (2.0 - epsilon))
}

/// A form that leaves its shape open is tried on vectors of three, and at 32 bits on scalars too:
/// the compiler treats scalars alike at every width.
fn checks_of(form: &str, scalar: Scalar, precision: Precision) -> impl Iterator<Item = Check> {
    let is_generic =
        form.split(['{', '}']).skip(1).step_by(2).any(|operand| !operand.contains('.'));
    let shapes = if is_generic && scalar.width == 32 { &[1, 3][..] } else { &[3] };
    shapes.iter().map(move |&rows| Check::new(form, scalar, rows, precision))
}

fn checks_of_rows(rows: &[Row]) -> Vec<Check> {
    let mut checks = Vec::new();
    for &(suits, precision, forms) in rows {
        for scalar in SCALARS.into_iter().filter(|&scalar| suits(scalar)) {
            checks.extend(forms.iter().flat_map(|form| checks_of(form, scalar, precision)));
        }
    }
    checks
}

pub fn operators() -> Vec<Check> {
    checks_of_rows(table::OPERATORS)
}

pub fn built_in_functions() -> Vec<Check> {
    checks_of_rows(table::BUILT_INS)
}

pub fn conversions() -> Vec<Check> {
    let mut checks = Vec::new();
    for to in SCALARS {
        for from in SCALARS {
            let (precision, form) = table::conversion(from, to);
            checks.extend(checks_of(&form, to, precision));
        }
    }
    checks
}

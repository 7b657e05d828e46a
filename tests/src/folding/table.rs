//! Every operator and built-in function that folds, with the precision that Vulkan demands of it.
//!
//! A form is `RESULT = EXPRESSION`. An operand is `{DOMAIN}` or `{DOMAIN:TYPE}`: see `values` for
//! both.

use super::values::{Class, Scalar};

/// A result passes if it is within either bound. Both are multiples of the type's epsilon, and
/// leave room for the rounding of constant evaluation.
#[derive(Clone, Copy)]
pub struct Precision {
    pub relative: f64,
    pub absolute: f64,
}

const fn within(relative: f64, absolute: f64) -> Precision {
    Precision { relative, absolute }
}

pub const EXACT: Precision = within(0.0, 0.0);
/// For what Vulkan defines by a formula: the error of a few operations on terms below 100, which
/// may cancel.
const INHERITED: Precision = within(16.0, 128.0);

/// The scalar types that some forms suit, their precision, and the forms.
pub type Row = (fn(Scalar) -> bool, Precision, &'static [&'static str]);

fn every(_: Scalar) -> bool {
    true
}

fn every32(scalar: Scalar) -> bool {
    scalar.width == 32
}

fn boolean(scalar: Scalar) -> bool {
    scalar.class == Class::Bool
}

fn number(scalar: Scalar) -> bool {
    !boolean(scalar)
}

fn number32(scalar: Scalar) -> bool {
    number(scalar) && every32(scalar)
}

fn with_sign(scalar: Scalar) -> bool {
    matches!(scalar.class, Class::Signed | Class::Float)
}

fn integer32(scalar: Scalar) -> bool {
    integer(scalar) && every32(scalar)
}

fn integer(scalar: Scalar) -> bool {
    matches!(scalar.class, Class::Signed | Class::Unsigned)
}

fn float(scalar: Scalar) -> bool {
    scalar.class == Class::Float
}

fn single(scalar: Scalar) -> bool {
    scalar.name == "float"
}

#[rustfmt::skip]
pub const OPERATORS: &[Row] = &[
    (number, EXACT, &["T = {any} + {any}", "T = {any} - {any}", "T = {any} * {any}", "T = -{any}"]),
    (number32, EXACT, &["T.3 = {any:T.1} - {any:T.3}", "T.3 = {any:T.3} * {any:T.1}"]),
    (number, EXACT, &[
        "bool.1 = {any:T.1} < {any:T.1}", "bool.1 = {any:T.1} <= {any:T.1}",
        "bool.1 = {any:T.1} > {any:T.1}", "bool.1 = {any:T.1} >= {any:T.1}",
    ]),
    (every, EXACT, &["bool.1 = {any} == {any}", "bool.1 = {any} != {any}"]),
    (every32, EXACT, &["T = {any:bool.1} ? {any} : {any}"]),
    (boolean, EXACT, &[
        "T.1 = {any:T.1} && {any:T.1}", "T.1 = {any:T.1} || {any:T.1}",
        "T.1 = {any:T.1} ^^ {any:T.1}", "T.1 = !{any:T.1}",
    ]),
    (integer, EXACT, &[
        "T = {any} / {divisor}", "T = {natural} % {positive}", "T = ~{any}", "T = {any} & {any}",
        "T = {any} | {any}", "T = {any} ^ {any}", "T = {any} << {shift}", "T = {any} >> {shift}",
        "T = {any} >> {few:uint.1}",
    ]),
    (float, within(3.0, 0.0), &["T = {any} / {divisor}"]),
    (float, EXACT, &[
        "T.23 = {any:T.23} + {any:T.23}", "T.32 = {any:T.32} * {any:T.1}", "T.22 = -{any:T.22}",
    ]),
    (float, INHERITED, &[
        "T.42 = {small:T.32} * {small:T.43}", "T.3 = {small:T.23} * {small:T.2}",
        "T.2 = {small:T.3} * {small:T.23}", "T.22 = {small:T.22} / {nonzero:T.22}",
    ]),
    (float, EXACT, &["T.33 = T.33({any:T.42})", "T.23 = T.23({any:T.1})", "T.3 = T.3({any:T.22})"]),
];

#[rustfmt::skip]
pub const BUILT_INS: &[Row] = &[
    (number, EXACT, &[
        "T = min({any}, {any})", "T = max({any}, {any})", "T = clamp({any}, {low}, {high})",
    ]),
    (every32, EXACT, &["T = mix({any}, {any}, {any:bool})"]),
    (with_sign, EXACT, &["T = abs({any})", "T = sign({any})"]),
    (every, EXACT, &[
        "bool.3 = equal({any:T.3}, {any:T.3})", "bool.3 = notEqual({any:T.3}, {any:T.3})",
    ]),
    (number, EXACT, &[
        "bool.3 = lessThan({any:T.3}, {any:T.3})", "bool.3 = lessThanEqual({any:T.3}, {any:T.3})",
        "bool.3 = greaterThan({any:T.3}, {any:T.3})",
        "bool.3 = greaterThanEqual({any:T.3}, {any:T.3})",
    ]),
    (boolean, EXACT, &["T.1 = any({any:T.2})", "T.1 = all({any:T.2})", "T.3 = not({any:T.3})"]),
    (integer32, EXACT, &[
        "int = bitCount({any})", "int = findLSB({any})", "int = findMSB({any})",
        "T = bitfieldExtract({any}, {half:int.1}, {half:int.1})",
        "T = bitfieldInsert({any}, {any}, {half:int.1}, {half:int.1})",
        "T = bitfieldReverse({any})",
    ]),
    (float, EXACT, &[
        "T = floor({any})", "T = ceil({any})", "T = trunc({any})", "T = roundEven({any})",
        "T = round({untied})", "T = step({any}, {any})", "T = ldexp({small}, {few:int})",
        "bool = isnan({any})", "bool = isinf({any})", "T.23 = transpose({any:T.32})",
        "T.23 = matrixCompMult({any:T.23}, {any:T.23})",
        "T.23 = outerProduct({any:T.3}, {any:T.2})",
    ]),
    (float, within(0.0, 1.0), &["T = fract({any})"]),
    (float, within(5.0, 0.0), &["T = sqrt({positive})", "T = inversesqrt({positive})"]),
    (float, INHERITED, &[
        "T = mod({dividend}, {modulus})", "T = mix({small}, {small}, {unit})",
        "T = fma({small}, {small}, {small})", "T = smoothstep({low}, {high}, {small})",
        "T.1 = length({small})", "T.1 = distance({small}, {small})", "T.1 = dot({small}, {small})",
        "T = normalize({nonzero})", "T.3 = cross({small:T.3}, {small:T.3})",
        "T = reflect({small}, {unit})", "T = faceforward({small}, {high}, {nonzero})",
        "T = refract({unit}, {inside}, {base:T.1})", "T.1 = determinant({small:T.22})",
        "T.1 = determinant({unit:T.33})", "T.1 = determinant({unit:T.44})",
        "T.22 = inverse({unit:T.22} + T.22(3))", "T.33 = inverse({unit:T.33} + T.33(4))",
        "T.44 = inverse({unit:T.44} + T.44(5))",
    ]),
    (single, within(3.0, 0.0), &["T = radians({small})", "T = degrees({small})"]),
    (single, within(0.0, 4096.0), &["T = sin({small})", "T = cos({small})"]),
    (single, within(16384.0, 16384.0), &["T = tan({unit})"]),
    (single, within(4096.0, 4096.0), &[
        "T = asin({unit})", "T = acos({unit})", "T = atan({any})", "T = atan({nonzero}, {small})",
    ]),
    (single, within(10.0, 0.0), &["T = exp({small})", "T = exp2({small})"]),
    (single, within(4.0, 5.0), &["T = log({positive})", "T = log2({positive})"]),
    (single, within(48.0, 0.0), &["T = pow({base}, {small})"]),
    (single, INHERITED, &[
        "T = sinh({small})", "T = cosh({small})", "T = tanh({small})", "T = asinh({small})",
        "T = acosh({high})", "T = atanh({inside})",
    ]),
    (single, EXACT, &[
        "int = floatBitsToInt({any})", "uint = floatBitsToUint({any})",
        "T = intBitsToFloat({normal:int})", "T = uintBitsToFloat({normal:uint})",
        "uint.1 = packUnorm2x16({normalized:T.2})", "uint.1 = packSnorm2x16({normalized:T.2})",
        "uint.1 = packUnorm4x8({normalized:T.4})", "uint.1 = packSnorm4x8({normalized:T.4})",
        "uint.1 = packHalf2x16(T.2({small:float16_t.2}))", "T.2 = unpackHalf2x16({halves:uint.1})",
    ]),
    (single, within(3.0, 0.0), &[
        "T.2 = unpackUnorm2x16({any:uint.1})", "T.2 = unpackSnorm2x16({any:uint.1})",
        "T.4 = unpackUnorm4x8({any:uint.1})", "T.4 = unpackSnorm4x8({any:uint.1})",
    ]),
    (single, EXACT, &[
        "uint.2 = unpackDouble2x32({any:double.1})", "double.1 = packDouble2x32({normal:uint.2})",
    ]),
];

/// The form that converts from one scalar type to `T`, over the values that fit. Vulkan lets it
/// round either way.
pub fn conversion(from: Scalar, to: Scalar) -> (Precision, String) {
    let domain = match (from.class, to.class) {
        (Class::Float, Class::Signed) => "signed",
        (Class::Float, Class::Unsigned) => "natural",
        _ => "any",
    };
    (within(1.0, 0.0), format!("T.2 = T.2({{{domain}:{}.2}})", from.name))
}

//! Each pass on a small shader, read back through the printer; and the validator on broken IR.

use super::{COMMON, Pass, VULKAN, WGPU};
use crate::Options;
use crate::compile::checked;
use crate::ir::{Module, Statement, Type};

fn module(name: &str, text: &str) -> Module {
    checked(name, &format!("#version 460\n{text}"), &Options::new())
}

/// The lines of the printed module that one pass adds, without their indentation.
fn added_by(pass: &str, mut module: Module) -> Vec<String> {
    let mut passes = COMMON.iter().chain(VULKAN.passes).chain(WGPU.passes);
    let Pass(_, run) = passes.find(|it| it.0 == pass).unwrap();
    let before = module.print();
    run(&mut module);
    module.self_check(pass);
    let is_new = |line: &&str| before.lines().all(|old| old.trim() != *line);
    module.print().lines().map(str::trim).filter(is_new).map(str::to_owned).collect()
}

#[test]
fn scopes_and_declarations_are_in_the_ir() {
    let text = "void main() { int a = 1; { float a; } for (uint i = 0; i < 2; i++) a += 2; }";
    let expected = "\
void main#0() {
    Local int a#0;
    (a#0 = 1);
    {
        Local float a#1;
    }
    {
        Local uint i#2;
        (i#2 = uint(0));
        for ((i#2 < uint(2)); (old i#2 += uint(1))) {
            (a#0 += 2);
        }
    }
}
";
    assert_eq!(module("a.comp", text).print(), expected);
}

#[test]
fn the_validator_finds_broken_invariants() {
    type Damage = fn(&mut Module);
    let cases: [(Damage, &str); 3] = [
        (|it| drop(it.functions[0].body.as_mut().unwrap().remove(0)), "a variable is in scope"),
        (|it| it.variables[0].ty = Type::FLOAT, "a variable has its declared type"),
        (
            |it| {
                let is_loop = |statement: &Statement| matches!(statement, Statement::Loop(_));
                it.walk_statements_mut(|statement| {
                    if let Statement::Scope(body, _) = statement
                        && let Some(Statement::Loop(inner)) = body.pop_if(|last| is_loop(last))
                    {
                        body.extend(inner.body);
                    }
                })
            },
            "`break` has a target",
        ),
    ];
    for (damage, invariant) in cases {
        let mut module = module("a.comp", "void main() { int a = 1; while (a > 0) break; }");
        assert_eq!(module.validate(), Ok(()));
        damage(&mut module);
        assert!(module.validate().unwrap_err().starts_with(invariant), "{invariant}");
    }
}

#[test]
fn opaque_members_become_variables() {
    let text = "struct S { sampler2D a[2]; sampler b; }; uniform S s[3]; void main() {}";
    assert_eq!(
        added_by("split opaque aggregates", module("a.frag", text)),
        ["Uniform sampler2D[6] s.a#1;", "Uniform sampler[3] s.b#2;"]
    );
}

#[test]
fn narrow_operands_are_computed_in_32_bits() {
    let text = "#extension GL_EXT_shader_explicit_arithmetic_types : require
        int16_t a; void main() { a = bitCount(a); a = bitfieldReverse(a); }";
    assert_eq!(
        added_by("compute in 32 bits", module("a.comp", text)),
        [
            "(a#0 = (bitCount(((a#0 as uint16_t) as int)) as int16_t));",
            "(a#0 = (bitfieldReverse(((a#0 as int) << uint(16))) as int16_t));",
        ]
    );
}

#[test]
fn automatic_bindings_fill_the_gaps() {
    let text = "uniform sampler a; layout(binding = 1) uniform sampler b; uniform sampler c;
        void main() {}";
    assert_eq!(
        added_by("assign bindings", module("a.frag", text)),
        ["Uniform sampler a#0 @binding(0);", "Uniform sampler c#2 @binding(2);"]
    );
}

#[test]
fn only_a_loop_step_calls_the_wrapper() {
    let text = "#extension GL_EXT_mesh_shader : require
        void main() { for (;; EmitMeshTasksEXT(1, 2, 3)) EmitMeshTasksEXT(4, 5, 6); }";
    let expected = [
        "for (; EmitMeshTasksEXT#1(uint(1), uint(2), uint(3))) {",
        "void EmitMeshTasksEXT#1(Parameter(In) uint #0, Parameter(In) uint #1, \
         Parameter(In) uint #2) {",
        "EmitMeshTasksEXT(#0, #1, #2);",
    ];
    assert_eq!(added_by("move mesh tasks out of loop steps", module("a.task", text)), expected);
}

#[test]
fn precise_spreads_to_what_is_read() {
    let text = "void main() { float a, b; a = a * a; b = b * b; precise float c = -a; }";
    assert_eq!(
        added_by("propagate precise", module("a.comp", text)),
        ["(a#0 = !(a#0 * a#0));", "(c#2 = !(Negate a#0));"]
    );
}

#[test]
fn a_combined_sampler_becomes_two_resources() {
    let text = "layout(binding = 4) uniform sampler2DShadow maps[2]; void main() {}";
    assert_eq!(
        added_by("split combined samplers", module("a.frag", text)),
        ["Uniform texture2DShadow[2] maps#0 @binding(4);", "Uniform samplerShadow maps_sampler#1;"]
    );
}

#[test]
fn computed_constants_are_assigned_at_run_time() {
    let text =
        "layout(constant_id = 0) const int N = 2; const int M = N + 1; float far = 1.0 / 0.0;
        void main() {}";
    let expected = [
        "Private int M#1;",
        "Private float far#2;",
        "(M#1 = (N#0 + 1));",
        "(far#2 = ((#3 = uint(2139095040)), uintBitsToFloat(#3)));",
    ];
    assert_eq!(added_by("defer constants", module("a.comp", text)), expected);
}

#[test]
fn a_varying_is_split_into_its_vectors() {
    let text = "layout(location = 1) out Data { mat2 m; float f; } data; void main() {}";
    let expected = [
        "split into Output vec2 data_m_0#1 @location(1), Output vec2 data_m_1#2 @location(2), \
         Output float data_f#3 @location(3) {",
        "(data_m_0#1 = data#0.0[0]);",
        "(data_m_1#2 = data#0.0[1]);",
        "(data_f#3 = data#0.1);",
    ];
    assert_eq!(added_by("split varyings", module("a.vert", text)), expected);
}

#[test]
fn both_blend_sources_get_an_index() {
    let text = "layout(location = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b;
        void main() {}";
    assert_eq!(
        added_by("number blend sources", module("a.frag", text)),
        ["Output vec4 a#0 @location(0) @index(0);"]
    );
}

#[test]
fn ends_that_wgpu_lacks_are_replaced() {
    let text = "#extension GL_EXT_demote_to_helper_invocation : require
        float f(bool b) { if (b) return 1.0; } void main() { demote; }";
    let added = |pass| added_by(pass, module("a.frag", text));
    assert_eq!(added("discard for every end of a fragment"), ["Discard;"]);
    assert_eq!(added("return zero at the end"), ["return float{};"]);
}

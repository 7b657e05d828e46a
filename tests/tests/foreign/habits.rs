//! What DXC, Slang and rust-gpu do differently from a GLSL compiler.

use shader_build::reflect::Reflection;
use shader_tests::scratch::assert_contains;
use shader_tests::tools::assert_valid;

use crate::{assembled, facts, read};

/// Each line of `expected` is `subject: property = value`.
#[track_caller]
fn assert_facts(reflection: &Reflection, expected: &str) {
    let facts = facts::of(reflection);
    for (key, value) in expected.lines().map(|line| line.trim().split_once(" = ").unwrap()) {
        assert_eq!(facts.get(key).map(String::as_str), Some(value), "{key}, in {facts:#?}");
    }
}

#[test]
#[ignore = "needs spirv-as and spirv-val"]
fn dxc_gives_the_shader_as_it_was_written() {
    let words = assembled("dxc", &[]);
    // The `float3` needs the relaxed layout of Vulkan 1.1.
    assert_valid("dxc", &[&words[..1], &[0x1_0300], &words[2..]].concat());
    assert_facts(
        &read(&words).unwrap()[0],
        r#"resource scene: type_name = "Scene"
        resource scene struct: packing = Some(Std140)
        resource scene.direction: offset = 68
        resource scene.transform: type = F32 4 by 4, stride 16, row_major false
        resource scene.bones: type = F32 4 by 3, stride 16, row_major false
        resource hits: kind = StorageBuffer
        resource hits: type_name = "HitBuffer"
        resource hits_counter: binding = 2
        resource hits_counter: used = false
        resource shadowMap: used = true
        resource shadowMap: comparison = true
        resource shadowSampler: comparison = true
        input TEXCOORD0: location = 0
        output SV_TARGET: used = true"#,
    );
}

#[test]
#[ignore = "needs spirv-as and spirv-val"]
fn slang_gives_each_entry_point_what_it_reaches() {
    assert_valid("slang", &assembled("slang", &[]));
    // Slang wraps a matrix among the inputs too, although Vulkan forbids offsets there.
    let wrapped =
        ("%p_matrix = OpTypePointer Input %v4", "%p_matrix = OpTypePointer Input %Matrix");
    let words = assembled("slang", &[wrapped]);
    let [vertex, fragment, compute] = &read(&words).unwrap()[..] else { panic!("three entries") };
    assert_facts(
        vertex,
        r#"resource camera: type_name = "Camera"
        resource camera.view: type = F32 4 by 4, stride 16, row_major false
        resource camera.weights: type = Fixed(2), 16 apart
        input position: location = 0
        input model: type = F32 4 by 4, stride 0, row_major false
        output tint: location = 1"#,
    );
    assert_facts(fragment, "input tint: used = true\noutput output: location = 0");
    assert_facts(
        compute,
        r#"shader: workgroup_size = Some([Specialized { default: 8, id: Some(3) }, Fixed(2), Fixed(1)])
        constant 3: name = "local_size_x"
        resource values: type_name = "floatBuffer"
        push constants struct: name = "Walk"
        push constants.total: type = to floatValue
        target Node.next: type = to Node
        target Node struct: packing = Some(Scalar)
        target floatValue.value: type = Scalar(F32)"#,
    );
    assert_eq!([vertex, fragment, compute].map(|it| it.resources.len()), [1, 0, 1]);
    assert!(vertex.push_constants.is_none());
}

#[test]
#[ignore = "needs spirv-as"]
fn a_module_without_names_gets_them_from_its_numbers() {
    let edits = [("OpName", ";"), ("OpMemberName", ";"), ("OpSource", ";")];
    assert_facts(
        &read(&assembled("dxc", &edits)).unwrap()[0],
        r#"resource set0_binding0: type_name = "set0_binding0"
        resource set0_binding0.offset_68: type = Vector(F32, 3)
        resource set0_binding0.offset_80: type = F32 3 by 4, stride 16, row_major true
        resource set0_binding1.offset_0[] struct: name = "Struct"
        input location0: location = 0"#,
    );
}

#[test]
#[ignore = "needs spirv-as"]
fn members_may_be_in_any_order_or_empty_but_may_not_overlap() {
    let moved = [("%Scene 1 Offset 64", "%Scene 1 Offset 144")];
    let reflection = &read(&assembled("dxc", &moved)).unwrap()[0];
    assert_facts(reflection, "resource scene struct: size = 148");

    let empty = [
        (
            "%Scene = OpTypeStruct %m44 %float",
            "%Unit = OpTypeStruct\n%Scene = OpTypeStruct %m44 %Unit",
        ),
        ("%Scene 1 Offset 64", "%Scene 1 Offset 0"),
    ];
    let reflection = &read(&assembled("dxc", &empty)).unwrap()[0];
    let members = reflection.structs[0].members.iter().map(|member| &member.name);
    assert_eq!(Vec::from_iter(members), ["transform", "direction", "bones"]);

    for (old, new, message) in [
        ("%Scene 1 Offset 64", "%Scene 1 Offset 60", "`scene`, `Scene` has members that overlap"),
        ("%Scene 2 Offset 68", "%Scene 2 Offset 146", "are misaligned"),
        ("ArrayStride 4", "ArrayStride 0", "`hits`, `HitBuffer` has members that overlap"),
        ("OpMemberDecorate %Hit 0 Offset 0", "", "has no offset"),
        ("OpDecorate %map Binding 3", "", "`shadowMap`, the descriptor set or the binding is"),
        ("%hits DescriptorSet 0", "%hits DescriptorSet 4000000000", "the limit is 62"),
        ("OpDecorate %uv Location 0", "", "the location is missing"),
    ] {
        assert_contains(&read(&assembled("dxc", &[(old, new)])).unwrap_err(), &[message]);
    }
}

#![no_std]
#![forbid(unsafe_code)]
#![allow(warnings, clippy::all)]

shader_macros::include_shader!(pub mod pair = "pair");

#[test]
fn each_method_of_the_builder_has_its_effect() {
    assert_eq!([pair::vert::DEFINED, pair::vert::FROM_EXTRA, pair::vert::FROM_LIBRARY], [8, 6, 5]);
    assert_eq!(pair::vert::SHADER.spirv_version, (1, 5));
    assert!(pair::vert::SHADER.bytes().windows(11).any(|text| text == b"void main()"));
    assert_eq!(pair::Variant::all().count(), 4);
    assert_eq!(pair::frag::fast_true_taps_4::COUNT, 4);
    assert_eq!(core::mem::size_of::<pair::Tint>(), 16);
}

//! Single writes, binding flags and pushes for ash. example-app draws with all three.

use ash::vk::{self, DescriptorBindingFlags as Flags, Handle};
use shader_macros::ash::Image;
use shader_macros::{PipelineLayout, PushConstantRange, Shader, Stage, Stages};

use crate::shaders::ash::flagged_comp::{BINDINGS, SHADER};
use crate::with_ash::assert_panics;

const SET: vk::DescriptorSet = vk::DescriptorSet::null();

fn image(number: u64) -> Image {
    Image { view: vk::ImageView::from_raw(number), layout: vk::ImageLayout::GENERAL }
}

#[test]
fn a_write_has_its_bindings_number_and_type_and_starts_at_its_element() {
    let layout = SHADER.layout().dynamic(BINDINGS.results);
    let writes = layout.ash_write_at(SET, BINDINGS.maps, 2, vec![image(7), image(9)].as_slice());
    let [write] = writes.list()[..] else { panic!("{writes:?}") };
    assert_eq!([write.dst_binding, write.dst_array_element, write.descriptor_count], [8, 2, 2]);
    assert_eq!(write.descriptor_type, vk::DescriptorType::SAMPLED_IMAGE);
    assert_eq!(unsafe { *write.p_image_info.add(1) }.image_view.as_raw(), 9);

    let writes = layout.ash_write(SET, BINDINGS.results, vk::Buffer::from_raw(5));
    let [write] = writes.list()[..] else { panic!("{writes:?}") };
    assert_eq!([write.dst_binding, write.dst_array_element, write.descriptor_count], [1, 0, 1]);
    assert_eq!(write.descriptor_type, vk::DescriptorType::STORAGE_BUFFER_DYNAMIC);
    assert!(layout.ash_write(SET, BINDINGS.maps, &[image(1)][..0]).list().is_empty());
}

#[test]
fn a_write_or_a_flag_that_vulkan_forbids_names_its_resource() {
    let layout = || SHADER.layout();
    let at = BINDINGS;
    assert_panics("`combined` has the kind CombinedImageSampler", || {
        layout().ash_write(SET, at.combined, image(1))
    });
    for first in [4, u32::MAX] {
        assert_panics("but the layout has 4", || {
            layout().ash_write_at(SET, at.maps, first, image(1))
        });
    }
    assert_panics("`settings` in its set has a dynamic offset", || {
        let layout = layout().ash_binding_flags(at.maps, Flags::UPDATE_AFTER_BIND);
        layout.dynamic(at.settings).ash_set_layouts()
    });
    let variable = |array| layout().ash_binding_flags(array, Flags::VARIABLE_DESCRIPTOR_COUNT);
    assert_panics("`table` cannot have a variable count", || variable(at.table).ash_set_layouts());
    assert_panics("`maps` in its set has a higher binding number", || {
        use crate::shaders::ash::kinds_comp::{BINDINGS, SHADER};
        let layout = SHADER.layout().count(BINDINGS.maps, 1);
        layout
            .ash_binding_flags(BINDINGS.samplers, Flags::VARIABLE_DESCRIPTOR_COUNT)
            .ash_set_layouts()
    });
    assert_panics("`maps` is given a count of 5", || {
        let set = &variable(at.maps).ash_set_layouts()[0];
        set.allocation(Default::default(), Default::default()).count(5)
    });
}

#[test]
fn a_set_gets_the_whole_of_a_variable_array_or_the_count_that_it_asks_for() {
    let layout = SHADER.layout().ash_binding_flags(BINDINGS.maps, Flags::VARIABLE_DESCRIPTOR_COUNT);
    let set = &layout.ash_set_layouts()[0];
    let whole = || set.allocation(Default::default(), Default::default());
    for (allocation, expected) in [(whole(), 4), (whole().count(3), 3)] {
        type Counts<'a> = vk::DescriptorSetVariableDescriptorCountAllocateInfo<'a>;
        let counts = unsafe { *allocation.info().p_next.cast::<Counts<'_>>() };
        assert_eq!(unsafe { *counts.p_descriptor_counts }, expected);
    }
}

fn pushing(stage: Stage, stages: Stages, offset: u32, size: u32) -> Shader {
    let range = PushConstantRange::new(stages, offset, size);
    Shader::new("", stage, &[], (1, 0)).with_push_constants(range)
}

#[test]
fn a_push_is_cut_where_a_range_starts_or_ends() {
    use vk::ShaderStageFlags as Flags;
    let layout = PipelineLayout::new(&[
        pushing(Stage::Vertex, Stages::VERTEX, 0, 16),
        pushing(Stage::Fragment, Stages::FRAGMENT, 8, 24),
        pushing(Stage::Compute, Stages::COMPUTE, 0, 16),
    ]);
    let bytes: Vec<u8> = (0..40).collect();
    let pushes = |start: usize, end: usize| {
        let pushes = layout.ash_pushes(start as u32, &bytes[start..end]);
        pushes.map(|it| (it.stages, it.offset, it.bytes)).collect::<Vec<_>>()
    };
    let first = Flags::VERTEX | Flags::COMPUTE;
    assert_eq!(pushes(4, 8), [(first, 4, &bytes[4..8])]);
    assert_eq!(
        pushes(0, 32),
        [
            (first, 0, &bytes[..8]),
            (first | Flags::FRAGMENT, 8, &bytes[8..16]),
            (Flags::FRAGMENT, 16, &bytes[16..32]),
        ]
    );
    assert_eq!(pushes(8, 8), []);
    assert_panics("no push constants at byte 32", || pushes(28, 36));
    assert_panics("must be multiples of 4", || pushes(0, 6));
}

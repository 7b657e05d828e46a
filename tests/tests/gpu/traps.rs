//! One small shader for each kind of mistake that GLSL compilers have made. Ours must compute what
//! glslc's does, also when it is optimised.

use std::fs;

use shader_build::{Options, Target};
use shader_tests::compilers::{Compiler, compile_with};
use shader_tests::fixture;
use shader_tests::vulkan::{Buffer, Dispatch, Vulkan};

const WORDS: usize = 256;
const UNWRITTEN: [u8; 4 * WORDS] = [0xcd; 4 * WORDS];

/// Each trap reads `ivec4 n` and further values at binding 0, writes at 1, and may use 2. The
/// further values differ from word to word, so that a wrong offset shows, and some are zero, for
/// `false`.
fn inputs(n: [i32; 4]) -> Vec<Buffer> {
    let phase = n.iter().sum::<i32>();
    let value = |index: i32| if (index + phase) % 3 == 0 { 0.0 } else { (index - 6) as f32 * 0.75 };
    let values: Vec<u8> = (0..WORDS as i32).flat_map(|index| value(index).to_ne_bytes()).collect();
    let uniform = [bytemuck::cast_slice(&n), &values[16..]].concat();
    vec![Buffer::uniform(0, &uniform), Buffer::storage(1, &UNWRITTEN), Buffer::storage(2, &values)]
}

#[test]
#[ignore = "needs glslc, spirv-val, a Vulkan driver and the validation layer"]
fn traps_compute_what_glslc_computes() {
    let vulkan = Vulkan::open();
    let inputs =
        [[0, 0, 0, 0], [1, 0, 1, 0], [0, 1, 2, 1], [1, 1, 0, 2], [2, 2, 1, 1], [2, 1, 2, 0]]
            .map(inputs);
    let specialized: [(u32, &[u8]); 2] = [(0, &4i32.to_ne_bytes()), (1, &0u32.to_ne_bytes())];
    let mut different = Vec::new();
    for path in fs::read_dir(fixture("traps")).unwrap().map(|entry| entry.unwrap().path()) {
        let [theirs, ours] = Compiler::BOTH.map(|compiler| compiler.compile_file(&path));
        let options = Options::new().target(Target::Vulkan1_3).optimize(true);
        let source = fs::read_to_string(&path).unwrap();
        let optimised = compile_with(path.to_str().unwrap(), &source, &options).unwrap();
        let [theirs, ours, optimised] = [theirs, ours, optimised].map(|words| {
            let run = |spec_constants| {
                vulkan.compute_each(Dispatch { spec_constants, ..Dispatch::of(&words) }, &inputs)
            };
            [run(&[]).unwrap(), run(&specialized).unwrap()].concat()
        });
        assert!(
            theirs.iter().all(|buffers| buffers[1].bytes != UNWRITTEN),
            "{path:?} wrote nothing"
        );
        if ours != theirs || optimised != theirs {
            different.push(path);
        }
    }
    assert!(different.is_empty(), "{different:#?}");
}

//! The optimiser changes no result of a random workgroup.

use std::env;

use shader_build::{Options, Target};
use shader_tests::compilers::compile_with;
use shader_tests::random_workgroups::{INVOCATIONS, generate};
use shader_tests::vulkan::{Buffer, Dispatch, Vulkan};

/// `SEEDS=FIRST..END` picks others.
#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn optimised_workgroups_compute_what_plain_ones_do() {
    let seeds = env::var("SEEDS").unwrap_or("0..24".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    let vulkan = Vulkan::open_for_many_modules();
    let words = (0..4 * INVOCATIONS as u32).map(|at| at.wrapping_mul(2_654_435_761) >> 20);
    let inputs = [vec![Buffer::storage(0, bytemuck::cast_slice(&Vec::from_iter(words)))]];
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let source = generate(seed);
        let [plain, optimised] = [false, true].map(|optimize| {
            let target = [Target::Auto, Target::Vulkan1_3][seed as usize % 2];
            let options = Options::new().target(target).optimize(optimize).debug(seed % 3 == 0);
            compile_with("random.comp", &source, &options)
                .and_then(|words| vulkan.compute_each(Dispatch::of(&words), &inputs))
                .unwrap_or_else(|message| panic!("seed {seed}: {message}\n{source}"))
        });
        assert!(plain != inputs, "seed {seed} writes nothing");
        assert!(optimised == plain, "seed {seed} differs:\n{source}");
    }
}

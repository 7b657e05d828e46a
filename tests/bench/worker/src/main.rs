//! Given a list of jobs it times them. Given nothing it is a user's build script.

fn main() {
    match std::env::args().nth(1) {
        Some(list) => worker::run_passes(&list, worker::Job::compile),
        None => shader_build::build(),
    }
}

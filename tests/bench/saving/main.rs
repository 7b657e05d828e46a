//! Saves an include of a watched shader again and again, and prints the median time in seconds
//! until the watcher has the new words.

use std::time::{Duration, Instant};
use std::{fs, thread};

use shader_macros::reload::{Change, Watcher};

const SAVES: usize = 21;
const INCLUDE: &str = "shaders/lib/fog.glsl";

fn main() {
    let original = fs::read_to_string(INCLUDE).unwrap();
    let mut watcher = Watcher::new().unwrap();
    watcher.add_shader(shader_macros::include_shader!("uber.frag"));
    let mut times = Vec::new();
    for save in 0..SAVES {
        thread::sleep(Duration::from_millis(200));
        let start = Instant::now();
        let edit = format!("#define apply_fog(color, at) (apply_fog(color, at) * {save}.5)");
        fs::write(INCLUDE, format!("{original}\n{edit}\n")).unwrap();
        while !watcher.poll().iter().any(|change| matches!(change, Change::Shader { .. })) {
            assert!(start.elapsed().as_secs() < 10, "the edit gave no new words");
            thread::sleep(Duration::from_micros(200));
        }
        times.push(start.elapsed());
    }
    fs::write(INCLUDE, original).unwrap();
    times.sort();
    print!("{}", times[SAVES / 2].as_secs_f64());
}

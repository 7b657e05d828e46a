//! File names as messages and outputs show them: relative where they can be, with forward slashes.

use std::path::{Component, Path, PathBuf, is_separator};

/// The folder part of a name, which is empty for a bare file name.
pub(super) fn parent(name: &str) -> &str {
    name.rfind(is_separator).map_or("", |end| &name[..end.max(1)])
}

/// The name of `path` as seen from the folder named `folder`.
///
/// A `..` cancels the part before it only where `may_cancel` says so, since that is wrong for a symbolic link.
pub(super) fn join(folder: &str, path: &str, may_cancel: &dyn Fn(&str) -> bool) -> String {
    if Path::new(path).has_root() {
        return path.to_owned();
    }
    let mut name = if folder == "." { String::new() } else { folder.to_owned() };
    for part in path.split(is_separator) {
        match part {
            "" | "." => {}
            ".." if Path::new(&name).file_name().is_some() && may_cancel(&name) => {
                name.truncate(parent(&name).len())
            }
            _ => {
                if !name.is_empty() && !name.ends_with(is_separator) {
                    name.push('/');
                }
                name.push_str(part);
            }
        }
    }
    name
}

/// The name of the absolute `path` as seen from the absolute `base`.
pub(super) fn relative(base: &Path, path: &Path) -> String {
    let shared = base.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let climbed = base.components().count() - shared;
    let is_one_tree = climbed == 0
        || base.components().take(shared).any(|part| matches!(part, Component::Normal(_)));
    if !is_one_tree || base.ancestors().take(climbed).any(Path::is_symlink) {
        return path.to_string_lossy().into_owned();
    }
    let mut parts = vec!["..".into(); climbed];
    parts.extend(path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy()));
    parts.join("/")
}

/// The absolute `path` without the `..` parts that can be cancelled.
pub(super) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && normal.file_name().is_some() && !normal.is_symlink() {
            normal.pop();
        } else {
            normal.push(part);
        }
    }
    normal
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_file_has_one_name() {
        let join = |folder, path| join(folder, path, &|name| name != "link");
        assert_eq!(join("shaders/post", "../lib/./a.glsl"), "shaders/lib/a.glsl");
        assert_eq!(join("shaders", "../../a.glsl"), "../a.glsl");
        assert_eq!(join("..", "../a.glsl"), "../../a.glsl");
        assert_eq!(join(".", "a.glsl"), "a.glsl");
        assert_eq!(join("/usr", "../a.glsl"), "/a.glsl");
        assert_eq!(join("link", "../a.glsl"), "link/../a.glsl");
    }

    #[test]
    fn names_are_relative_within_a_tree() {
        let relative = |path| relative(Path::new("/code/game"), &normalize(Path::new(path)));
        assert_eq!(relative("/code/game/app/../shaders"), "shaders");
        assert_eq!(relative("/code/noise/glsl"), "../noise/glsl");
        assert_eq!(relative("/code/game"), "");
        assert_eq!(relative("/elsewhere/glsl"), "/elsewhere/glsl");
    }
}

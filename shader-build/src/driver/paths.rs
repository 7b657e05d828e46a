//! File names as messages and outputs show them: relative where they can be, with forward slashes.
//!
//! On Windows, `canonicalize` gives a verbatim path, which starts with `\\?\`. Such a path takes
//! neither `/` nor `..`, and is unequal to the usual spelling, so it loses that prefix on its way
//! in.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf, is_separator};

const VERBATIM: &str = r"\\?\";

/// The usual spelling of a verbatim path, and any other path as it is.
fn without_verbatim_prefix(path: &str) -> Cow<'_, str> {
    let Some(rest) = path.strip_prefix(VERBATIM) else { return path.into() };
    match (rest.strip_prefix(r"UNC\"), rest.as_bytes()) {
        (Some(share), _) => format!(r"\\{share}").into(),
        (None, [_, b':'] | [_, b':', b'\\', ..]) => rest.into(),
        // A volume without a letter is a device, and as such takes `/` and `..` too.
        (None, _) => format!(r"\\.\{rest}").into(),
    }
}

/// `path` in a spelling that is not verbatim.
pub(super) fn plain(path: &Path) -> PathBuf {
    path.to_str().map_or(path.to_owned(), |text| without_verbatim_prefix(text).as_ref().into())
}

/// The folder part of a name, which is empty for a bare file name.
pub(super) fn parent(name: &str) -> &str {
    name.rfind(is_separator).map_or("", |end| &name[..end.max(1)])
}

/// The name of `path` as seen from the folder named `folder`.
///
/// A `..` cancels the part before it only where `may_cancel` says so, since that is wrong for a
/// symbolic link.
pub(super) fn join(folder: &str, path: &str, may_cancel: &dyn Fn(&str) -> bool) -> String {
    if Path::new(path).has_root() {
        return path.to_owned();
    }
    let mut name = without_verbatim_prefix(if folder == "." { "" } else { folder }).into_owned();
    // Unoptimised, a search for one character is far faster than one with `is_separator`.
    let path: &str = if cfg!(windows) { &path.replace('\\', "/") } else { path };
    for part in path.split('/') {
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
    for part in plain(path).components() {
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
    fn a_verbatim_folder_takes_slashes_and_parents() {
        let join = |folder| join(folder, "lib/../a.glsl", &|_| true);
        assert_eq!(join(r"\\?\C:\my game"), r"C:\my game/a.glsl");
        assert_eq!(join(r"\\?\C:"), "C:/a.glsl");
        assert_eq!(join(r"\\?\UNC\host\share\glsl"), r"\\host\share\glsl/a.glsl");
        assert_eq!(join(r"\\?\Volume{1}\glsl"), r"\\.\Volume{1}\glsl/a.glsl");
    }

    #[test]
    #[cfg(windows)]
    fn windows_paths_have_the_names_that_they_have_elsewhere() {
        let relative = |path| relative(Path::new(r"C:\code\game"), &normalize(Path::new(path)));
        assert_eq!(relative(r"\\?\C:\code\game\shaders\post"), "shaders/post");
        assert_eq!(relative(r"c:/code/game\..\noise"), "../noise");
        assert_eq!(relative(r"\\?\D:\code\game"), r"D:\code\game");
        assert_eq!(join(parent(r"shaders\post\a.frag"), "../b.glsl", &|_| true), "shaders/b.glsl");
    }

    #[test]
    #[cfg(unix)]
    fn names_are_relative_within_a_tree() {
        let relative = |path| relative(Path::new("/code/game"), &normalize(Path::new(path)));
        assert_eq!(relative("/code/game/app/../shaders"), "shaders");
        assert_eq!(relative("/code/noise/glsl"), "../noise/glsl");
        assert_eq!(relative("/code/game"), "");
        assert_eq!(relative("/elsewhere/glsl"), "/elsewhere/glsl");
    }
}

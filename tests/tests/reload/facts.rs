//! What a module's words say of its interface.

use std::collections::BTreeMap;

/// By a variable's storage class and name, its numbers and its whole type with the layout.
pub type Facts = BTreeMap<String, String>;

/// `SpecId`, `RowMajor`, `ColMajor`, the two strides, `Location`, `Component`, `Index`, `Binding`,
/// `DescriptorSet` and `Offset`.
const DECORATIONS: [u32; 11] = [1, 4, 5, 6, 7, 30, 31, 32, 33, 34, 35];

/// An id, with the index of a member or `None`.
type Target = (u32, Option<u32>);

pub fn facts(module: &[u32]) -> Facts {
    let mut names: BTreeMap<Target, String> = BTreeMap::new();
    let mut decorations: BTreeMap<Target, Vec<&[u32]>> = BTreeMap::new();
    // Types and constants, spelled without ids.
    let mut spelled: BTreeMap<u32, String> = BTreeMap::new();
    let mut facts = Facts::new();
    let mut rest = &module[5..];
    while let Some(first) = rest.first() {
        let operands = &rest.split_off(..(first >> 16) as usize).unwrap()[1..];
        let about = |target: Target| {
            let mut list = decorations.get(&target).cloned().unwrap_or_default();
            list.retain(|decoration| DECORATIONS.contains(&decoration[0]));
            list.sort();
            format!("{list:?}")
        };
        let name = |target: Target| names.get(&target).map_or("", String::as_str);
        let (id, spelling) = match (first & 0xffff, operands) {
            (5, &[id, ref text @ ..]) => {
                names.insert((id, None), string(text));
                continue;
            }
            (6, &[id, member, ref text @ ..]) => {
                names.insert((id, Some(member)), string(text));
                continue;
            }
            (71, &[id, ref decoration @ ..]) => {
                decorations.entry((id, None)).or_default().push(decoration);
                continue;
            }
            (72, &[id, member, ref decoration @ ..]) => {
                decorations.entry((id, Some(member))).or_default().push(decoration);
                continue;
            }
            (opcode @ 19..=22, &[id, ref literals @ ..]) => (id, format!("{opcode}{literals:?}")),
            (opcode @ (23..=25 | 27 | 29), &[id, inner, ref literals @ ..]) => {
                (id, format!("{opcode}({}){literals:?}{}", spelled[&inner], about((id, None))))
            }
            (28, &[id, element, length]) => {
                (id, format!("{}[{}]{}", spelled[&element], spelled[&length], about((id, None))))
            }
            (30, &[id, ref members @ ..]) => {
                let member = |(index, ty): (u32, &u32)| {
                    let target = (id, Some(index));
                    format!("{} {} {};", spelled[ty], name(target), about(target))
                };
                (
                    id,
                    format!(
                        "{} {{{}}}",
                        name((id, None)),
                        String::from_iter((0..).zip(members).map(member))
                    ),
                )
            }
            (32, &[id, _, pointee]) => (id, spelled[&pointee].clone()),
            (43, &[_, id, ref bits @ ..]) => (id, format!("{bits:?}")),
            (50, &[ty, id, ref bits @ ..]) => {
                let fact = format!("{} {bits:?} {}", spelled[&ty], about((id, None)));
                facts.insert(format!("constant {}", name((id, None))), fact);
                continue;
            }
            (59, &[ty, id, class @ (0..=3 | 9 | 12), ..]) => {
                let ty = &spelled[&ty];
                let name = ty.split_once(" {").map_or(name((id, None)), |(block, _)| block);
                let class = ["opaque", "input", "block", "output"].get(class as usize);
                if !name.starts_with("gl_") {
                    let key = format!("{} {name}", class.unwrap_or(&"block"));
                    facts.insert(key, format!("{ty} {}", about((id, None))));
                }
                continue;
            }
            _ => continue,
        };
        spelled.insert(id, spelling);
    }
    facts
}

fn string(words: &[u32]) -> String {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    String::from_utf8(bytes.collect()).unwrap()
}

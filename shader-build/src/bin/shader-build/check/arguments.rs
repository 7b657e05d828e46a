//! The flags of `shader-build check`, which are spelled as Cargo's.

#[derive(Default)]
pub struct Arguments {
    pub manifest_path: Option<String>,
    pub workspace: bool,
    pub packages: Vec<String>,
    pub features: Vec<String>,
    pub all_features: bool,
    pub no_default_features: bool,
    pub json: bool,
    pub help: bool,
}

impl Arguments {
    pub fn parse(words: &[String]) -> Result<Self, String> {
        let mut arguments = Self::default();
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (flag, attached) =
                word.split_once('=').map_or((word, None), |it| (it.0, Some(it.1)));
            let mut value = || {
                attached.or_else(|| words.next()).ok_or_else(|| format!("`{flag}` needs a value"))
            };
            match (flag, attached) {
                ("--manifest-path", _) => arguments.manifest_path = Some(value()?.to_owned()),
                ("-p" | "--package", _) => arguments.packages.push(value()?.to_owned()),
                ("-F" | "--features", _) => {
                    let names = value()?.split([',', ' ']).filter(|name| !name.is_empty());
                    arguments.features.extend(names.map(str::to_owned));
                }
                ("--message-format", _) => {
                    arguments.json = match value()? {
                        "human" => false,
                        "json" => true,
                        other => {
                            return Err(format!(
                                "the message format `{other}` is not `human` or `json`"
                            ));
                        }
                    }
                }
                ("--workspace", None) => arguments.workspace = true,
                ("--all-features", None) => arguments.all_features = true,
                ("--no-default-features", None) => arguments.no_default_features = true,
                ("-h" | "--help", None) => arguments.help = true,
                _ => return Err(format!("`check` does not take `{word}`; see `check --help`")),
            }
        }
        Ok(arguments)
    }
}

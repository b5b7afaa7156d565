//! What a rule says about itself, for `explain`, the screen and the manual. The text is in `assets/rules`.

use std::sync::LazyLock;

use foldhash::HashMap;
use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::checklist::Rule;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/rules");

static PAGES: LazyLock<HashMap<String, RulePage>> = LazyLock::new(|| {
    let read = |text| toml::from_str::<HashMap<String, RulePage>>(text).expect("the rules' pages are valid TOML");
    FILES.files().filter_map(|file| file.contents_utf8()).flat_map(read).collect()
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RulePage {
    /// What it finds, and what it leaves alone.
    pub finds: String,
    pub why: String,
    /// A few lines that the rule fires on.
    #[serde(default)]
    pub example: String,
    /// The same lines, mended.
    #[serde(default)]
    pub mend: String,
}

impl Rule {
    pub fn page(&self) -> &'static RulePage {
        PAGES.get(self.id).expect("every rule has a page in assets/rules")
    }
}

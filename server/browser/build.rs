//! Joins the ES modules in `js/` into one script for each entry point, so that building needs no Node.js.
//!
//! It understands the forms that those files use: one-line named imports, and `export` before a declaration.

use std::{collections::HashSet, error::Error, fmt::Write, fs, path::Path};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A popup or a frame keeps the window of the blank document that it starts with, and then no script is injected
/// into its real one. So the script starts itself again when the document has changed.
const OPENING: &str = "globalThis.mynahStart ??= () => {
if (globalThis.mynahDocument === document) return;
globalThis.mynahDocument = document;
const modules = {};
";
const CLOSING: &str = "};
mynahStart();
addEventListener('readystatechange', mynahStart, true);
";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=js");
    for entry in ["teach.js", "viewport.js", "replay.js", "agent.js", "tap.js"] {
        // The tap runs in the page's own world, where it leaves no names.
        let (opening, closing) = if entry == "tap.js" { ("{\nconst modules = {};\n", "}") } else { (OPENING, CLOSING) };
        let mut script = String::from(opening);
        add_module(entry, &mut HashSet::new(), &mut script)?;
        fs::write(Path::new(&std::env::var("OUT_DIR")?).join(entry), script + closing)?;
    }
    Ok(())
}

fn add_module(name: &str, added: &mut HashSet<String>, script: &mut String) -> Result<()> {
    if !added.insert(name.into()) {
        return Ok(());
    }
    let source = fs::read_to_string(Path::new("js").join(name))?;
    let (mut body, mut exports) = (String::new(), Vec::new());
    for line in source.lines() {
        if let Some((names, path)) = line.strip_prefix("import ").and_then(|rest| rest.split_once(" from './")) {
            let path = path.trim_end_matches("';");
            add_module(path, added, script)?;
            writeln!(body, "const {names} = modules[{path:?}];")?;
        } else if let Some(declaration) = line.strip_prefix("export ") {
            let name = declaration.trim_start_matches("async ").split([' ', '(']).nth(1);
            exports.push(name.ok_or_else(|| format!("cannot read the export in: {line}"))?.to_owned());
            writeln!(body, "{declaration}")?;
        } else if let Some((code, list)) = line.rsplit_once("export{") {
            // The vendored bundle ends in `export{a as name,…};`.
            let pairs = list.trim_end_matches("};").split(',').filter_map(|pair| pair.split_once(" as "));
            exports.extend(pairs.map(|(local, public)| format!("{public}: {local}")));
            writeln!(body, "{code}")?;
        } else {
            writeln!(body, "{line}")?;
        }
    }
    Ok(writeln!(
        script,
        "modules[{name:?}] = (() => {{\n'use strict';\n{body}return {{ {} }};\n}})();",
        exports.join(", ")
    )?)
}

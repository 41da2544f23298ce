//! Compiles the WASM client and joins the styles, for the binary to embed.

use std::{
    env, fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    for input in ["app", "frontend", "style", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut bindings = wasm_bindgen_cli_support::Bindgen::new();
    bindings.input_path(compile_client(&out)?).out_name("mynah").web(true)?;
    bindings.remove_name_section(true).remove_producers_section(true).generate(&out)?;
    fs::write(out.join("mynah.css"), join_styles()?)?;
    let (wasm, mut packed) = (fs::read(out.join("mynah_bg.wasm"))?, Vec::new());
    if env::var("PROFILE")? == "release" {
        let best = brotli::enc::BrotliEncoderParams { quality: 11, lgwin: 24, ..Default::default() };
        brotli::BrotliCompress(&mut wasm.as_slice(), &mut packed, &best)?;
    }
    fs::write(out.join("mynah_bg.wasm.br"), packed)?;

    let mut hasher = DefaultHasher::new();
    for file in ["mynah_bg.wasm", "mynah.js", "mynah.css"] {
        fs::read(out.join(file))?.hash(&mut hasher);
    }
    println!("cargo::rustc-env=CLIENT_TAG=\"{:x}\"", hasher.finish());
    Ok(())
}

fn compile_client(out: &Path) -> Result<PathBuf> {
    // A folder of its own, since the outer build holds the lock on this one: `target/PROFILE/build/CRATE/out`.
    let folder = out.ancestors().nth(4).unwrap_or(out).join("client");
    let (profile, built) = if env::var("PROFILE")? == "release" { ("client", "client") } else { ("dev", "debug") };
    // Both halves must erase their views or neither, since hydration walks the server's HTML.
    let flags = if env::var_os("CARGO_CFG_ERASE_COMPONENTS").is_some() { "--cfg\x1ferase_components" } else { "" };
    let status = Command::new(env::var("CARGO")?)
        .args([
            "build",
            "--locked",
            "--package",
            "mynah-frontend",
            "--target",
            TARGET,
            "--profile",
            profile,
            "--target-dir",
        ])
        .arg(&folder)
        .env("CARGO_BUILD_BUILD_DIR", &folder)
        .env("CARGO_ENCODED_RUSTFLAGS", flags)
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()
        .context("cargo did not start")?;
    ensure!(status.success(), "the client did not compile. If the target is missing, run: rustup target add {TARGET}");
    Ok(folder.join(TARGET).join(built).join("mynah_frontend.wasm"))
}

fn join_styles() -> Result<String> {
    let mut files: Vec<_> = fs::read_dir("style")?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    files.retain(|path| path.extension().is_some_and(|extension| extension == "css"));
    files.sort();
    files.iter().map(|path| Ok(fs::read_to_string(path)?)).collect()
}

//! The web client, which the build script compiles and this embeds.

use mynah_server::Client;

pub const CLIENT: Client = Client {
    script: include_bytes!(concat!(env!("OUT_DIR"), "/mynah.js")),
    wasm: include_bytes!(concat!(env!("OUT_DIR"), "/mynah_bg.wasm")),
    packed_wasm: include_bytes!(concat!(env!("OUT_DIR"), "/mynah_bg.wasm.br")),
    style: include_bytes!(concat!(env!("OUT_DIR"), "/mynah.css")),
    tag: env!("CLIENT_TAG"),
};

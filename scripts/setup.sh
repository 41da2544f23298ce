# Sourced by the other scripts. Each need_… finds or installs one thing, or says what to install.
# shellcheck shell=bash

WASM=wasm32-unknown-unknown
RUST_VERSION=1.96.0
TOOLS="${XDG_CACHE_HOME:-$HOME/.cache}/mynah"

fail() {
  echo "$1" >&2
  exit 2
}

has() {
  command -v "$1" >/dev/null
}

# Installs Debian packages, where that needs no password.
apt_install() {
  has apt-get || return 1
  local as_root=()
  if [ "$(id -u)" != 0 ]; then
    sudo -n true 2>/dev/null || return 1
    as_root=(sudo)
  fi
  echo "Installing $*" >&2
  "${as_root[@]}" apt-get update -qq && "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

has_wasm_target() {
  has cargo && has rustc && [ -d "$(rustc --print target-libdir --target "$WASM" 2>/dev/null)" ]
}

need_rust() {
  has cc || apt_install build-essential || fail "A C compiler is missing. Install one (on Debian: apt install build-essential)."
  # Once a toolchain has been installed here it stays in use, since a change of compiler rebuilds everything.
  if [ ! -x "$TOOLS/rust/bin/cargo" ]; then
    has_wasm_target && return
    has rustup && rustup target add "$WASM" 2>/dev/null && has_wasm_target && return
    has micromamba || fail "Rust with the $WASM target is missing. Install rustup (https://rustup.rs), then run: rustup target add $WASM"
    echo "Installing Rust $RUST_VERSION in $TOOLS/rust" >&2
    micromamba create -y -q -p "$TOOLS/rust" -c conda-forge "rust=$RUST_VERSION" "rust-std-$WASM=$RUST_VERSION"
  fi
  export PATH="$TOOLS/rust/bin:$PATH"
  has_wasm_target || fail "$TOOLS/rust is incomplete. Delete it and try again."
}

need_chromium() {
  local program
  for program in "${CHROME_PATH:-}" chromium chromium-browser google-chrome google-chrome-stable \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    if has "$program"; then
      CHROME_PATH=$(command -v "$program")
      export CHROME_PATH
      return
    fi
  done
  apt_install chromium || fail "Chrome or Chromium is missing. Install one (on Debian: apt install chromium), or set CHROME_PATH to it."
  CHROME_PATH=$(command -v chromium)
  export CHROME_PATH
}

# The speech model that the tests listen with.
need_speech() {
  has curl || apt_install curl || fail "curl is missing. Install it (on Debian: apt install curl)."
  local file
  export TEST_SPEECH_MODEL="$TOOLS/models/whisper-base"
  for file in config.json generation_config.json tokenizer.json model.safetensors; do
    [ -f "$TEST_SPEECH_MODEL/$file" ] && continue
    curl -fsSL --retry 3 --create-dirs -o "$TEST_SPEECH_MODEL/$file.part" "${HF_ENDPOINT:-https://huggingface.co}/openai/whisper-base/resolve/main/$file"
    mv "$TEST_SPEECH_MODEL/$file.part" "$TEST_SPEECH_MODEL/$file"
  done
}

# A keyring for the tests to start, with a bus of its own.
need_keyring() {
  has gnome-keyring-daemon && has dbus-daemon && return
  apt_install --no-install-recommends gnome-keyring dbus-daemon || fail "GNOME Keyring is missing. Install it (on Debian: apt install gnome-keyring dbus-daemon)."
}

# The servers that the tests start for themselves: Postgres, PgBouncer, Redis, and rclone as an S3 store.
need_servers() {
  has redis-server || apt_install redis-server || fail "Redis is missing. Install it (on Debian: apt install redis-server)."
  has initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || apt_install postgresql ||
    fail "Postgres is missing. Install it (on Debian: apt install postgresql)."
  has initdb || PATH="$PATH:$(dirname "$(compgen -G '/usr/lib/postgresql/*/bin/initdb' | tail -n 1)")"
  PATH="$TOOLS/rclone/bin:$PATH:/usr/sbin"
  has pgbouncer || apt_install pgbouncer || fail "PgBouncer is missing. Install it (on Debian: apt install pgbouncer)."
  rclone serve s3 --help 2>/dev/null | grep -q auth-key && return
  has micromamba || fail "rclone 1.65 or later is missing. Install it (https://rclone.org/install)."
  micromamba create -y -q -p "$TOOLS/rclone" -c conda-forge rclone
}

# A display for the tests of Chrome's own windows, a hand for its dialogs, and a maker of certificates.
need_display() {
  has Xvfb && has xdotool && has openssl && return
  apt_install --no-install-recommends xvfb xdotool openssl || fail "Xvfb is missing. Install it (on Debian: apt install xvfb xdotool openssl)."
}

# The address book on which the tests do a whole chore.
need_address_book() {
  python3 -m pip --version >/dev/null 2>&1 && python3 -m venv --help >/dev/null 2>&1 || apt_install python3-pip python3-venv ||
    fail "Python 3 with pip is missing. Install it (on Debian: apt install python3-pip python3-venv)."
  end2end/trials/apps/setup appbuilder-5.3
}

# Installs the npm packages of a folder, unless they are as new as its lock file.
need_packages() {
  has npm || fail "Node.js is missing. Install version 20 or later (https://nodejs.org)."
  [ "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ] || npm ci --prefix "$1" --no-audit --no-fund --loglevel error
}

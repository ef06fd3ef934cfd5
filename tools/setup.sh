# shellcheck shell=bash
# Each need_* function makes one tool available: from PATH if a suitable one is there, else from the tools folder.
: "${root:?is the project folder, and is set by ./dev}"

mkdir -p "${TWINFORM_TOOLS:=$root/.tools}"
TWINFORM_TOOLS=$(cd "$TWINFORM_TOOLS" && pwd)
export TWINFORM_TOOLS CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}

wasm_target=wasm32-unknown-unknown
terraform_packages=(terraform=1.15.5 opentofu=1.11.5 terragrunt=1.0.6)
providers=(aws=6.46.0 google=7.33.0 azurerm=4.74.0 kubernetes=3.1.0 helm=3.1.2 docker=4.2.0 random=3.9.0 null=3.3.0
  local=2.9.0 tls=4.3.0 time=0.14.0 archive=2.8.0 external=2.4.0 http=3.6.0)
generators=(docusaurus vitepress starlight mkdocs sphinx hugo mdbook)

need_site_tools() {
  need_rust
  need_wasm_target
  need_node
  need_trunk
  need_wasm_bindgen
  need_wasm_opt
  has xz || conda_tool xz xz || missing xz
  # Trunk is to use the tools found above, and download none of its own.
  export TRUNK_OFFLINE=true TRUNK_SKIP_VERSION_CHECK=true
}

need_rust() {
  local oldest
  oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
  has rustc "$oldest" || conda_rust || missing "Rust $oldest or newer, with rustup"
}

need_wasm_target() {
  [[ -d $(rustc --print target-libdir --target "$wasm_target") ]] && return
  if [[ ! -d $TWINFORM_TOOLS/rust ]] && has rustup; then
    say "adding the $wasm_target target to Rust"
    rustup target add "$wasm_target" && return
  fi
  conda_rust || missing "Rust's WebAssembly target (rustup target add $wasm_target)"
}

# The compiler and its WebAssembly library must be of one version.
conda_rust() { conda_tool rust rust=1.96.0 "rust-std-$wasm_target=1.96.0"; }

# 22.18 is the first version that runs TypeScript without a flag.
need_node() {
  has node 22.18 || conda_tool node 'nodejs>=22.18,<23' || missing "Node.js 22.18 or newer"
  local installed=$root/node_modules/.installed-lock
  if ! cmp -s "$root/package-lock.json" "$installed"; then
    say "installing the npm packages in node_modules/"
    (cd "$root" && npm ci --ignore-scripts >&2)
    cp "$root/package-lock.json" "$installed"
  fi
  PATH=$root/node_modules/.bin:$PATH
}

need_python() {
  has python3 3.10 && python3 -c 'import ensurepip' 2>/dev/null || conda_tool python3 python=3.12 pip ||
    missing "Python 3.10 or newer, with venv"
}

need_trunk() {
  has trunk 0.21 || conda_tool trunk trunk=0.21.14 || cargo_tool trunk trunk 0.21.14 --locked
}

# The program must be of exactly the version of the library.
need_wasm_bindgen() {
  local wanted
  wanted=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' "$root/Cargo.lock")
  [[ $(version_of wasm-bindgen) == "$wanted" ]] ||
    cargo_tool wasm-bindgen wasm-bindgen-cli "$wanted" --no-default-features --bin wasm-bindgen
}

need_wasm_opt() {
  has wasm-opt 116 || conda_tool binaryen binaryen=121 || missing "wasm-opt, from Binaryen 116 or newer"
}

# need_generator NAME: a generator of docs sites, for the widget's tests.
need_generator() {
  case $1 in
    docusaurus | vitepress | starlight) npm_tool "$1" "$root/tests/browser/fixtures/sites/$1" ;;
    mkdocs) pip_tool mkdocs mkdocs==1.6.1 mkdocs-material==9.8.3 pymdown-extensions==14.1 pygments==2.21.1 ;;
    sphinx) pip_tool sphinx sphinx==9.0.4 sphinx-design==0.8.0 sphinx-copybutton==0.5.2 pygments==2.21.1 ;;
    hugo) conda_tool hugo hugo=0.162.1 || has hugo 0.146 || missing "Hugo 0.146 or newer" ;;
    mdbook) has mdbook 0.5 || conda_tool mdbook mdbook=0.5.2 || missing "mdBook 0.5 or newer" ;;
    *) fail "there is no generator \"$1\". These are known: ${generators[*]}" ;;
  esac
}

# need_browser NAME: a browser and its WebDriver server. Browsers are the system's, so they are not installed here.
need_browser() {
  case $1 in
    firefox)
      has firefox-esr || has firefox || fail "install Firefox. On Debian: apt-get install firefox-esr"
      has geckodriver || conda_tool geckodriver geckodriver=0.37.1 || missing geckodriver
      ;;
    webkit) has WebKitWebDriver || fail "install WebKitGTK's driver. On Debian: apt-get install webkit2gtk-driver" ;;
    chromium) has chromedriver || fail "install Chromium's driver. On Debian: apt-get install chromium-driver" ;;
    *) fail "there is no browser \"$1\". These are known: firefox, webkit, chromium" ;;
  esac
  has xvfb-run || fail "install Xvfb. On Debian: apt-get install xvfb xauth"
}

need_unzip() { has unzip || conda_tool unzip unzip || missing unzip; }

# It tells a process's peak memory.
need_gnu_time() {
  env time --format=%M true 2>/dev/null || conda_tool time time || missing "GNU time"
}

need_shellcheck() {
  has shellcheck 0.9 || conda_tool shellcheck shellcheck || missing "ShellCheck 0.9 or newer"
}

need_actionlint() {
  has actionlint 1.7.12 || conda_tool actionlint actionlint=1.7.12 || missing "actionlint 1.7.12 or newer"
}

# Its style and its default rules change between versions. This is the one that checks the generated Python.
need_ruff() {
  local wanted=0.17.8
  [[ $(version_of ruff) != "$wanted" ]] || return 0
  pip_tool ruff "ruff==$wanted"
  PATH=$TWINFORM_TOOLS/ruff/bin:$PATH
}

# Only the rehearsal puts these on PATH, once it has pointed them at the mock.
need_moto() { pip_tool moto 'moto[server]==5.2.7' awscli==1.46.3; }

# The headless shell is the same engine without windows, and takes half the time to open a page.
need_chromium() {
  local name
  for name in ${TWINFORM_CHROMIUM:+"$TWINFORM_CHROMIUM"} chromium-headless-shell chromium chromium-browser google-chrome; do
    TWINFORM_CHROMIUM=$(command -v "$name") && export TWINFORM_CHROMIUM && return
  done
  fail "the browser tests need Chromium or Chrome. Install one, or set TWINFORM_CHROMIUM to its path."
}

# Tests and schemas depend on exact versions, so these are never taken from PATH.
need_terraform() {
  conda_tool terraform "${terraform_packages[@]}" "${providers[@]/#/terraform-provider-}" ||
    fail "Terraform, OpenTofu and the providers come from conda-forge. Install micromamba, then run this again."
  export TF_CLI_CONFIG_FILE=$TWINFORM_TOOLS/terraform/mirror.tfrc
  export CHECKPOINT_DISABLE=1 DISABLE_VERSION_CHECK=1 AWS_EC2_METADATA_DISABLED=true PIP_DISABLE_PIP_VERSION_CHECK=1
  [[ -e $TF_CLI_CONFIG_FILE ]] || write_mirror "$TWINFORM_TOOLS/terraform/plugins"
}

# conda-forge files every provider as HashiCorp's, under Terraform's host. OpenTofu asks under its own host, and the
# docker provider is kreuzwerker's. Both tools follow a link only where it stands for a platform's folder.
write_mirror() {
  local plugins=$1 platform release namespace host link
  for platform in "$plugins"/registry.terraform.io/hashicorp/*/*/*; do
    release=${platform#"$plugins"/*/hashicorp/}
    namespace=hashicorp
    [[ $release != docker/* ]] || namespace=kreuzwerker
    for host in registry.terraform.io registry.opentofu.org; do
      link=$plugins/$host/$namespace/$release
      mkdir -p "${link%/*}"
      [[ -e $link ]] || ln -s "$platform" "$link"
    done
  done
  printf 'provider_installation {\n  filesystem_mirror {\n    path = "%s"\n  }\n}\n' "$plugins" >"$TF_CLI_CONFIG_FILE"
}

# conda_tool FOLDER PACKAGE...: puts the packages on PATH. Fails if they are missing and cannot be installed.
conda_tool() {
  local folder=$TWINFORM_TOOLS/$1
  shift
  if [[ $(cat "$folder/.packages" 2>/dev/null) != "$*" ]]; then
    has micromamba || return 1
    say "installing $* from conda-forge in $folder"
    rm -rf "$folder"
    micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2 || return 1
    echo "$*" >"$folder/.packages"
  fi
  PATH=$folder/bin:$PATH
}

# pip_tool FOLDER PACKAGE...
pip_tool() {
  local folder=$TWINFORM_TOOLS/$1
  shift
  if [[ $(cat "$folder/.packages" 2>/dev/null) != "$*" ]]; then
    need_python
    say "installing $* from PyPI in $folder"
    python3 -m venv --clear "$folder"
    "$folder/bin/pip" install --quiet --disable-pip-version-check "$@"
    echo "$*" >"$folder/.packages"
  fi
}

# npm_tool FOLDER PROJECT: installs what the project's lock file names.
npm_tool() {
  local folder=$TWINFORM_TOOLS/$1 project=$2
  if ! cmp -s "$project/package-lock.json" "$folder/.packages"; then
    need_node
    say "installing $1 from npm in $folder"
    rm -rf "$folder"
    mkdir -p "$folder"
    cp "$project"/package{,-lock}.json "$folder"
    (cd "$folder" && npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier >&2)
    cp "$project/package-lock.json" "$folder/.packages"
  fi
}

# cargo_tool PROGRAM CRATE VERSION [OPTION...]: puts the program on PATH.
cargo_tool() {
  local program=$1 crate=$2 version=$3 folder=$TWINFORM_TOOLS/$1
  shift 3
  PATH=$folder/bin:$PATH
  if [[ $(version_of "$folder/bin/$program") != "$version" ]]; then
    say "compiling $crate $version in $folder; this takes some minutes, once"
    env -u CARGO_TARGET_DIR cargo install --force --root "$folder" --version "$version" "$@" "$crate" ||
      fail "could not compile $crate. Put $program $version on PATH, then run this again."
  fi
}

# has PROGRAM [OLDEST_VERSION]
has() {
  command -v "$1" >/dev/null || return 1
  (($# == 1)) || printf '%s\n' "$2" "$(version_of "$1")" | sort --check=quiet --version-sort
}

version_of() { "$1" --version 2>/dev/null | grep -oE '[0-9]+(\.[0-9]+)*' | head -n 1 || true; }

missing() { fail "install $1, then run this again. Or install micromamba, and this script fetches it for you."; }

fail() {
  say "$1"
  exit 1
}

say() { echo "dev: $1" >&2; }

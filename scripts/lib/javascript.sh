# shellcheck shell=bash
# What the web page and the npm package share: their tools, and the WebAssembly modules.
# Source scripts/lib/packages.sh first.

PATH=$PWD/node_modules/.bin:$PATH

# Takes a lock on descriptor 9, because several test suites may ask for a build at once.
prepare_javascript() {
  mkdir -p build/web
  exec 9>build/web/lock
  flock 9
  ensure_packages nodejs npm
  if ! cmp -s package-lock.json node_modules/.installed; then
    # Under `npm pack`, npm's own variables would point this at another folder, or make it a dry run.
    (unset "${!npm_@}" && npm ci --no-audit --no-fund --loglevel=error) >&2
    cp package-lock.json node_modules/.installed
  fi
}

# usage: build_wasm TARGET
build_wasm() {
  local project=$PWD/bindings/node/module
  ensure_packages cmake ninja-build nlohmann-json3-dev clang-19 lld-19 wasi-libc \
    libc++-19-dev-wasm32 libc++abi-19-dev-wasm32 libclang-rt-19-dev-wasm32 binaryen
  if [[ ! -f build/wasm/build.ninja ]]; then
    cmake -S "$project" -B build/wasm -G Ninja --toolchain "$project/wasm32.cmake" \
      --log-level=WARNING >/dev/null
  fi
  cmake --build build/wasm --target "$1" -- --quiet >&2
}

# shellcheck shell=bash disable=SC2154
# Source packages.sh first, and call this from the checkout's root.

# Brings the build that packages are made from up to date, and exports its path as IDMILL_BUILD.
ensure_release_build() {
  if [[ -z ${IDMILL_BUILD:-} ]]; then
    ensure_packages "${library_packages[@]}" "${cli_packages[@]}" "${db_packages[@]}" \
      "${extension_packages[@]}"
    cmake --preset release --log-level=WARNING -DIDMILL_BUILD_DB=ON \
      -DIDMILL_BUILD_POSTGRESQL_EXTENSION=ON -DIDMILL_BUILD_SQLITE_EXTENSION=ON
  fi
  IDMILL_BUILD=$(realpath "${IDMILL_BUILD:-build/release}")
  export IDMILL_BUILD
  if ! grep -qx 'CMAKE_BUILD_TYPE:STRING=Release' "$IDMILL_BUILD/CMakeCache.txt"; then
    echo "idmill: $IDMILL_BUILD is not an optimised build" >&2
    return 1
  fi
  cmake --build "$IDMILL_BUILD"
}

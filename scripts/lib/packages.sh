# shellcheck shell=bash disable=SC2034
# The Debian packages that each part needs, and the function that installs the missing ones.
# It is also read by the bash 3.2 of macOS.

library_packages=(g++ cmake ninja-build libssl-dev)
cli_packages=(libfmt-dev nlohmann-json3-dev)
db_packages=(pkg-config libsqlite3-dev libpq-dev libmariadb-dev)
extension_packages=(libsqlite3-dev postgresql-server-dev-all)
python_packages=(python3-dev python3-venv)
test_packages=(
  libgtest-dev libgmock-dev librapidcheck-dev python3-pytest python3-psycopg python3-pymysql
  postgresql pgbouncer mariadb-server openssl sqlite3 uuid-runtime libfaketime chromium nodejs npm
  git make binutils file dpkg-dev man-db zsh fish time
)
clang_packages=(clang-19 libclang-rt-19-dev)

# Node.js from its makers' package has npm inside, and conflicts with Debian's npm.
is_installed() {
  if [[ $1 == nodejs || $1 == npm ]]; then
    command -v "${1%js}" >/dev/null
  else
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$1" 2>/dev/null) == installed* ]]
  fi
}

# Prints nothing for what Apple's command line tools have. Fails for what only Debian is known to have.
formula_of() {
  case $1 in
    g++) ;;
    cmake) echo cmake ;;
    ninja-build) echo ninja ;;
    pkg-config) echo pkgconf ;;
    libssl-dev) echo openssl@3 ;;
    libfmt-dev) echo fmt ;;
    nlohmann-json3-dev) echo nlohmann-json ;;
    libsqlite3-dev) echo sqlite ;;
    libpq-dev) echo libpq ;;
    libmariadb-dev) echo mariadb-connector-c ;;
    python3-dev | python3-venv) echo python3 ;;
    *) return 1 ;;
  esac
}

ensure_formulae() {
  local package formula prefix missing=()
  prefix=$(brew --prefix)
  for package; do
    if ! formula=$(formula_of "$package"); then
      echo "idmill: this needs Debian's $package. On a Mac, see docs/systems.md." >&2
      return 1
    fi
    [[ -z $formula || -d $prefix/opt/$formula ]] || missing+=("$formula")
  done
  ((${#missing[@]})) || return 0
  echo "idmill: installing ${missing[*]}" >&2
  brew install --quiet "${missing[@]}" >&2 </dev/null
}

# Installs those of the named packages that are missing. Prints to standard error only.
ensure_packages() {
  local package missing=() as_root=()
  if [[ $(uname) == Darwin ]] && command -v brew >/dev/null; then
    ensure_formulae "$@"
    return
  elif ! command -v apt-get >/dev/null; then
    echo "idmill: this system has no apt. Install its equivalents of: $*" >&2
    return
  fi
  for package; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "idmill: installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  # apt fails if another script is installing, so they queue for a lock on one of its folders.
  {
    flock 8 && "${as_root[@]}" apt-get update -qq &&
      "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" 8<&-
  } >&2 </dev/null 8</etc/apt || {
    echo "idmill: could not install them. As root, run: apt-get install ${missing[*]}" >&2
    return 1
  }
}

# Installs conda-forge's packages into a folder, unless it exists. Prints to standard error only.
# usage: ensure_conda_packages FOLDER PACKAGE...
ensure_conda_packages() {
  local installer
  [[ ! -f $1/.installed ]] || return 0
  installer=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "idmill: install micromamba, mamba or conda, to get ${*:2} from conda-forge." >&2
    return 1
  }
  echo "idmill: installing ${*:2} in $1" >&2
  "$installer" create --yes --quiet --prefix "$(realpath -m "$1")" --override-channels \
    --channel conda-forge "${@:2}" >&2 || return
  touch "$1/.installed"
}

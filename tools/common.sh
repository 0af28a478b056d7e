# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the root of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

mapfile -t build_packages < <(grep -Ev '^(#|$)' tools/packages.txt)
# shellcheck disable=SC2034 # The scripts that source this use it.
sanitizer_packages=(clang-16 libclang-rt-16-dev llvm-16)
# Debian's npm conflicts with a Node from anywhere else.
command -v npm >/dev/null || build_packages+=(npm)

# install_packages PACKAGE...: installs whichever are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so install the equivalents of tools/packages.txt yourself." >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing with apt-get: ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "That needs root, and there is no sudo. Install them as root, and run this again." >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# release_apt FOLDER deb|deb-src RELEASE ARGUMENT...: runs apt-get on one release of Debian, as if no
# package were installed. It uses this machine's mirrors, and keeps its lists and downloads in FOLDER.
release_apt() {
  local state=$1
  local options=(-qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$state/lists" -o Dir::State::Status="$state/status" -o Dir::Cache="$state/cache"
    -o APT::Sandbox::User="$(id -un)")
  if [[ ! -e $state/updated ]]; then
    mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
    touch "$state/status"
    apt-get indextargets --format "$2 \$(REPO_URI) \$(CODENAME) main" 'Origin: Debian' |
      sed -E "s/ [a-z]+(-[a-z]+)? main$/ $3\1 main/" | sort -u >"$state/sources.list"
    if [[ ! -s $state/sources.list ]]; then
      echo "apt knows no mirror of Debian. Run apt-get update, and then this again." >&2
      return 1
    fi
    apt-get "${options[@]}" update --error-on=any
    touch "$state/updated"
  fi
  apt-get "${options[@]}" "${@:4}"
}

# build PRESET TARGET...
build() {
  cmake --preset "$1" --log-level=WARNING >/dev/null
  cmake --build --preset "$1" --parallel "$(nproc)" --target "${@:2}"
}

# web SCRIPT: runs one of the scripts in services/web/package.json.
web() {
  (
    cd services/web || exit
    [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --loglevel=error
    npm run --silent "$1"
  )
}

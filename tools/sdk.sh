#!/usr/bin/env bash
# Makes the SDK that a game drops in, as a folder and an archive in build/sdk/. docs/sdk.md says what
# is in it.
#
#   tools/sdk.sh linux|windows|godot
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/common.sh"

fail() {
  echo "sdk: $1" >&2
  exit 1
}

system=${1:-}
case $system in
  linux)
    packages=(g++)
    toolchain=()
    binutils=
    library=lib/libreel.so
    system_libraries='ld-linux-x86-64\.so\.2|lib[cm]\.so\.6'
    runtime_notices=(libstdc++-12-dev)
    archive=(czf reel-linux-x86_64.tar.gz)
    ;;
  windows)
    packages=(g++-mingw-w64-x86-64-posix llvm-16)
    toolchain=(--toolchain "$PWD/tools/sdk/windows.cmake")
    binutils=x86_64-w64-mingw32-
    library=bin/reel.dll
    system_libraries='(advapi32|bcrypt|crypt32|dbghelp|kernel32|msvcrt|ws2_32)\.dll'
    runtime_notices=(gcc-mingw-w64-base mingw-w64-common)
    archive=(cf reel-windows-x86_64.zip --format=zip)
    ;;
  godot) exec integrations/godot/package.sh ;;
  *) fail "usage: tools/sdk.sh linux|windows|godot" ;;
esac

sdk=build/sdk/$system-x86_64
work=$PWD/build/sdk/work
largest_bytes=5000000

# Prints the lines of sources.txt that this system needs.
sources() { awk -v wanted="$system" '!/^#/ && index($4, wanted)' tools/sdk/sources.txt; }

revision_of() { dpkg-parsechangelog --file "$1/debian/changelog" --show-field Version; }

# fetch PACKAGE RELEASE VERSION
fetch() {
  local download=$work/download revision
  rm -rf "$download"
  mkdir "$download"
  (cd "$download" && release_apt "$work/apt/$2" deb-src "$2" source --download-only --only-source "$1")
  dpkg-source -q --no-check --extract "$download"/*.dsc "$download/source" >/dev/null # apt checked it.
  revision=$(revision_of "$download/source")
  [[ $revision == "$3"[-+.]* ]] || fail "Debian has $1 $revision, but tools/sdk/sources.txt says $3"
  mv "$download/source" "$work/sources/$1"
}

fetch_sources() {
  local package release version
  cmp --silent tools/sdk/sources.txt "$work/sources.txt" || rm -rf "$work"
  mkdir -p "$work/sources"
  cp tools/sdk/sources.txt "$work"
  while read -r package release version _; do
    [[ -d $work/sources/$package ]] || fetch "$package" "$release" "$version"
  done < <(sources)
}

build_library() {
  cmake -G Ninja -S tools/sdk -B "$work/$system" "${toolchain[@]}" -DSOURCES="$work/sources" \
    --log-level=WARNING >/dev/null
  cmake --build "$work/$system" --parallel "$(nproc)" --target reel_c
}

# notice TITLE FILE
notice() {
  printf '\n\n======== %s ========\n\n' "$1"
  cat "$2"
}

notices() {
  local package licence
  echo "${library#*/} contains the following software. Ship this file with it."
  while read -r package _ _ _ licence; do
    notice "$package $(revision_of "$work/sources/$package")" "$work/sources/$package/$licence"
  done < <(sources)
  for package in "${runtime_notices[@]}"; do
    notice "The compiler's runtime, from $package" "/usr/share/doc/$package/copyright"
  done
}

assemble() {
  rm -rf "$sdk"
  mkdir -p "$sdk"/{examples,include,lib} "$sdk/${library%/*}"
  "${binutils}strip" -o "$sdk/$library" "$work/$system/reel/$library"
  cp bindings/c/include/reel.h "$sdk/include"
  cp examples/chase.c examples/Chase.cs "$sdk/examples"
  cp -r bindings/csharp "$sdk/csharp"
  install -D --target-directory "$sdk/csharp/Runtime/Plugins/x86_64" "$sdk/$library"
  notices >"$sdk/NOTICES.txt"
  if [[ $system == windows ]]; then
    cp "$work/windows/reel/bindings/c/reel.def" "$sdk/lib"
    # LLVM writes an import library in Microsoft's own format, which GNU's dlltool does not.
    llvm-dlltool-16 -m i386:x86-64 -d "$sdk/lib/reel.def" -l "$sdk/lib/reel.lib"
  fi
}

loaded() { "${binutils}objdump" -p "$sdk/$library" | awk '/NEEDED|DLL Name:/ { print tolower($NF) }'; }

exported() {
  if [[ $system == windows ]]; then
    llvm-readobj-16 --coff-exports "$sdk/$library" | awk '$1 == "Name:" { print $2 }'
  else
    # The one absolute symbol is the name of the library's version.
    nm --dynamic --defined-only --without-symbol-versions "$sdk/$library" | awk '$2 != "A" { print $3 }'
  fi
}

declared() { grep -Eo 'reel_[a-z0-9_]+\(' "$sdk/include/reel.h" | tr -d '('; }

check() {
  local loads bytes
  loads=$(loaded)
  ! grep -Evx "$system_libraries" <<<"$loads" >&2 || fail "$library loads those, which are not the system's"
  diff <(declared | sort -u) <(exported | sort) >&2 || fail "$library does not export just what reel.h declares"
  bytes=$(stat --format %s "$sdk/$library")
  ((bytes <= largest_bytes)) || fail "$library has $bytes bytes, and may have $largest_bytes"
  echo "$sdk/$library has $bytes bytes, and loads ${loads//$'\n'/ }."
  if [[ $system == linux ]]; then
    echo "It needs glibc $(objdump -p "$sdk/$library" | grep -Po 'GLIBC_\K[0-9.]+' | sort -V | tail -1)."
  fi
}

install_packages cmake dpkg-dev ninja-build pkg-config protobuf-compiler "${packages[@]}"
fetch_sources
build_library
assemble
check
cmake -E chdir build/sdk cmake -E tar "${archive[@]}" "$system-x86_64"
echo "The SDK is in $sdk, and in build/sdk/${archive[1]}."

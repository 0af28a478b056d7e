#!/usr/bin/env bash
# Checks the format of all the code and lints it, tests included.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/common.sh"

install_packages "${build_packages[@]}" clang-format-16 clang-tidy-16 g++-mingw-w64-x86-64-posix git shellcheck
build release reel_bench_messages reel_internal_messages reel_rpc # For the generated headers.

files() { git ls-files -z --cached --others --exclude-standard "$@"; }

tools/check_includes.sh build/release/folders.txt
files '*.sh' '*.bash' .ci/run packaging/debian/prerm | xargs -0 shellcheck
files '*.c' '*.cc' '*.cs' '*.h' '*.proto' | xargs -0 clang-format-16 --dry-run --Werror
web lint
tests/godot/lint.sh # It also fetches Godot, whose header the extension includes.

# Nearly all of clang-tidy's time goes on the libraries' headers, so it reads each top-level folder as
# one file. Programs in the same folder are kept apart, since each has a main().
rm -rf build/lint
mkdir -p build/lint
while IFS= read -r -d '' source; do
  if [[ $source == tools/* || $source == integrations/* ]]; then
    unit=${source%/*}
  elif [[ $source == examples/* || $source == tests/* ]] && grep -q '^int main(' "$source"; then
    unit=$source
  else
    unit=${source%%/*}
  fi
  echo "#include \"$PWD/$source\"" >>"build/lint/${unit//[\/.]/_}.cc"
done < <(files '*.cc' ':!:*/windows/*')

read -ra flags < <(pkg-config --cflags pangocairo sdl2 | sed 's/-I/-isystem/g')
flags+=(
  -Wall -Wextra -Wshadow -Wthread-safety -Wno-missing-field-initializers -DNDEBUG -DREEL_GRPC -DREEL_CURL
  -DREEL_BIN_DIR='""' -DREEL_SOURCE_DIR='""' -DREEL_VERSION='""'
  -I"$PWD" -isystem build/release/proto -isystem build/release/tools/bench
  -isystem build/godot/include
)
while read -r folder _; do
  flags+=(-I"$PWD/$folder/include")
done <build/release/folders.txt

# Code for Windows is read with MinGW's headers. Abseil's and fmt's are the same for every system.
mingw=$(x86_64-w64-mingw32-g++-posix -print-file-name=include/c++)
for_windows=(--target=x86_64-w64-mingw32 -DNOMINMAX -idirafter /usr/include "${flags[@]}")
files '*/windows/*.cc' | xargs -0 printf "#include \"$PWD/%s\"\n" >build/lint/windows.cpp

{
  files '*.c' ':!:*/windows/*' | xargs -0 -I '{}' clang-tidy-16 --quiet '{}' -- "${flags[@]}"
  files '*/windows/*.c' | xargs -0 -I '{}' clang-tidy-16 --quiet '{}' -- "${for_windows[@]}"
  clang-tidy-16 --quiet build/lint/windows.cpp -- -std=c++20 "${for_windows[@]}" \
    -isystem "$mingw" -isystem "$mingw/x86_64-w64-mingw32"
  # The longest go first.
  find build/lint -name '*.cc' -printf '%s %p\n' | sort -rn | cut -d ' ' -f 2- |
    xargs -P "$(nproc)" -I '{}' clang-tidy-16 --quiet '{}' -- -std=c++20 "${flags[@]}"
} 2> >(grep -v 'warnings\? generated' >&2)
echo "The code is formatted, and the linters have nothing to say."

#!/usr/bin/env bash
# Checks the format of all the code and lints it, tests included.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/common.sh"

install_packages "${build_packages[@]}" clang-16 clang-format-16 clang-tidy-16 git shellcheck
build release reel_bench_messages reel_internal_messages reel_rpc # For the generated headers.

files() { git ls-files -z --cached --others --exclude-standard "$@"; }

tools/check_includes.sh build/release/folders.txt
files '*.sh' '*.bash' .ci/run packaging/debian/prerm | xargs -0 shellcheck
files '*.c' '*.cc' '*.cs' '*.h' '*.proto' | xargs -0 clang-format-16 --dry-run --Werror
# C# has no linter in Debian but its compiler.
mcs -warn:4 -warnaserror -out:build/lint.exe examples/*.cs bindings/csharp/*.cs
web lint

# Nearly all of clang-tidy's time goes on libraries' headers, so it reads each target's sources as one
# file, as the compiler does. The longest go first.
rm -rf build/lint
cmake --preset lint --log-level=WARNING >/dev/null
find build/lint -name 'unity_*.c*' -printf '%s %p\n' | sort -rn | cut -d ' ' -f 2- |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-16 -p build/lint --quiet \
    --extra-arg="-isystem$PWD/build/release/proto" \
    --extra-arg="-isystem$PWD/build/release/tools/bench" 2> >(grep -v 'warnings\? generated' >&2)
echo "The code is formatted, and the linters have nothing to say."

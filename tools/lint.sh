#!/usr/bin/env bash
# Checks the format of all the code and lints it, tests included.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/common.sh"

install_packages "${build_packages[@]}" clang-format-16 clang-tidy-16 git shellcheck
build release reel_peer reel_rpc # For the generated headers, and the list of compiler commands.

files() { git ls-files -z --cached --others --exclude-standard "$@"; }

files '*.sh' .ci/run | xargs -0 shellcheck
files '*.cc' '*.h' '*.proto' | xargs -0 clang-format-16 --dry-run --Werror
# The commands are GCC's, some of whose warnings clang does not know.
files '*.cc' | xargs -0 -n 1 -P "$(nproc)" clang-tidy-16 -p build/release --quiet \
  --extra-arg=-Wno-unknown-warning-option 2> >(grep -v 'warnings\? generated' >&2)
echo "The code is formatted, and the linters have nothing to say."

#!/usr/bin/env bash
# Installs what Reel needs, builds it, and runs the tests.
#
#   tools/test.sh [release|debug|asan] [CTEST ARGUMENTS...]
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/common.sh"

preset=release
if (($# > 0)) && [[ $1 != -* ]]; then
  preset=$1
  shift
fi

install_packages "${build_packages[@]}"
build "$preset" all
ctest --preset "$preset" --parallel "$(nproc)" "$@"

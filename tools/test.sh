#!/usr/bin/env bash
# Installs what Reel needs, builds it, and runs the tests.
#
#   tools/test.sh [release|debug|asan] [CTEST ARGUMENTS...]
#
# With arguments for CTest, it leaves out the tests of the web viewer.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/common.sh"

preset=release
if (($# > 0)) && [[ $1 != -* ]]; then
  preset=$1
  shift
fi

install_packages "${build_packages[@]}" chromium firefox-esr
if [[ $preset == asan ]]; then
  install_packages "${sanitizer_packages[@]}"
fi
build "$preset" all
ctest --preset "$preset" --parallel "$(nproc)" "$@"
if (($# == 0)); then
  REEL_BIN_DIR=$PWD/build/$preset/bin web test
fi

#!/usr/bin/env bash
# Runs the tests under AddressSanitizer and UndefinedBehaviorSanitizer, and then under
# ThreadSanitizer. The last takes only the tests that link no gRPC, because the system's gRPC would
# drown it in false reports.
#
#   tools/sanitize.sh           every test
#   tools/sanitize.sh --quick   those of the recorder, the codec, the store and the service's logic
#   tools/sanitize.sh --build   builds what --quick needs, and runs nothing
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/common.sh"

if [[ $* != "" && $* != --quick && $* != --build ]]; then
  echo "usage: tools/sanitize.sh [--quick|--build]" >&2
  exit 2
fi

install_packages "${build_packages[@]}" "${sanitizer_packages[@]}"

# run PRESET CTEST ARGUMENTS...: the few tests that run `reel` borrow that of the release build.
run() {
  build release reel
  REEL_BIN_DIR=$PWD/build/release/bin ctest --preset "$1" --parallel "$(nproc)" "${@:2}"
}

few_seeds=${REEL_SEEDS:-5}

build asan reel-format-tests reel-logic-tests
build tsan reel-logic-tests
[[ $* != --build ]] || exit 0

if [[ $* == --quick ]]; then
  REEL_SEEDS=$few_seeds run asan --label-regex 'reel-(format|logic)-tests'
else
  tools/test.sh asan
fi
REEL_SEEDS=$few_seeds run tsan

#!/usr/bin/env bash
# Runs libFuzzer on the decoders, under AddressSanitizer and UndefinedBehaviorSanitizer.
#
#   tools/fuzz.sh [SECONDS [window|file|trace...]]
#
# The corpus, and any input that fails, are kept in build/fuzz/.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/common.sh"

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(window file trace)

install_packages "${build_packages[@]}" "${sanitizer_packages[@]}"
build fuzz reel-fuzz reel-fuzz-seeds
build/fuzz/bin/reel-fuzz-seeds build/fuzz/corpus

for target in "${targets[@]}"; do
  REEL_FUZZ_TARGET=$target build/fuzz/bin/reel-fuzz "build/fuzz/corpus/$target" \
    -max_total_time="$seconds" -timeout=20 -rss_limit_mb=2048 -malloc_limit_mb=512 \
    -artifact_prefix="build/fuzz/$target-" -print_final_stats=1
done

#!/usr/bin/env bash
# Runs every test under AddressSanitizer and UndefinedBehaviorSanitizer, and those that need no gRPC
# under ThreadSanitizer, which the system's gRPC would drown in false reports.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/common.sh"

tools/test.sh asan

build tsan reel-logic-tests
REEL_SEEDS=5 TSAN_OPTIONS="ignore_noninstrumented_modules=1 halt_on_error=1" \
  build/tsan/bin/reel-logic-tests --gtest_brief=1

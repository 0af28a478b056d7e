#!/usr/bin/env bash
# Installs OpenArena, and tests the module and the exporter with its real server and client.
#
#   tests/quake3/run.sh [PART OF A NAME]
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/../../tools/common.sh"
# shellcheck source=integrations/quake3/common.sh
source integrations/quake3/common.sh

install_packages unzip
build_for_quake3
build release reel-quake3-tests
# One at a time, since the games run in real time.
timeout 20m build/release/bin/reel-quake3-tests --gtest_brief=1 --gtest_filter="*${1:-}*"

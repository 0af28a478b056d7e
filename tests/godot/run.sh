#!/usr/bin/env bash
# Runs the Godot add-on's tests, in the real engine and against a real reeld.
#
#   tests/godot/run.sh [PART OF A TEST'S NAME]
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/../../tools/common.sh"
# shellcheck source=tests/godot/common.sh
source tests/godot/common.sh

build_for_godot
make_test_project "$work/project"
run_tests "$godot" --path "$work/project" -- "$@"

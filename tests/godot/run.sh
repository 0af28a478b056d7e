#!/usr/bin/env bash
# Runs the Godot add-on's tests, in the real engine and against a real reeld.
#
#   tests/godot/run.sh [PART OF A TEST'S NAME]
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/../../tools/common.sh"
# shellcheck source=integrations/godot/common.sh
source integrations/godot/common.sh
# shellcheck source=tests/godot/common.sh
source tests/godot/common.sh

work=$(mktemp -d)
service=
trap '[[ -z $service ]] || kill "$service"; wait; rm -rf "$work"' EXIT
export XDG_DATA_HOME=$work XDG_STATE_HOME=$work
unset REEL_SERVER

build_for_godot
project=$work/project
make_test_project "$project"
start_service "$work"

REEL_TOKEN=$(token record) TEST_ADMIN_TOKEN=$(token admin) TEST_SPECTATE_TOKEN=$(token spectate) \
  TEST_SERVICE=$service_url TEST_REEL=$checkout/build/release/bin/reel \
  timeout 600 "$godot" --headless --no-header --fixed-fps 60 --path "$project" --script run_tests.gd -- "$@"

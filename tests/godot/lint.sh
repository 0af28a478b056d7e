#!/usr/bin/env bash
# Lints all the GDScript with Godot's own analyzer, and checks the types of all but the tests'.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/../../tools/common.sh"
# shellcheck source=tests/godot/common.sh
source tests/godot/common.sh

# lint PROJECT [--untyped]
lint() {
  timeout 120 "$godot" --headless --no-header --path "$1" --script "$checkout/tests/godot/lint.gd" -- "${@:2}"
}

# Godot has no formatter. This is the limit of its style guide.
# shellcheck disable=SC2016 # It is for awk.
git ls-files -z 'integrations/*.gd' | xargs -0 awk '
  { line = $0; gsub(/\t/, "    ", line) }
  length(line) > 100 { print FILENAME ":" FNR ": the line is over 100 columns"; status = 1 }
  END { exit status }'

build_for_godot
mkdir "$work/source"
cp -r integrations/godot/demo_check "$work/source/check"
cp integrations/godot/bench/*.gd tests/godot/lint.gd "$work/source"
make_project integrations/godot/demo "$work/source"
lint "$work/source"

make_test_project "$work/tests"
lint "$work/tests" --untyped

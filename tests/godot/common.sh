# shellcheck shell=bash
# What the Godot add-on's tests share, with a folder to work in. Source it after tools/common.sh.

# shellcheck source=integrations/godot/common.sh
source integrations/godot/common.sh

make_work_folder
service_url=
unset REEL_SERVER

# make_test_project FOLDER [ZIP]: the tests' project. One of its games has the manual's first lines.
make_test_project() {
  local lines
  lines=$(awk '/^```gdscript/ { found = 1; next } found && /^```/ { exit } found' docs/godot.md)
  (($(wc -l <<<"$lines") <= 10)) || fail "the manual's first kill cam takes more than ten lines"
  mkdir -p "$1/games"
  printf 'extends "tanks.gd"\n%s\n' "$lines" >"$1/games/manual.gd"
  make_project tests/godot/project "$@"
}

# run_tests PROGRAM ARGUMENT...: runs the tests' project. What it prints is shown only on failure,
# since some tests are of errors.
run_tests() {
  local data
  data=$(mktemp -d --tmpdir="$work")
  [[ -n $service_url ]] || start_service "$work"
  if ! REEL_TOKEN=$(token record) TEST_ADMIN_TOKEN=$(token admin) TEST_SPECTATE_TOKEN=$(token spectate) \
    TEST_SERVICE=$service_url TEST_REEL=$checkout/build/release/bin/reel XDG_DATA_HOME=$data XDG_STATE_HOME=$data \
    timeout 600 "$1" --headless --no-header --fixed-fps 60 "${@:2}" &>"$data/log"; then
    cat "$data/log" >&2
    return 1
  fi
  grep 'tests passed' "$data/log"
}

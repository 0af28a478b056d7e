# shellcheck shell=bash
# Source it after integrations/godot/common.sh.

# make_test_project FOLDER: the tests' project. One of its games has the manual's first lines added.
make_test_project() {
  mkdir -p "$1/games"
  {
    echo 'extends "tanks.gd"'
    awk '/^```gdscript/ { found = 1; next } found && /^```/ { exit } found' docs/godot.md
  } >"$1/games/manual.gd"
  if (($(wc -l <"$1/games/manual.gd") > 11)); then
    echo "The manual's first kill cam takes more than ten lines." >&2
    return 1
  fi
  make_project tests/godot/project "$1"
}

#!/usr/bin/env bash
# Measures the Godot add-on with 100 moving nodes, and prints the figures as JSON. It takes 50 s.
# docs/benchmarks.md has the method.
#
#   integrations/godot/bench.sh [--show-all | --level]
#
# With --show-all no rays are cast, so every kill cam has all of the nodes. With --level it measures
# the reading of large levels instead.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/../../tools/common.sh"
# shellcheck source=integrations/godot/common.sh
source integrations/godot/common.sh

make_work_folder

# game SCRIPT ARGUMENT...
game() {
  exec timeout 120 "$godot" --headless --no-header --fixed-fps 60 --path "$work/project" --script "$1" -- "${@:2}"
}

install_packages jq
build_for_godot
make_project integrations/godot/bench "$work/project"
start_service "$work"

if [[ ${1:-} == --level ]]; then
  (REEL_SERVER=$service_url REEL_TOKEN=$(token record) game level.gd)
  exit
fi

exec {server}< <(REEL_SERVER=$service_url REEL_TOKEN=$(token record) game bench.gd "$@")
processes+=($!)
read -r -u "$server" _ port
client=$(game bench.gd --join "$port")
read -r -u "$server" result
jq --slurp --compact-output add <<<"$result$client"

#!/usr/bin/env bash
# Fetches Godot, builds Reel and the add-on, and plays a match of the demo game: a headless server and
# two clients, over ENet on loopback. Every death's kill cam is played, and compared with the server's
# own state.
#
#   integrations/godot/demo.sh [--server HOST:PORT|URL] [--seconds N] [--json]
#
# It starts a reeld of its own, unless it is given one. That one's token is taken from REEL_TOKEN.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/../../tools/common.sh"
# shellcheck source=integrations/godot/common.sh
source integrations/godot/common.sh

read_demo_options "$@"
project=$godot_home/demo
make_work_folder

# game SCRIPT GODOT_OPTION -- ARGUMENT...
game() {
  exec timeout $((seconds + 180)) "$godot" --headless --no-header --path "$project" --script "res://check/$1" "${@:2}"
}

play_match() {
  local output word port client
  exec {output}< <(game play_match.gd --max-fps 60 -- --port=0 --clients=2 --seconds="$seconds" 2>"$work/server.log")
  processes+=($!)
  read -r -u "$output" word port || true
  [[ $word == port ]] || fail "the server did not start: $(<"$work/server.log")"
  for client in 1 2; do
    game play_match.gd --max-fps 60 -- --join --port="$port" &>"$work/client-$client.log" &
    processes+=($!)
  done
  read -r -u "$output" word result || true
  [[ $word == result ]] || fail "the match broke off: $(<"$work/server.log")"
}

# Sets $replay_frames.
compare_live_worlds() {
  local with without
  read -r _ without _ < <(game hash_world.gd --fixed-fps 60 -- --port=0 --no-reel 2>"$work/without.log")
  read -r _ with replay_frames < <(game hash_world.gd --fixed-fps 60 -- --port=0 2>"$work/with.log")
  ((replay_frames > 0)) || fail "no kill cam was played beside the live world: $(<"$work/with.log")"
  [[ $with == "$without" ]] || fail "the live world is not the same with kill cams as without"
}

install_packages jq
build_for_godot
rm -rf "$project"
mkdir -p "$project"
cp -r integrations/godot/demo_check "$project/check"
make_project integrations/godot/demo "$project"

if [[ -z $server ]]; then
  rm -rf "$godot_home/demo-service"
  mkdir "$godot_home/demo-service"
  start_service "$godot_home/demo-service"
  server=$service_url
  REEL_TOKEN=$(token record)
  export REEL_TOKEN
fi
export REEL_SERVER=$server

echo "Four bots and two clients play for $seconds s." >&2
play_match
compare_live_worlds
# Godot counts a sound that is playing when it quits as a leak.
(cd "$work" && grep --invert-match -E 'instances leaked at exit|at: cleanup' ./*.log >&2) || true

if $as_json; then
  echo "$result"
else
  jq --raw-output '"Match \(.match) had \(.kills) kills. \(.killcams_played) kill cams were played, and \(.killcams_faithful) were faithful."' <<<"$result"
  cat <<END
A second match was the same, tick for tick, with $replay_frames frames of kill cams beside it and with none.

To play it yourself, and see your own kill cams:

  $checkout/build/release/bin/reeld --data $godot_home/demo-service/store --http 127.0.0.1:7421 &
  REEL_SERVER=http://127.0.0.1:7421 $godot --path $project
END
fi
jq --exit-status '.kills == .killcams_faithful' <<<"$result" >/dev/null || fail "not every kill cam was faithful"
! grep -q 'ERROR' "$work"/*.log || fail "Godot reported errors"

#!/usr/bin/env bash
# Measures what the module adds to a server's frame while 12 bots play in real time, and the match's
# size beside the game's own demo of one of them.
#
#   integrations/quake3/bench.sh [--victim] [SECONDS [MAP]]
#
# A real client makes that demo, by following a bot. With --victim it joins the game instead, stands
# still, and watches each of its kill cams to the end.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/../../tools/common.sh"
# shellcheck source=integrations/quake3/common.sh
source integrations/quake3/common.sh

is_victim=false
if [[ ${1:-} == --victim ]]; then
  is_victim=true
  shift
fi
seconds=${1:-60}
map=${2:-oa_dm1}
[[ $seconds =~ ^[1-9][0-9]{0,3}$ ]] || fail "usage: $0 [--victim] [SECONDS [MAP]]" 2

install_packages procps
build_for_quake3
build release reel_quake3_probe >&2
make_work_folder
start_service "$work"

# The engine loads a probe, which loads Reel's module, which loads a probe, which loads the game.
outer=$work/server/baseoa/qagamex86_64.so
inner=$work/server/baseoa/wrapped-qagamex86_64.so
install -D build/release/lib/reel_quake3_probe.so "$outer"
cp "$outer" "$inner"
ln -s "$module" "$outer.inner"
ln -s /usr/lib/openarena/baseoa/qagamex86_64.so "$inner.inner"
start_game "$map" 12 "$service_url" "$(token record)"
tell_game "set g_forcerespawn 5; set sv_floodProtect 0; set g_floodMinTime 0"

join_game
has_moved_about() {
  tell_client viewpos
  (($(grep '^(.*) : ' "$work/client.log" | sort --unique | wc -l) > 20))
}
if ! $is_victim; then
  tell_client "team spectator; wait 40; follow Sarge"
  await "the client to follow a bot" has_moved_about
fi

# cpu_ticks FOLDER: the processor time of a process or a thread, from its folder in /proc.
cpu_ticks() { awk '{ print $14 + $15 }' "$1/stat"; }
engine=$(pgrep --parent "$game_process")
background_ticks() { echo $(($(cpu_ticks "/proc/$engine") - $(cpu_ticks "/proc/$engine/task/$engine"))); }

tell_client "record peer"
before=$(background_ticks)
sleep "$seconds"
background=$(($(background_ticks) - before))
tell_client stoprecord
await "the demo" grep -q "^Stopped demo" "$work/client.log"
stop_game

# bench/probe.cc explains the columns.
paste "$outer.times" "$inner.times" | tail -n $((seconds * 20)) |
  awk '{ passing = $6 * ($7 - $4); print ($1 - $5 + passing) / 1000, passing / 1000 }' | sort --numeric-sort |
  awk '{ cost[NR] = $1; sum += $1; passing += $2 } END {
    printf "The module took %.1f µs of a frame on average, of which %.1f went on passing on system calls.\n",
      sum / NR, passing / NR
    printf "The median was %.1f µs, the 99th percentile %.1f and the most %.0f.\n",
      cost[int(NR / 2)], cost[int(NR * 0.99)], cost[NR] }'
awk "BEGIN { printf \"Its other threads took %.1f%% of a core.\n\", 100 * $background / $(getconf CLK_TCK) / $seconds }"

REEL_TOKEN=$(token admin) build/release/bin/reel info "$(matches)" --server "$service_url" --json |
  jq --raw-output --argjson demo "$(stat --format %s "$work"/client/baseoa/demos/peer.*)" --argjson seconds "$seconds" '
    "The match, with every player'\''s view, took \(.bytes / (.last_tick - .first_tick) * .tick_rate | round) bytes a second.",
    "The game'\''s own demo of one view took \($demo / $seconds | round)."'

# reel-bench takes this as a load.
mkdir -p build/quake3
REEL_TOKEN=$(token admin) build/release/bin/reel export "$(matches)" --server "$service_url" --audience server \
  -o build/quake3/bench.reel >&2

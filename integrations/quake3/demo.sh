#!/usr/bin/env bash
# Installs OpenArena, builds Reel's module, and has eight bots play on a loopback server: one map for
# N seconds, and then another for a third as long. The recorded kills must equal the server's own log.
#
#   integrations/quake3/demo.sh [--server HOST:PORT|URL] [--seconds N] [--json]
#
# It starts a reeld of its own, and kills and restarts that during the first map. If it is given one
# instead, it takes from REEL_TOKEN a token that may both record and read.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/../../tools/common.sh"
# shellcheck source=integrations/quake3/common.sh
source integrations/quake3/common.sh

read_demo_options "$@"
service_folder=$checkout/build/quake3/demo-service

reel() { "$checkout/build/release/bin/reel" "$@" --server "$server"; }
play_for_a_third() { sleep "$(jq --null-input "$seconds / 3")"; }

# logged_kills N: the kills of the Nth game in the server's log, a line for each.
logged_kills() {
  awk -v wanted="$1" '/^ *[0-9:]+ InitGame:/ { game++ } game == wanted' "$work/server/baseoa/games.log" |
    sed -nE 's/^ *[0-9:]+ Kill: [0-9 ]+: //p' | sed 's/\^[0-8]//g'
}

# recorded_kills MATCH: in the same words.
recorded_kills() {
  reel events "$1" --type kill --json | jq --raw-output --argjson info "$(reel info "$1" --json)" '
    def name($id): first($info.players[] | select(.player == $id) | .name) // "<world>";
    .[] | "\(name(.actor)) killed \(name(.target)) by MOD_\(.data.weapon | ascii_upcase)"'
}

build_for_quake3
make_work_folder
if [[ -z $server ]]; then
  rm -rf "$service_folder"
  mkdir -p "$service_folder"
  start_service "$service_folder"
  server=$service_url
  record_token=$(token record)
  REEL_TOKEN=$(token admin)
  export REEL_TOKEN
else
  reel list >/dev/null || fail "cannot read from $server"
fi

echo "Eight bots play oa_dm1 for $seconds s, and then oa_dm4." >&2
start_game oa_dm1 8 "$server" "${record_token:-${REEL_TOKEN:-}}"
play_for_a_third
if [[ -v service_process ]]; then
  kill -KILL "$service_process"
  play_for_a_third
  start_service "$service_folder" "$server"
else
  play_for_a_third
fi
play_for_a_third
tell_game "map oa_dm4"
await "the second map" has_matches 2
play_for_a_third
stop_game

game=0
for match in $(matches); do
  game=$((game + 1))
  reel info "$match" --json | jq --exit-status '(.live | not) and .gaps == []' >/dev/null ||
    fail "$match is not whole"
  recorded_kills "$match" >"$work/recorded"
  logged_kills "$game" >"$work/logged"
  diff "$work/logged" "$work/recorded" >&2 || fail "the kills of $match differ from the server's log"
  jq --null-input --arg match "$match" --argjson kills "$(wc -l <"$work/recorded")" \
    --argjson kills_logged "$(wc -l <"$work/logged")" '$ARGS.named' >>"$work/results"
done

if $as_json; then
  jq --slurp --compact-output '.[0] + {next_map: .[1]}' "$work/results"
  exit
fi
jq --raw-output '"Match \(.match) has \(.kills) kills, and the server logged the same \(.kills_logged)."' "$work/results"
[[ -v service_process ]] || exit 0
cat <<END

To watch the best play in the game:

  $checkout/build/release/bin/reel highlights $(matches | head -1) --data $service_folder/store --top 1 -o best
  $checkout/build/release/bin/reel-to-dm71 best/*.reel -o ~/.openarena/baseoa/demos/best.dm_71
  openarena +demo best
END

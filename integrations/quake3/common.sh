# shellcheck shell=bash
# Installs OpenArena, builds the module and runs a server with it. Source it after tools/common.sh.
# shellcheck disable=SC2154 # Those variables are from the other common.sh files.

# shellcheck source=integrations/common.sh
source integrations/common.sh

module=$checkout/build/release/lib/qagamex86_64.so

# build_for_quake3 [TARGET...]
# Debian's openarena-server is left out, since installing it starts a server for the whole network.
# The client's package has the same game module.
build_for_quake3() {
  install_packages "${build_packages[@]}" ioquake3-server jq openarena
  build release reel reeld reel_quake3_module reel-to-dm71 "$@" >&2
}

# await WHAT COMMAND...: waits for up to a minute until the command succeeds.
await() {
  local deadline=$((SECONDS + 60))
  until "${@:2}"; do
    ((SECONDS < deadline)) || fail "gave up waiting for $1. The server said: $(tail "$work/server.log")"
    sleep 0.1
  done
}

# start_game MAP BOTS SERVICE TOKEN: starts a server in $work/server, and sets $game_process. It loads
# whatever module is in that folder, or else Reel's.
start_game() {
  local folder=$work/server/baseoa bot
  local bots=(Sarge Grism Major Gargoyle Kyonshi Merman Penguin Skelebot Sergei Ayumi Arachna Tony)
  mkdir -p "$folder"
  [[ -e $folder/qagamex86_64.so ]] || ln -s "$module" "$folder"
  {
    echo "set vm_game 0; set reel_server \"$3\"; set reel_token \"$4\""
    echo "set sv_hostname \"Reel's demo\"; set sv_maxclients 16; set fraglimit 0; set g_logsync 1"
    echo "map $1"
    for bot in "${bots[@]:0:$2}"; do echo "addbot $bot 4"; done
  } >"$folder/server.cfg"
  "$checkout/integrations/quake3/launch.sh" server "$work/server" +exec server.cfg &>"$work/server.log" &
  game_process=$!
  processes+=($!)
  await "a match to start" has_matches 1
}

tell_game() { echo "$1" >"$work/server/baseoa/console"; }

stop_game() {
  tell_game quit
  wait "$game_process" || fail "the server failed: $(tail "$work/server.log")"
}

# The ids of the matches that the server has recorded.
matches() { sed -n 's/^Reel: recording \([^ ]*\)$/\1/p' "$work/server.log"; }
has_matches() { (($(matches | wc -l) >= $1)); }

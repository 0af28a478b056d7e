# shellcheck shell=bash
# Installs OpenArena, builds the module and runs a server with it. Source it after tools/common.sh.
# shellcheck disable=SC2154 # Those variables are from the other common.sh files.

# shellcheck source=integrations/common.sh
source integrations/common.sh

module=$checkout/build/release/lib/qagamex86_64.so

# Debian's openarena-server is left out, since installing it starts a server for the whole network.
# The client's package has the same game module.
build_for_quake3() {
  install_packages "${build_packages[@]}" ioquake3-server jq openarena
  build release reel reeld reel_quake3_module reel-to-dm71 >&2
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
  launch_game server.cfg
}

# launch_game CONFIG_FILE: it waits until a match has started.
launch_game() {
  "$checkout/integrations/quake3/launch.sh" server "$work/server" +exec "$1" &>"$work/server.log" &
  game_process=$!
  processes+=($!)
  await "a match to start" has_matches 1
}

# Joins the server with a real client, which draws nothing.
join_game() {
  local screen display address
  exec {screen}< <(exec Xvfb -displayfd 1 -nolisten tcp)
  processes+=($!)
  read -r -u "$screen" display
  address=$(sed -n 's/^Opening IP socket: //p' "$work/server.log" | tail -1)
  DISPLAY=:$display "$checkout/integrations/quake3/launch.sh" client "$work/client" +set cl_renderer opengl1 \
    +set r_skipBackEnd 1 +set com_maxfps 20 +set s_initsound 0 +set rate 90000 \
    +set activeAction '"echo Joined."' +connect "$address" &>"$work/client.log" &
  processes+=($!)
  await "the client" grep -qs "^Joined" "$work/client.log"
}

tell_client() { echo "$1" >"$work/client/baseoa/console"; }
tell_game() { echo "$1" >"$work/server/baseoa/console"; }

stop_game() {
  tell_game quit
  wait "$game_process" || fail "the server failed: $(tail "$work/server.log")"
}

# The ids of the matches that the server has recorded.
matches() { sed -n 's/^Reel: recording \([^ ]*\)$/\1/p' "$work/server.log"; }
has_matches() { [[ -e $work/server.log ]] && (($(matches | wc -l) >= $1)); }

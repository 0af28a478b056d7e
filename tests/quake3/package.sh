#!/usr/bin/env bash
# Follows docs/openarena.md from Debian's openarena-server to a kill cam and a demo. The packages are
# unpacked in a folder and not installed, since that would start a server for the whole network.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/../../tools/common.sh"
# shellcheck source=integrations/quake3/common.sh
source integrations/quake3/common.sh

install_packages dpkg-dev file
build_for_quake3
make_work_folder
cd "$work"

cpack --config "$checkout/build/release/CPackConfig.cmake" -D "CPACK_COMPONENTS_ALL=library;openarena" -B . \
  >cpack.log || fail "$(<cpack.log)"
apt-get -qq -o APT::Sandbox::User="$(id -un)" download openarena-server
apt-get install --simulate ./*.deb >/dev/null || fail "apt cannot meet the packages' dependencies"
for deb in ./*.deb; do dpkg-deb --extract "$deb" root; done
ln -s /usr/share/games root/usr/share/games

# As its package starts it: on loopback, and asking for no tokens.
exec {ready}< <(exec "$checkout/build/release/bin/reeld" --data store --listen 127.0.0.1:0 --http 127.0.0.1:0 2>reeld.log)
processes+=($!)
read -r -t 60 -u "$ready" _ _ address _
export REEL_SERVER=${address#grpc=}

mkdir -p server/baseoa
{
  echo "set reel_server $REEL_SERVER"
  cat root/etc/openarena-server/server.cfg
  echo "set g_forcerespawn 1"
  printf 'addbot %s 5\n' Sarge Grism Major Kyonshi Merman Penguin
} >server/baseoa/server.cfg
libraries=$(dirname "$(find "$work/root" -name libreel.so.1)")
LD_LIBRARY_PATH=$libraries OPENARENA_BASE=$work/root/usr/lib/openarena-server launch_game server.cfg
join_game
is_watching() {
  tell_game reel_status
  grep -q "is watching a replay" server.log
}
await "a kill cam" is_watching
stop_game

"$checkout/build/release/bin/reel" highlights "$(matches)" --top 1 -o best >/dev/null
root/usr/bin/reel-to-dm71 best/*.reel -o demos >/dev/null
[[ -e root/usr/lib/openarena-server/missionpack/mp-pak0/qagamex86_64.so ]] || fail "the mission pack's link is broken"
echo "The package gives Debian's server kill cams."

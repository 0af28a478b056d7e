#!/usr/bin/env bash
# Makes the add-on's zip, and uses it as a game would: in a project elsewhere, in an exported game,
# for a video, and on Windows as far as Wine can show.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/../../tools/common.sh"
# shellcheck source=tests/godot/common.sh
source tests/godot/common.sh

zip=$checkout/build/sdk/reel-godot.zip

passes_the_tests_in_a_project_and_when_exported() {
  local project="$work/a project"
  make_test_project "$project" "$zip"
  run_tests "$godot" --path "$project"

  cat >"$project/export_presets.cfg" <<END
[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter="*.reel"
exclude_filter=""

[preset.0.options]
custom_template/release="$godot_home/root/usr/bin/godot-template-release"
binary_format/architecture="x86_64"
END
  mkdir "$work/exported"
  timeout 300 "$godot" --headless --quiet --path "$project" --export-release Linux "$work/exported/tests"
  rm -r "$project"
  run_tests "$work/exported/tests"
}

makes_a_video_with_the_games_picture_and_sound() {
  local -x XDG_DATA_HOME=$work/data
  local video="$work/\$(best) plays.mp4" match statistics
  make_project integrations/godot/demo "$work/demo" "$zip"
  timeout 120 "$godot" --headless --quiet --fixed-fps 60 --quit-after 900 --path "$work/demo" -- --port=0
  match=("$work"/data/godot/app_userdata/*/replays/*.reel)
  timeout 300 xvfb-run --auto-servernum "$godot" --headless --path "$work/demo" \
    --script addons/reel/video/make_video.gd -- "${match[0]}" --top 1 --fps 10 -o "$video" &>"$work/video.log" ||
    fail "there is no video: $(<"$work/video.log")"

  statistics=$(ffmpeg -nostdin -i "$video" -vf blackdetect=d=1,freezedetect=d=3 -af volumedetect -f null - 2>&1)
  grep -Eq 'Duration: 00:00:(0[89]|1[0-3])' <<<"$statistics" || fail "the video is not one play long: $statistics"
  grep -Eq 'max_volume: -?[1-3]?[0-9]\.' <<<"$statistics" || fail "the video is silent: $statistics"
  ! grep -E 'black_start|freeze_start' <<<"$statistics" || fail "the video is blank, or does not move"
}

loads_under_wine() {
  local -x WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe='
  local said
  x86_64-w64-mingw32-gcc -municode -I"$godot_home/include" tests/godot/windows/load.c -o "$work/load.exe"
  said=$(timeout 300 wine "$work/load.exe" "Z:$work/demo/addons/reel/bin/windows" 2>"$work/wine.log") || said="exit $?"
  wineserver --kill || true
  [[ $said == "3 classes" ]] || fail "the Windows library gave $said: $(<"$work/wine.log")"
}

install_packages ffmpeg wine wine64 xauth xvfb
build_for_godot
tools/sdk.sh godot
for check in passes_the_tests_in_a_project_and_when_exported makes_a_video_with_the_games_picture_and_sound \
  loads_under_wine; do
  "$check"
  echo "godot: the add-on ${check//_/ }"
done

# shellcheck shell=bash
# Fetches Godot and builds the add-on, for the scripts that need them. Source it after
# tools/common.sh.

# shellcheck source=integrations/common.sh
source integrations/common.sh

godot_home=$checkout/build/godot
godot=$godot_home/root/usr/bin/godot

# Debian 12 has only Godot 3. So Godot 4 comes from a later release of Debian, and is unpacked with
# its libraries in a folder of its own. Nothing is installed.
godot_release=forky
godot_packages=(godot godot-template-release libegl1 libgl1 libgl1-mesa-dri libglx-mesa0 libxcursor1
  libxi6 libxinerama1 libxkbcommon0 libxrandr2)

fetch_godot() {
  [[ ! -e $godot_home/include/gdextension_interface.h ]] || return 0
  install_packages debian-archive-keyring patchelf
  echo "Fetching Godot, into build/godot." >&2
  local state=$godot_home/apt root=$godot_home/root package program
  rm -rf "$godot_home"
  release_apt "$state" deb "$godot_release" install --yes --download-only --no-install-recommends \
    "${godot_packages[@]}" >/dev/null
  for package in "$state"/cache/archives/*.deb; do
    dpkg-deb --extract "$package" "$root"
  done
  rm -rf "$state"

  local libraries=$root/usr/lib/x86_64-linux-gnu
  for program in godot godot-template-release; do
    patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" "$root/usr/bin/$program"
    patchelf --force-rpath --set-rpath "$libraries:$libraries/pulseaudio" "$root/usr/bin/$program"
  done
  # These have search paths of their own, which would keep them from using the program's.
  patchelf --remove-rpath "$libraries"/libpulse{,-simple}.so.0 "$libraries"/libLLVM.so.*
  mkdir "$godot_home/include"
  (cd "$godot_home/include" && "$godot" --headless --quiet --dump-gdextension-interface >/dev/null)
}

# build_extension NAME INCLUDE_FOLDER REEL_LIBRARY [CMAKE_ARGUMENT...]: builds it in build/godot/NAME.
build_extension() {
  fetch_godot
  cmake -G Ninja -S "$checkout/integrations/godot/extension" -B "$godot_home/$1" --log-level=WARNING \
    -DCMAKE_BUILD_TYPE=Release -DGODOT_INCLUDE="$godot_home/include" -DREEL_INCLUDE="$2" \
    -DREEL_LIBRARY="$3" "${@:4}" >/dev/null
  cmake --build "$godot_home/$1" >&2
}

# Builds Reel's programs, and the extension over the release build's own library. Unlike the SDK's,
# that takes no time to make, and speaks gRPC too.
build_for_godot() {
  # shellcheck disable=SC2154 # It is from tools/common.sh.
  install_packages "${build_packages[@]}"
  build release reel reeld reel_c >&2
  build_extension release "$checkout/bindings/c/include" "$checkout/build/release/lib/libreel.so"
}

# import_project FOLDER: does what the editor does when it first opens a project.
import_project() {
  local log
  # Without a window, Godot 4.6 crashes as it quits if it has only just found an extension.
  mkdir -p "$1/.godot"
  echo res://addons/reel/reel.gdextension >"$1/.godot/extension_list.cfg"
  log=$(timeout 300 "$godot" --headless --quiet --path "$1" --import 2>&1) && [[ $log != *ERROR* ]] && return
  echo "Godot could not import $1: $log" >&2
  return 1
}

# make_project SOURCE FOLDER [ZIP]: copies a project, and adds the add-on to it. That is from the
# zip, or else as build_for_godot built it.
make_project() {
  mkdir -p "$2"
  cp -r "$1/." "$2"
  if (($# > 2)); then
    cmake -E chdir "$2" cmake -E tar xf "$3"
  else
    cp -r "$checkout/integrations/godot/addons" "$2"
    install -D --target-directory "$2/addons/reel/bin/linux" "$godot_home/release/libreel_godot.so" \
      "$checkout/build/release/lib/libreel.so.1"
  fi
  import_project "$2"
}

#!/usr/bin/env bash
# Makes build/sdk/reel-godot.zip: the add-on, over the SDK's libraries for Linux and Windows.
# `tools/sdk.sh godot` runs this.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/../../tools/common.sh"
# shellcheck source=integrations/godot/common.sh
source integrations/godot/common.sh

tools/sdk.sh linux
tools/sdk.sh windows
linux=$checkout/build/sdk/linux-x86_64
windows=$checkout/build/sdk/windows-x86_64
build_extension linux "$linux/include" "$linux/lib/libreel.so"
build_extension windows "$windows/include" "$windows/lib/reel.lib" --toolchain "$checkout/tools/sdk/windows.cmake"

package=build/sdk/godot
addon=$package/addons/reel
rm -rf "$package" build/sdk/reel-godot.zip
mkdir -p "$package"
cp -r integrations/godot/addons "$package"
install -D --target-directory "$addon/bin/linux" "$godot_home/linux/libreel_godot.so" "$linux"/{lib/libreel.so,NOTICES.txt}
install -D --target-directory "$addon/bin/windows" "$godot_home/windows/reel_godot.dll" "$windows"/{bin/reel.dll,NOTICES.txt}
cmake -E chdir "$package" cmake -E tar cf ../reel-godot.zip --format=zip addons
echo "The add-on is in build/sdk/reel-godot.zip. Unpack it into a project's folder."

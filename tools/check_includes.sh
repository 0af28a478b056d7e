#!/usr/bin/env bash
# Fails if a file includes a header from a folder that its own folder does not link.
#
#   tools/check_includes.sh FOLDER_LIST
#
# Run it from the root of the sources. Configuring a build writes the list, as folders.txt. Each of
# its lines has a folder, and then those that the folder links.
set -euo pipefail

declare -A may_include public_folder
while read -r folder others; do
  may_include[$folder]=" $folder $others "
  for header in "$folder"/include/*.h "$folder"/include/reel/*.h; do
    public_folder[${header#"$folder"/include/}]=$folder
  done
done <"$1"

# find_folder PATH: sets $found to the nearest listed folder that holds the path, or else to its top
# folder.
find_folder() {
  found=${1%/*}
  while [[ -z ${may_include[$found]:-} && $found == */* ]]; do found=${found%/*}; done
}

status=0
while IFS=: read -r file line text; do
  header=${text#*\"}
  header=${header%%\"*}
  if [[ -n ${public_folder[$header]:-} ]]; then
    found=${public_folder[$header]}
  elif [[ $header == *.pb.h && -f proto/${header%%.*}.proto ]]; then
    find_folder "proto/$header"
  elif [[ -f $header ]]; then
    find_folder "$header"
  elif [[ $header == *../* ]]; then
    found=$header
  else
    continue # It is a library's.
  fi
  included=$found

  find_folder "$file"
  if [[ ${may_include[$found]} != *" $included "* ]]; then
    echo "$file:$line: $found may not include $header, since it does not link $included" >&2
    status=1
  fi
done < <(grep -rn --include='*.cc' --include='*.h' '^#include "' "${!may_include[@]}" | sort -u)
exit "$status"

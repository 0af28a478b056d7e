# shellcheck shell=bash
# Completion for reel, reeld and arena. It reads their --help, so it cannot fall behind them.

_reel_complete() {
  local command=("$1") words
  if ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} != -* ]]; then
    command+=("${COMP_WORDS[1]}")
  fi
  if ((COMP_CWORD > 2)) && [[ ${COMP_WORDS[1]} == map && ${COMP_WORDS[2]} != -* ]]; then
    command+=("${COMP_WORDS[2]}")
  fi
  if [[ $2 == -* ]]; then
    words=$("${command[@]}" --help 2>/dev/null | grep -oE '^  (-[a-z],)?--[a-z-]+' | grep -oE -- '--[a-z-]+')
  elif ((COMP_CWORD == ${#command[@]})); then
    words=$("${command[@]}" --help 2>/dev/null | sed -nE '/^Subcommands:/,/^$/s/^  ([a-z]+) .*/\1/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$2")
}

complete -o default -F _reel_complete reel reeld arena

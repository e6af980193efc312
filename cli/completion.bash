# shellcheck shell=bash
# Completion for bash. It reads --help, so it is never out of date.

_gpuvet_offer() {
  local word
  for word; do
    [[ $word == "$current"* ]] && COMPREPLY+=("$word")
  done
}

# Offers the words on standard input.
_gpuvet_offer_input() {
  local word
  while read -r word; do
    _gpuvet_offer "$word"
  done
}

# The refusal of an unknown name lists the known ones.
_gpuvet_choices() {
  "$program" "$@" 2>&1 | sed -n 's/.*choose from: //p' | grep -oE '[a-z0-9_-]+'
}

_gpuvet() {
  local program=${COMP_WORDS[0]} current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local word help
  local -a command=()
  COMPREPLY=()
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == -- ]] && return # The rest is another program's.
    [[ ${#command[@]} == 0 || ${command[*]} == baseline ]] && command+=("$word")
  done
  help=$("$program" "${command[@]}" --help 2>/dev/null)

  if [[ $current == -* ]]; then
    _gpuvet_offer_input < <(grep -E '^ +-' <<<"$help" | grep -oE -- '--[a-z-]+' | sort -u)
  elif [[ $previous == --target || (${command[*]} =~ ^(ab|bisect)$ && $previous != -*) ]]; then
    _gpuvet_offer_input < <(_gpuvet_choices doctor --target '?')
  elif [[ $previous == --dtype ]]; then
    _gpuvet_offer_input < <(_gpuvet_choices bench --dtype '?')
  elif [[ $previous == sim || $previous == --scenario ]]; then
    _gpuvet_offer_input < <(_gpuvet_choices sim '?' -- true)
  elif [[ $previous == --* ]]; then # Such as --tier quick|full
    _gpuvet_offer_input < <(grep -E -- "^ +$previous [^ ]+\|" <<<"$help" | awk '{print $2}' | tr '|' '\n' |
      grep -oE '^([a-z][a-z0-9]+|[NT]{2})')
  else
    _gpuvet_offer_input < <(sed -n '/^Subcommands:/I,/^$/s/^  \([a-z]\+\).*/\1/p' <<<"$help")
  fi
}

complete -o default -F _gpuvet gpuvet

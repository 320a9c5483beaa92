#!/usr/bin/env bash
# usage: complete.sh FOLDER LINE...
# Completes each line with the script in FOLDER that is named after its command.
# Prints the line, the replies and, in brackets, the options that were set.
set -u

# The builtin works only while Readline is completing.
compopt() { settings+=" [$2]"; }

for COMP_LINE in "${@:2}"; do
  COMP_POINT=${#COMP_LINE}
  read -ra COMP_WORDS <<<"${COMP_LINE//=/ = }"
  [[ $COMP_LINE == *' ' ]] && COMP_WORDS+=('')
  COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
  settings=

  # shellcheck source=/dev/null
  source "$1/${COMP_WORDS[0]}"
  read -r _ _ completer _ < <(complete -p "${COMP_WORDS[0]}")
  "$completer" "${COMP_WORDS[0]}" "${COMP_LINE##*[ =]}" "${COMP_WORDS[-2]}"
  echo "$COMP_LINE| ${COMPREPLY[*]}$settings"
done

# shellcheck shell=bash
#
# Bash completion for profdata-heap, heap-clang and heap-clang++. It asks the
# tool that is being completed for its options, and needs nothing from the
# bash-completion package, so it can also be sourced by hand.
#
# The helpers share these variables, which each completion function declares:
#   tool      the command to ask
#   words     the words up to the cursor, the command included
#   current   the last of those
#   replaced  the end of that word, which is all that Bash will replace

# Sets those variables from the arguments of a completion function. Bash splits
# "--sort=peak" into three words, which are joined again here.
_heapprof_read_line() {
  local line=${COMP_LINE:0:COMP_POINT} word blanks
  tool=${1/#\~\//$HOME/}
  replaced=$2
  words=()
  for word in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    blanks=${line%%[![:space:]]*}
    line=${line:${#blanks}}
    word=${line:0:${#word}}
    line=${line:${#word}}
    if [[ -n $blanks || ${#words[@]} == 0 ]]; then
      words+=("$word")
    else
      words[-1]+=$word
    fi
  done
  current=${words[-1]}
  COMPREPLY=()
}

# Offers each argument that the current word is the beginning of.
_heapprof_offer() {
  local kept=${current%"$replaced"} choice
  for choice; do
    [[ -n $choice && $choice == "$current"* ]] &&
      COMPREPLY+=("${choice#"$kept"}")
  done
  if [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *= ]]; then
    compopt -o nospace
  fi
}

# Leaves file names to Bash, which knows how to quote them.
_heapprof_offer_files() {
  local names
  if [[ $replaced == @* ]]; then
    # Bash would take this for the name of a host.
    mapfile -t names < <(compgen -f -- "${replaced#@}")
    COMPREPLY=("${names[@]/#/@}")
    if [[ ${#names[@]} == 1 && -d ${names[0]} ]]; then
      COMPREPLY[0]+=/
      compopt -o nospace
    fi
  else
    compopt -o default
  fi
}

# Fills the caller's `commands`, `options`, `placeholders` and `values` from the
# help of profdata-heap, or of the command that is given.
_heapprof_read_help() {
  local line option
  local command_line='^  ([a-z][a-z-]*) +- '
  local option_line='^  (--?[a-z][a-z-]*)(([= ])<([^>]*)>)? +- '
  local value_line='^    =([^ ]+) '
  while IFS= read -r line; do
    if [[ $line =~ $command_line ]]; then
      commands+=("${BASH_REMATCH[1]}")
    elif [[ $line =~ $option_line ]]; then
      option=${BASH_REMATCH[1]}
      options+=("$option${BASH_REMATCH[3]# }")
      placeholders[$option]=${BASH_REMATCH[4]}
    elif [[ $line =~ $value_line ]]; then
      values[$option]+=" ${BASH_REMATCH[1]}"
    fi
  done < <("$tool" "$@" --help 2>/dev/null)
}

# Offers the values of the option $1, each with the prefix $2.
_heapprof_offer_values() {
  local choices
  case ${placeholders[$1]-} in
  value)
    read -ra choices <<<"${values[$1]-}"
    _heapprof_offer "${choices[@]/#/$2}"
    ;;
  COST=*)
    # A budget can be set on any cost that --sort takes, and on one more.
    _heapprof_read_help show
    read -ra choices <<<"${values[--sort]-} resident"
    choices=("${choices[@]/%/=}")
    _heapprof_offer "${choices[@]/#/$2}"
    ;;
  folder) compopt -o dirnames ;;
  *file* | list | pattern) _heapprof_offer_files ;;
  esac
}

_heapprof_complete_profdata() {
  local tool words current replaced commands=() options=()
  local -A placeholders=() values=()
  _heapprof_read_line "$@"
  if ((${#words[@]} == 2)); then
    _heapprof_read_help
    if [[ $current == -* ]]; then
      _heapprof_offer "${options[@]}"
    else
      _heapprof_offer "${commands[@]}"
    fi
    return 0
  fi
  _heapprof_read_help "${words[1]}"

  # What follows "--", or the program that is to be run, is not an option of ours.
  local runs_program=''
  [[ ${words[1]} == record || ${words[1]} == top || ${words[1]} == try-hints ]] &&
    runs_program=yes
  local word pending='' options_ended='' operands=0
  for word in "${words[@]:2:${#words[@]}-3}"; do
    if [[ -n $pending ]]; then
      pending=
    elif [[ -n $options_ended || $word != -* ]]; then
      operands=$((operands + 1))
      [[ -n $runs_program ]] && options_ended=yes
    elif [[ $word == -- ]]; then
      options_ended=yes
    elif [[ -n ${placeholders[$word]-} ]]; then
      pending=$word
    fi
  done

  if [[ -n $pending ]]; then
    _heapprof_offer_values "$pending" ''
  elif [[ -z $options_ended && $current == -*=* ]]; then
    _heapprof_offer_values "${current%%=*}" "${current%%=*}="
  elif [[ -z $options_ended && $current == -* ]]; then
    _heapprof_offer "${options[@]}"
  elif [[ -n $runs_program && $operands == 0 && $current != [.~]* &&
    $current != */* ]]; then
    mapfile -t COMPREPLY < <(compgen -c -- "$current")
    compopt -o default
  else
    _heapprof_offer_files
  fi
  return 0
}

# Offers what Clang suggests for the query $1, each with the prefix $2, and also
# the other arguments.
_heapprof_offer_from_clang() {
  local choices
  mapfile -t choices < <("$tool" "--autocomplete=$1" 2>/dev/null |
    cut -f1 | grep .)
  _heapprof_offer "${choices[@]/#/$2}" "${@:3}"
}

_heapprof_complete_clang() {
  local tool words current replaced
  # The driver's help is Clang's, so it does not have these.
  local flags=(
    -fheap-profile -fno-heap-profile -fno-heap-profile-use -fheap-profile=
    -fheap-profile-{update,ignorelist,use,allocator,align,hot-cold-values}'='
  )
  local flags_with_values=(
    -fheap-profile=detail
    -fheap-profile=sampled
    -fheap-profile-update={single,atomic}
    -fheap-profile-allocator={system,mimalloc,jemalloc,hot-cold-new}
    -fheap-profile-align={8,16}
  )
  _heapprof_read_line "$@"
  local flag=${current%%=*}= previous=${words[-2]}

  case $current in
  -fheap-profile-use=* | -fheap-profile-ignorelist=*) ;;
  -fheap-profile*=*)
    _heapprof_offer "${flags_with_values[@]}"
    return 0
    ;;
  -*=*) _heapprof_offer_from_clang "$flag" "$flag" ;;
  -*)
    if [[ $previous == -Xclang ]]; then
      _heapprof_offer_from_clang "-Xclang,$current" ''
    else
      _heapprof_offer_from_clang "$current" '' "${flags[@]}"
    fi
    ;;
  *)
    if [[ $previous == -* && $previous != *[=,]* ]]; then
      _heapprof_offer_from_clang "$previous,$current" ''
    fi
    ;;
  esac
  ((${#COMPREPLY[@]})) || _heapprof_offer_files
  return 0
}

complete -F _heapprof_complete_profdata profdata-heap
complete -F _heapprof_complete_clang heap-clang heap-clang++

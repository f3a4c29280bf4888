# shellcheck shell=bash

_idmill() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local command="" words="" first=1
  if ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} == db ]]; then
    command="db "
    first=2
  fi
  ((COMP_CWORD > first)) && command+=${COMP_WORDS[first]}
  case "$command/$previous/$current" in
    # {cases}
    *) ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _idmill idmill

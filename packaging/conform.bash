# shellcheck shell=bash
# Bash completion for conform. Its words come from the program, so they match the installed version.
_conform() { # PROGRAM WORD WORD_BEFORE
    local before=$3 word=${2#=} choices
    [ "$before" != = ] || before=${COMP_WORDS[COMP_CWORD - 2]}
    case $before in
    list) choices='formats ops rounds suites' ;;&
    --from) choices=$("$1" list formats) ;;
    --format | --op | --round | --suite) choices=$("$1" list "${before#--}s") ;;
    --values) choices='hex binary codes decimal rounded' ;;
    --tininess) choices='before after' ;;
    --device) choices="all $("$1" devices 2>/dev/null | sed -nE 's/^(-|([0-9]+)) +([a-z]+(:[0-9]+)?).*/\2 \3/p')" ;;
    *)
        if [[ $word == -* ]]; then
            choices=$("$1" --help | grep -oE -- '--[a-z][a-z-]*' | sort -u)
        elif ((COMP_CWORD == 1)); then
            choices=$("$1" --help | sed -nE 's/^  or:  conform ([a-z]+).*/\1/p')
        fi
        ;;
    esac
    # In a list, the last item is completed.
    mapfile -t COMPREPLY < <(compgen -P "${word%"${word##*,}"}" -W "${choices:-}" -- "${word##*,}")
}
complete -o default -F _conform conform

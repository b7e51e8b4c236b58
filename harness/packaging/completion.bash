# shellcheck shell=bash
# Bash completion for Lockbench's harness. Options and names come from the program itself.

# _harness_names KIND PROGRAM WORD...: includes what the plugins named among the words add.
_harness_names() {
    local word loads=()
    for word in "${@:3}"; do
        [[ $word != --plugin=?* ]] || loads+=("${word/#--plugin=\~/--plugin=$HOME}")
    done
    "$2" list --names="$1" "${loads[@]}" 2>/dev/null
}

# _harness_values OPTION PROGRAM WORD...
_harness_values() {
    case $1 in
    --primitive) _harness_names primitives "${@:2}" && echo all ;;
    --workload) _harness_names workloads "${@:2}" && echo all ;;
    --format) printf '%s\n' text markdown csv json benchstat html ;;
    --isolation) printf '%s\n' process thread ;;
    --metric) printf '%s\n' throughput p99 op-p99 cpu ;;
    --fail-if) printf '%s\n' slower not-faster maybe-slower ;;
    --names) printf '%s\n' primitives workloads studies ;;
    --pin) printf '%s\n' scatter compact core none ;;
    esac
}

# _harness_operands PROGRAM WORD...
_harness_operands() {
    local commands
    commands=$("$1" --help | sed -nE 's/^ +or: .*\[OPTION\.\.\.\] ([a-z]+).*/\1/p')
    if [[ " ${*:2} " == *" study "* ]]; then
        _harness_names studies "$@" && echo all
    elif ! printf '%s\n' "${@:2}" | grep -qxF "$commands"; then
        echo "$commands"
    fi
}

# With no match, bash goes on to complete file names.
_harness() {
    local line=${COMP_LINE:0:COMP_POINT} words current candidates candidate kept=
    # COMP_WORDS is of no use, since bash splits --primitive=a into three words.
    read -ra words <<<"${line% *}"
    words[0]=${words[0]/#\~/$HOME}
    current=${line##* }
    if [[ $current == --*=* ]]; then
        candidates=$(_harness_values "${current%%=*}" "${words[@]}")
        [[ $COMP_WORDBREAKS == *=* ]] || kept=${current%%=*}=
        current=${current#*=}
    elif [[ $current == -* ]]; then
        candidates=$("${words[0]}" --help | sed -nE 's/^(  -., | {6})(--[a-z-]+=?).*/\2/p')
    else
        candidates=$(_harness_values "${words[-1]}" "${words[@]}")
        [[ -n $candidates ]] || candidates=$(_harness_operands "${words[@]}")
    fi
    [[ $current != *,* ]] || kept+=${current%,*},
    COMPREPLY=()
    for candidate in $candidates; do
        [[ $candidate != "${current##*,}"* ]] || COMPREPLY+=("$kept$candidate")
    done
    [[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null
    return 0
}

complete -o default -F _harness harness

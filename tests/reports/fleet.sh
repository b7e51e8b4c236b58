#!/bin/bash
# The fleet command of docs/reports.md, as written there, against a private sshd on loopback.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"

# Sets $port and $server. A port that is taken makes sshd exit, so another is tried.
start_server() {
    local attempt
    for attempt in {1..20}; do
        port=$((20000 + RANDOM % 10000))
        : >sshd.log
        "$(PATH=$PATH:/usr/sbin command -v sshd)" -D -f "$PWD/sshd_config" -p "$port" -E "$PWD/sshd.log" &
        server=$!
        trap 'kill "$server" 2>/dev/null' EXIT
        eventually grep -qE 'Server listening|Cannot bind|Missing|fatal' sshd.log
        ! grep -q 'Server listening' sshd.log || return 0
    done
    fail "sshd did not start in $attempt attempts: $(cat sshd.log)"
}

set_up_hosts() {
    mkdir bin remote
    ssh-keygen -q -t ed25519 -N '' -f host_key
    ssh-keygen -q -t ed25519 -N '' -f user_key
    ln -s "${program[0]}" bin/harness
    cat >sshd_config <<END
ListenAddress 127.0.0.1
HostKey $PWD/host_key
AuthorizedKeysFile $PWD/user_key.pub
AuthenticationMethods publickey
StrictModes no
PermitUserRC no
PidFile none
SetEnv PATH=$PWD/bin:/usr/bin:/bin TMPDIR=$PWD/remote HOME=$PWD/remote
END
    # As root, sshd insists on this empty folder, which a booted system would have made.
    [[ $EUID != 0 ]] || mkdir -p /run/sshd
    # A port on which our own server has just stopped listening is known to be closed.
    start_server
    local closed_port=$port first_server=$server
    start_server
    kill "$first_server"
    wait "$first_server" || true
    echo "ours $(cat host_key.pub)" >known_hosts
    cat >ssh_config <<END
Host down
  Port $closed_port
Host *
  HostName 127.0.0.1
  Port $port
  IdentityFile $PWD/user_key
  IdentitiesOnly yes
  IdentityAgent none
  HostKeyAlias ours
  UserKnownHostsFile $PWD/known_hosts
  GlobalKnownHostsFile /dev/null
END
    printf '#!/bin/sh\nexec %s -F %s "$@"\n' "$(command -v ssh)" "$PWD/ssh_config" >bin/ssh
    chmod +x bin/ssh
}

test_a_failing_host_loses_nobody_elses_results() {
    local command status=0
    command=$(sed -n '/^parallel /,/^```/p' "$reports/../../docs/reports.md" | sed '$d')
    [[ -n $command ]] || fail "docs/reports.md has no such command"
    set_up_hosts
    printf '%s\n' one down two >hosts.txt
    study=sleeping-locks budget=10s PATH=$PWD/bin:$PATH PARALLEL_HOME=$PWD/remote \
        timeout -k 5 300 sh -c "$command" >out 2>err || status=$?
    status_is 1 "$status" # the number of hosts that failed
    says err 'down.*Connection refused'
    [[ $(awk 'NR > 1 && $7 != 0 { print $1 }' fleet.log) == 2 ]] || fail "the log blames another"
    [[ -s fleet/one/report.html && -s fleet/two/summary.txt ]] || fail "a report is missing"
    [[ -z $(find remote -name run.jsonl) ]] || fail "results were left on a host"
    json report fleet/*/run.jsonl
    holds '.files == ["fleet/one/run.jsonl", "fleet/two/run.jsonl"]'
    holds '.runs[0].context.seed != .runs[1].context.seed and any(.matches[]; all(.by_run[]; . != null))'
}

run_tests

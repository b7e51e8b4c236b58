# shellcheck shell=bash
# The Debian package, unpacked into a scratch folder.
# shellcheck source=library.sh
source "$(dirname "$0")/library.sh"

test_the_package_is_complete_and_stands_alone() {
    cpack --config "$BUILD/CPackConfig.cmake" -B "$PWD" >out 2>err || fail "cpack failed"
    dpkg-deb --field lockbench_*.deb Depends >out
    local name option
    for name in gnuplot libc6 libgsl libhwloc libjansson; do
        says out "$name"
    done

    dpkg-deb --extract lockbench_*.deb root
    ls root/usr/{include/lockbench/workloads/workload.h,share/bash-completion/completions/harness}
    ! grep -rlF -e "$checkout/" -e "$BUILD/" root || fail "these files name the checkout"

    program[-1]=$PWD/root/usr/bin/harness
    exits 0 "${brief[@]}" --primitive=ttas-isb --workload=pgss --output=run.jsonl
    exits 0 report run.jsonl
    says out 'ttas-isb'
    exits 0 study spin-delay --dry-run
    json --primitive=native,futex --runs=2 -- "$BUILD/tests/command/known_locks"
    holds '.cells[1].replaced_acquisitions > 0'
    json --workload=pgbench --workers=1 --runs=1 --duration=50ms
    holds '.cells[0].ops_per_second > 0'
    json check --primitive=ticket
    holds 'any(.checks[]; .name == "explore" and .status == "pass")'

    exits 0 --help
    zcat -f root/usr/share/man/man1/harness.1* | sed 's/\\-/-/g' >manual
    says manual 'SH NAME harness - compare'
    while read -r option; do
        says manual "$option"
    done < <(grep -oE -- '--[a-z-]+' out | sort -u)
}

run_tests

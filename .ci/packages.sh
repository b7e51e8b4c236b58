# shellcheck shell=bash
# The Debian packages that each command of ./dev needs, and their installation. Sourced by ./dev.

wanted_packages=()

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

as_root() {
    if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

is_installed() {
    local architecture name=$1
    # Without an architecture, a library that is there only for cross builds would count.
    for architecture in "$(dpkg --print-architecture)" all; do
        [[ $1 == *:* ]] || name=$1:$architecture
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) != installed ]] || return 0
    done
    return 1
}

apt_get() {
    quietly as_root env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 \
        apt-get -q -o Acquire::Retries=3 -o DPkg::Lock::Timeout=120 "$@"
}

# Installs those of the packages that are missing, and never removes one to make room.
need() {
    local package missing=()
    wanted_packages+=("$@")
    has_apt || return 0
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    say "installing ${missing[*]}"
    # One unreachable source fails the update, though the packages may all come from the others.
    apt_get update || true
    apt_get install -y --no-install-recommends --no-remove "${missing[@]}" || {
        say "cannot install them; as root, run: apt-get install ${missing[*]}"
        return 1
    }
}

name_packages_elsewhere() {
    has_apt || say "it needs this system's equivalents of the Debian packages" \
        "${wanted_packages[*]}; docs/install.md has Fedora's names"
}

need_build_packages() {
    need build-essential cmake ninja-build pkg-config liburcu-dev libjansson-dev libgsl-dev \
        libhwloc-dev zlib1g-dev libck-dev libdw-dev gnuplot-nox libnsync-dev libabsl-dev libtbb-dev
}

newest_postgres_version() {
    compgen -G '/usr/lib/postgresql/*/bin/postgres' | cut -d/ -f5 | sort -V | tail -n 1
}

# The package would create a cluster and start it. The harness makes its own, in a temporary folder.
install_postgres_without_a_cluster() {
    local setting=/etc/postgresql-common/createcluster.d/lockbench.conf status=0
    need postgresql-common
    echo 'create_main_cluster = false' | as_root install -D -m 644 /dev/stdin "$setting"
    need postgresql || status=$?
    as_root rm "$setting"
    return "$status"
}

# A server that is already installed is left alone, and gets the headers of its own version.
need_postgres() {
    if ! has_apt; then
        need postgresql postgresql-server-dev
        return
    fi
    [[ -n $(newest_postgres_version) ]] || install_postgres_without_a_cluster
    need "postgresql-server-dev-$(newest_postgres_version)"
}

need_postgres_build_packages() {
    need bison flex perl patch git binutils
}

# Unpacks the source of this system's PostgreSQL into a folder, leaving apt's own lists alone.
fetch_postgres_source() (
    need_postgres
    need bzip2
    mkdir -p "$1.download"/{lists/partial,cache}
    cd "$1.download" || exit
    # shellcheck disable=SC2016 # apt's own variables
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' |
        sort -u >sources.list
    local own=(-o Dir::Etc::sourcelist="$PWD/sources.list" -o Dir::Etc::sourceparts=-
        -o Dir::State::lists="$PWD/lists" -o Dir::Cache="$PWD/cache")
    quietly apt-get "${own[@]}" update || true
    local package version
    package=postgresql-$(newest_postgres_version)
    # A mirror may list a version whose source it lacks.
    for version in $(apt-cache "${own[@]}" showsrc "$package" | sed -n 's/^Version: //p'); do
        ! quietly apt-get "${own[@]}" source --download-only "$package=$version" || break
    done
    mkdir unpacked
    tar -C unpacked --strip-components=1 -xf postgresql-*.orig.tar.bz2
    mv unpacked "$1"
    rm -rf "$1.download"
)

# The tests start their own sshd, on loopback. The file keeps the system's from ever listening.
need_sshd() {
    local marker=/etc/ssh/sshd_not_to_be_run
    if has_apt && ! is_installed openssh-server; then
        say "creating $marker; remove it if you ever want this machine to accept ssh logins"
        as_root install -D -m 644 /dev/null "$marker"
    fi
    need openssh-server
}

need_test_packages() {
    local browser=(chromium)
    # Ubuntu has it as a snap, which dpkg does not know by this name.
    ! command -v chromium chromium-browser >/dev/null || browser=()
    need_build_packages
    need libcunit1-dev jq parallel openssh-client file help2man locales libjemalloc2 \
        patch "${browser[@]}"
    need_sshd
    need_postgres
}

# The two C libraries' headers let clang-tidy read the code for either architecture.
need_lint_packages() {
    need clang clang-format clang-tidy libclang-rt-dev shellcheck libc6-dev-arm64-cross \
        libc6-dev-amd64-cross
}

# The arm64 libgsl-dev and libck-dev would replace the native ones. So GSL comes as its runtime
# alone (see tests/aarch64/toolchain.cmake), and cross builds go without Concurrency Kit.
need_arm64_packages() {
    local gsl=libgsl
    if has_apt && [[ $(dpkg --print-architecture) == arm64 ]]; then
        need qemu-user
        return
    fi
    if has_apt; then
        gsl=$(dpkg-query -W -f '${Depends}' libgsl-dev | grep -o 'libgsl[0-9][0-9a-z]*')
        [[ $(dpkg --print-foreign-architectures) == *arm64* ]] ||
            as_root dpkg --add-architecture arm64
    fi
    need gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user \
        {liburcu-dev,libjansson-dev,libhwloc-dev,zlib1g-dev,libcunit1-dev,"$gsl"}:arm64
}

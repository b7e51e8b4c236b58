# shellcheck shell=bash
# An installed copy, and the examples built against it as docs/plugins.md says.
# shellcheck source=library.sh
source "$(dirname "$0")/library.sh"

# Moved afterwards, so that nothing in it can depend on where it was put.
install_copy() {
    cmake --install "$BUILD" --prefix "$PWD/first" >out 2>err
    mv first prefix
    program[-1]=$PWD/prefix/bin/harness
    cp prefix/share/doc/lockbench/examples/* .
}

# compile NAME: NAME.c to NAME.so
compile() {
    local flags
    read -ra flags < <(PKG_CONFIG_PATH=$PWD/prefix/share/pkgconfig pkg-config --cflags lockbench)
    "$CC" -std=c11 -Wall -Wextra -Werror -O2 -falign-functions=64 -shared -fPIC "${flags[@]}" \
        -o "$1.so" "$1.c"
}

test_plugins_build_with_pkg_config() {
    install_copy
    compile example_lock
    compile example_workload
    examples_work --plugin=example_lock.so --plugin=example_workload.so
    cp "$checkout/tests/plugins/broken_lock.c" .
    compile broken_lock
    exits 3 check --plugin=broken_lock.so --primitive=impatient
}

test_plugins_build_with_cmake() {
    install_copy
    cmake -S . -B build -DCMAKE_PREFIX_PATH="$PWD/prefix" >out 2>err || fail "cannot configure"
    cmake --build build >out 2>err || fail "cannot build"
    examples_work --plugin=build/example_lock.so --plugin=build/example_workload.so
}

run_tests

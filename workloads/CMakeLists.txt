pkg_check_modules(URCU_MEMB REQUIRED IMPORTED_TARGET liburcu-memb)

# Globbed, so that a new workload needs only its file and its line in table.c.
file(GLOB sources CONFIGURE_DEPENDS *.c pgss/*.c queue/*.c)
add_library(lockbench_workloads STATIC ${sources})
target_link_libraries(lockbench_workloads PUBLIC PkgConfig::URCU_MEMB lockbench_primitives m)

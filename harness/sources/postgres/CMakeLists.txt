# What runs in a backend: the same worker, workload and lock sources, as a shared library. It needs
# nothing of PostgreSQL's.
add_library(lockbench_backend MODULE extension/serve.c)
pkg_check_modules(URCU REQUIRED IMPORTED_TARGET liburcu)
pkg_check_modules(URCU_MEMB REQUIRED IMPORTED_TARGET liburcu-memb)
file(GLOB worker_sources CONFIGURE_DEPENDS ../workers/member/*.c)
target_sources(lockbench_backend PRIVATE ${worker_sources}
  ../../host/hardware_counters.c ../../support/histogram.c ../../support/memory.c)
lockbench_foreign_module(lockbench_backend lockbench_primitives lockbench_workloads)
set(backend_library ${CMAKE_CURRENT_BINARY_DIR}/liblockbench_backend.so)

# The harness carries the library, and the sources that it compiles for each installation.
add_library(lockbench_extension_files OBJECT extension/files.c)
target_compile_definitions(lockbench_extension_files PRIVATE
  SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" BACKEND_LIBRARY="${backend_library}")
add_dependencies(lockbench_extension_files lockbench_backend)
set(carried_sources harness/sources/postgres/extension/server_locks.c harness/sources/postgres/extension/serve.h
  primitives/postgres.h primitives/primitive.h)
list(TRANSFORM carried_sources PREPEND ${PROJECT_SOURCE_DIR}/)
set_source_files_properties(extension/files.c PROPERTIES
  OBJECT_DEPENDS "${backend_library};${carried_sources}")

target_sources(lockbench_sources PRIVATE $<TARGET_OBJECTS:lockbench_extension_files>)

# Only so that compiler warnings and clang-tidy cover the extension's own two files.
add_library(lockbench_extension_lint OBJECT extension/serve.c)
find_program(PG_CONFIG pg_config)
if(PG_CONFIG AND NOT CMAKE_CROSSCOMPILING)
  execute_process(COMMAND ${PG_CONFIG} --includedir-server
    OUTPUT_VARIABLE server_headers OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(EXISTS ${server_headers}/postgres.h)
    target_sources(lockbench_extension_lint PRIVATE extension/server_locks.c)
    target_include_directories(lockbench_extension_lint SYSTEM PRIVATE ${server_headers})
  endif()
endif()

lockbench_file_as_c_string(${CMAKE_CURRENT_SOURCE_DIR}/build_server.sh script)
lockbench_file_as_c_string(${PROJECT_SOURCE_DIR}/primitives/spin_park.h header)
file(CONFIGURE OUTPUT ../../generated/server_build_texts.inc @ONLY CONTENT
  "static const char build_script[] = @script@;\nstatic const char spin_park_header[] = @header@;\n")

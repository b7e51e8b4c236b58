# The explorer, and the built-in locks as it needs them. The harness carries both.
file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.c)
add_library(lockbench_explorer MODULE ${runtime_sources})
lockbench_foreign_module(lockbench_explorer)
set_target_properties(lockbench_explorer PROPERTIES EXPORT_COMPILE_COMMANDS ON)
set(explorer ${CMAKE_CURRENT_BINARY_DIR}/liblockbench_explorer.so)

pkg_check_modules(URCU REQUIRED liburcu)
set(locks ${CMAKE_CURRENT_BINARY_DIR}/instrumented_locks.so)
get_target_property(lock_sources lockbench_primitives SOURCES)
get_property(ck_definition SOURCE ${PROJECT_SOURCE_DIR}/primitives/concurrency_kit.c
  TARGET_DIRECTORY lockbench_primitives PROPERTY COMPILE_DEFINITIONS)
list(TRANSFORM ck_definition PREPEND -D)
file(GLOB_RECURSE lock_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/primitives/*.h)
add_custom_command(OUTPUT ${locks}
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/instrument.sh ${locks} ${CMAKE_C_COMPILER} -std=gnu11
          -D_GNU_SOURCE ${ck_definition} ${URCU_CFLAGS} -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
          -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/primitives/arch/${CMAKE_SYSTEM_PROCESSOR}
          -- ${lock_sources}
  DEPENDS instrument.sh ${lock_sources} ${lock_headers} VERBATIM)
add_custom_target(lockbench_instrumented_locks DEPENDS ${locks})

add_library(lockbench_explorer_files OBJECT carried/files.c)
target_compile_definitions(lockbench_explorer_files PRIVATE EXPLORER_LIBRARY="${explorer}"
  LOCKS_LIBRARY="${locks}" INSTRUMENT_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/instrument.sh")
add_dependencies(lockbench_explorer_files lockbench_explorer lockbench_instrumented_locks)
set_source_files_properties(carried/files.c PROPERTIES
  OBJECT_DEPENDS "${explorer};${locks};${CMAKE_CURRENT_SOURCE_DIR}/instrument.sh")
target_sources(lockbench_check PRIVATE $<TARGET_OBJECTS:lockbench_explorer_files>)

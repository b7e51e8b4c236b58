# The two libraries that are preloaded into a user's program, and which the harness carries.
pkg_check_modules(URCU REQUIRED IMPORTED_TARGET liburcu)
set(replacer_sources pool.c take.c mutex.c rwlock.c condition.c own_calls.c)
list(TRANSFORM replacer_sources PREPEND extension/)
add_library(lockbench_replacer MODULE extension/attach.c ${replacer_sources})
lockbench_foreign_module(lockbench_replacer lockbench_primitives)
foreach(name mutex_lock mutex_trylock mutex_unlock rwlock_rdlock rwlock_wrlock rwlock_trywrlock
    rwlock_unlock)
  target_link_options(lockbench_replacer PRIVATE LINKER:--wrap=pthread_${name})
endforeach()
target_compile_options(lockbench_replacer PRIVATE -fno-plt)
add_library(lockbench_profiler MODULE extension/attach.c extension/profiler.c)
lockbench_foreign_module(lockbench_profiler)
foreach(library lockbench_replacer lockbench_profiler)
  target_link_options(${library} PRIVATE LINKER:-z,now LINKER:-Bsymbolic-functions)
endforeach()

set(replacer ${CMAKE_CURRENT_BINARY_DIR}/liblockbench_replacer.so)
set(profiler ${CMAKE_CURRENT_BINARY_DIR}/liblockbench_profiler.so)
add_library(lockbench_preloaded_files OBJECT extension/libraries.c)
target_compile_definitions(lockbench_preloaded_files PRIVATE
  REPLACER_LIBRARY="${replacer}" PROFILER_LIBRARY="${profiler}")
target_link_libraries(lockbench_preloaded_files PRIVATE lockbench_base)
add_dependencies(lockbench_preloaded_files lockbench_replacer lockbench_profiler)
set_source_files_properties(extension/libraries.c PROPERTIES OBJECT_DEPENDS "${replacer};${profiler}")
target_sources(lockbench_sources PRIVATE $<TARGET_OBJECTS:lockbench_preloaded_files>)

# Only so that clang-tidy covers them.
add_library(lockbench_preloaded_lint OBJECT extension/attach.c extension/profiler.c ${replacer_sources})

# The conformance suite with threads, under ThreadSanitizer. The locks and the suite are compiled
# again; whatever else the program needs comes from the ordinary libraries.
add_compile_options(-fsanitize=thread)
add_link_options(-fsanitize=thread)

function(add_instrumented_copy name original)
  get_target_property(sources ${original} SOURCES)
  get_target_property(folder ${original} SOURCE_DIR)
  list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/]")
  add_library(${name} OBJECT ${sources} ${ARGN})
  target_link_libraries(${name} PUBLIC lockbench_records test_support)
  # clang-tidy has these files already.
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

add_instrumented_copy(tsan_suite lockbench_check ../rig.c ../test_conformance.c)
foreach(locks IN ITEMS sound relaxed)
  add_instrumented_copy(tsan_${locks}_locks lockbench_primitives)
  add_executable(tsan_${locks})
  target_link_libraries(tsan_${locks} PRIVATE tsan_suite tsan_${locks}_locks)
endforeach()
target_compile_options(tsan_relaxed_locks PRIVATE
  -include ${CMAKE_CURRENT_SOURCE_DIR}/relax_releases.h)

function(add_tsan_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES
    LABELS native TIMEOUT 300 ENVIRONMENT TSAN_OPTIONS=halt_on_error=1)
endfunction()

# ThreadSanitizer cannot see inline assembly. This copy is built without Concurrency Kit for the
# same reason.
add_tsan_test(tsan_conformance tsan_sound --threads --except=ttas-urcu)

foreach(lock IN ITEMS ttas-isb ttas-backoff ticket mcs mcs-park futex)
  add_tsan_test(tsan_finds_relaxed_${lock} tsan_relaxed --threads --check=exclusion ${lock})
  set_tests_properties(tsan_finds_relaxed_${lock} PROPERTIES
    PASS_REGULAR_EXPRESSION "ThreadSanitizer: data race [^\n]*harness/check/")
endforeach()

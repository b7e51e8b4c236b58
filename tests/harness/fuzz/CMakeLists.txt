# To fuzz, from the top of the tree:
#
#   CC=clang CFLAGS='-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all' \
#     cmake -B build/fuzz -DLOCKBENCH_FUZZ=ON
#   cmake --build build/fuzz --target fuzz_records && mkdir -p build/fuzz/records
#   build/fuzz/tests/harness/fuzz/fuzz_records -fork=1 -detect_leaks=0 -max_total_time=60 \
#     build/fuzz/records tests/harness/fixtures
#
# The samples for fuzz_study are harness/study/studies, and for the other two they are in samples/.
# The harness keeps its memory until it ends: -fork=1 starts afresh now and then, and without
# -detect_leaks=0 nearly all of the time goes on looking for leaks.
option(LOCKBENCH_FUZZ "Build the libFuzzer programs, which need clang" OFF)

add_library(fuzz_targets STATIC targets.c mutation.c)
target_link_libraries(fuzz_targets PUBLIC lockbench_commands)

lockbench_unit_test(harness_parsers SOURCES test_parsers.c LIBRARIES fuzz_targets LABEL native)
target_compile_definitions(test_harness_parsers PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

# Every build compiles the entry points, so that they cannot fall behind.
foreach(target IN ITEMS fuzz_quantities fuzz_request fuzz_records fuzz_study)
  add_library(${target}_entry OBJECT fuzzer.c)
  target_compile_definitions(${target}_entry PRIVATE TARGET=${target})
  if(LOCKBENCH_FUZZ)
    add_executable(${target})
    target_link_libraries(${target} PRIVATE ${target}_entry fuzz_targets -fsanitize=fuzzer)
  endif()
endforeach()

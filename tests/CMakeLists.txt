pkg_check_modules(CUNIT REQUIRED IMPORTED_TARGET cunit)

add_library(test_support STATIC support/suite.c)
target_link_libraries(test_support PUBLIC PkgConfig::CUNIT m)

# lockbench_unit_test(NAME SOURCES ... LIBRARIES ... [LABEL long]): one CUnit program.
function(lockbench_unit_test name)
  cmake_parse_arguments(TEST "" "LABEL" "SOURCES;LIBRARIES" ${ARGN})
  if(NOT TEST_LABEL)
    set(TEST_LABEL quick)
  endif()
  add_executable(test_${name} ${TEST_SOURCES})
  target_link_libraries(test_${name} PRIVATE test_support ${TEST_LIBRARIES})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES LABELS ${TEST_LABEL} TIMEOUT 300)
endfunction()

add_subdirectory(primitives)
add_subdirectory(models)
add_subdirectory(workloads)
add_subdirectory(harness)
add_subdirectory(reports)
add_subdirectory(aarch64)
add_subdirectory(plugins)

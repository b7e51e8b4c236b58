# A preloaded library cannot go before a sanitizer's, and an emulator starts no other programs.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(name IN ITEMS posix_rules known_locks)
  add_executable(${name} ${name}.c)
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
endforeach()

foreach(name IN ITEMS replacing running profiling)
  add_test(NAME command_${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh $<TARGET_FILE:harness>)
  set_tests_properties(command_${name} PROPERTIES LABELS "long;native" TIMEOUT 300
    ENVIRONMENT "PROGRAMS=${CMAKE_CURRENT_BINARY_DIR}")
endforeach()

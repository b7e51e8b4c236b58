if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 AND LOCKBENCH_ATOMICS)
  add_test(NAME aarch64_atomics COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_atomics.sh
    ${LOCKBENCH_ATOMICS} ${CMAKE_OBJDUMP} $<TARGET_FILE:lockbench_primitives>
    ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:harness>)
  set_tests_properties(aarch64_atomics PROPERTIES LABELS quick TIMEOUT 300)
endif()

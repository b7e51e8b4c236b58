add_library(primitive_rig STATIC rig.c)
target_link_libraries(primitive_rig PUBLIC lockbench_check test_support)

foreach(subject IN ITEMS conformance descriptor lwlock pthread_mutex queue_order spin_park spinlock)
  lockbench_unit_test(primitive_${subject} SOURCES test_${subject}.c LIBRARIES primitive_rig)
endforeach()

lockbench_unit_test(primitive_flaws SOURCES test_flaws.c flawed_lock.c unfair_locks.c
  LIBRARIES primitive_rig)

# Unoptimised and instrumented code is not what anybody measures.
if(CMAKE_BUILD_TYPE MATCHES "^Rel" AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize|--coverage")
  add_executable(miswired_waits miswired_waits.c)
  target_link_libraries(miswired_waits PRIVATE lockbench_primitives)
  add_test(NAME primitive_disassembly
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/test_disassembly.sh
            ${CMAKE_OBJDUMP} $<TARGET_FILE:miswired_waits> ${CMAKE_SYSTEM_PROCESSOR})
  set_tests_properties(primitive_disassembly PROPERTIES LABELS quick TIMEOUT 300)
endif()

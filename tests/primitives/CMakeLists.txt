add_library(primitive_rig STATIC rig.c)
target_link_libraries(primitive_rig PUBLIC lockbench_check test_support)

foreach(subject IN ITEMS conformance descriptor lwlock pthread_mutex spinlock)
  lockbench_unit_test(primitive_${subject} SOURCES test_${subject}.c LIBRARIES primitive_rig)
endforeach()

lockbench_unit_test(primitive_flaws SOURCES test_flaws.c flawed_lock.c unfair_locks.c
  LIBRARIES primitive_rig)

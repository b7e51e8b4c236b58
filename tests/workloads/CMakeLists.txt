add_library(workload_rig STATIC rig.c)
target_link_libraries(workload_rig PUBLIC lockbench_workloads test_support Threads::Threads)

foreach(workload IN ITEMS short pgss pgss_designs pgss_eviction queue)
  lockbench_unit_test(workload_${workload} SOURCES test_${workload}.c LIBRARIES workload_rig)
endforeach()

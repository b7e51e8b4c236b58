# Benchmarks are not tests: they are only built here, and run.sh runs them.
file(GLOB spinlock_sources ${PROJECT_SOURCE_DIR}/primitives/spinlock/*.c
  ${PROJECT_SOURCE_DIR}/primitives/arch/${CMAKE_SYSTEM_PROCESSOR}/*.c)
add_library(yardsticks MODULE yardsticks.c ${spinlock_sources})
target_include_directories(yardsticks PRIVATE
  $<TARGET_PROPERTY:lockbench_primitives,INTERFACE_INCLUDE_DIRECTORIES>)
set_target_properties(yardsticks PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)

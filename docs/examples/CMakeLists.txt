# Builds the examples against an installed Lockbench: cmake -S . -B build && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(LockbenchExamples LANGUAGES C)

find_package(Lockbench REQUIRED)

foreach(plugin IN ITEMS example_lock example_workload)
  add_library(${plugin} MODULE ${plugin}.c)
  set_target_properties(${plugin} PROPERTIES PREFIX "")
  target_link_libraries(${plugin} PRIVATE Lockbench::plugin)
  # As the built-in locks are compiled, so that a comparison with them is fair.
  target_compile_options(${plugin} PRIVATE -O2 -falign-functions=64)
endforeach()

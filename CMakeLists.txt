cmake_minimum_required(VERSION 3.21)
project(Lockbench VERSION 0.1.0 LANGUAGES C)

# Only for two optional locks, whose libraries are in C++.
include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER AND NOT CMAKE_CROSSCOMPILING)
  enable_language(CXX)
  set(CMAKE_CXX_STANDARD 17)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g")
endif()

# Figures from an unoptimised build would mislead, so a plain `cmake` gives an optimised one.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(BUILD_TESTING "Build the tests" ON)
option(LOCKBENCH_WERROR "Treat compiler warnings as errors" OFF)

# Aligned functions keep a lock's speed from depending on what happens to be linked before it.
set(LOCKBENCH_CODE_FLAGS -falign-functions=64)

set(atomics_flags_outline -march=armv8-a -moutline-atomics)
set(atomics_flags_lse -march=armv8-a+lse -mno-outline-atomics)
set(atomics_flags_llsc -march=armv8-a -mno-outline-atomics)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(LOCKBENCH_ATOMICS outline CACHE STRING
    "Atomic instructions: outline, lse, llsc, or empty to leave them to CMAKE_C_FLAGS")
  if(NOT LOCKBENCH_ATOMICS MATCHES "^(outline|lse|llsc|)$")
    message(FATAL_ERROR "LOCKBENCH_ATOMICS is '${LOCKBENCH_ATOMICS}', not outline, lse or llsc")
  endif()
  list(APPEND LOCKBENCH_CODE_FLAGS ${atomics_flags_${LOCKBENCH_ATOMICS}})
elseif(LOCKBENCH_ATOMICS)
  message(FATAL_ERROR "LOCKBENCH_ATOMICS is for aarch64, not for ${CMAKE_SYSTEM_PROCESSOR}")
endif()

add_compile_options(${LOCKBENCH_CODE_FLAGS}
  -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wwrite-strings
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes;-Wold-style-definition>"
  $<$<BOOL:${LOCKBENCH_WERROR}>:-Werror>)
# Keeps the path of the checkout out of messages, and so out of an installed program.
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR})

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
link_libraries(${CMAKE_DL_LIBS})

add_subdirectory(primitives)
add_subdirectory(workloads)
add_subdirectory(harness)
add_subdirectory(harness/packaging)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

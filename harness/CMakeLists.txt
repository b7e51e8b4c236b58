pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc)
pkg_check_modules(GSL REQUIRED IMPORTED_TARGET gsl)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
string(JOIN " " LOCKBENCH_RECORDED_FLAGS
  ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${LOCKBENCH_CODE_FLAGS})
configure_file(host/build_facts.h.in generated/build_facts.h ESCAPE_QUOTES)

include(embed.cmake)
include(study/studies.cmake)
include(report/published/published.cmake)

file(GLOB base_sources CONFIGURE_DEPENDS support/*.c catalog/*.c)
add_library(lockbench_base STATIC ${base_sources})
target_link_libraries(lockbench_base PUBLIC lockbench_workloads PkgConfig::JANSSON m)

add_subdirectory(check)

file(GLOB core_sources CONFIGURE_DEPENDS
  sources/workers/*.c sources/workers/member/*.c host/*.c results/*.c plan/*.c run/*.c analysis/*.c
  report/*.c report/*/*.c doctor/*.c study/*.c)
add_library(lockbench_core STATIC ${core_sources})
target_include_directories(lockbench_core PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(lockbench_core PUBLIC
  lockbench_base PkgConfig::HWLOC PkgConfig::GSL PkgConfig::ZLIB)

add_subdirectory(sources/postgres)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(harness ${cli_sources})
target_link_libraries(harness PRIVATE lockbench_core lockbench_check)
set_target_properties(harness PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

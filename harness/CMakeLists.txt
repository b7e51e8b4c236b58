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

# harness_layer(NAME FOLDERS ... USES ...): the library lockbench_NAME, of the folders' sources.
function(harness_layer name)
  cmake_parse_arguments(LAYER "" "" "FOLDERS;USES" ${ARGN})
  list(TRANSFORM LAYER_FOLDERS APPEND /*.c)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${LAYER_FOLDERS})
  # What runs in another program is built apart, by its source's own CMakeLists.txt.
  list(FILTER sources EXCLUDE REGEX "/sources/[^/]*/extension/")
  add_library(lockbench_${name} STATIC ${sources})
  target_link_libraries(lockbench_${name} PUBLIC ${LAYER_USES})
endfunction()

harness_layer(base FOLDERS support process host
  USES lockbench_workloads PkgConfig::HWLOC PkgConfig::GSL PkgConfig::ZLIB m)
target_include_directories(lockbench_base PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/generated)
harness_layer(records FOLDERS catalog results plan USES lockbench_base PkgConfig::JANSSON)
harness_layer(analysis FOLDERS analysis USES lockbench_records)
harness_layer(sources FOLDERS sources USES lockbench_records)
harness_layer(run FOLDERS run USES lockbench_analysis)
harness_layer(report FOLDERS report USES lockbench_analysis)
harness_layer(check FOLDERS check USES lockbench_records)
harness_layer(commands FOLDERS study doctor
  USES lockbench_report lockbench_run lockbench_sources lockbench_check)

file(GLOB source_builds CONFIGURE_DEPENDS sources/*/CMakeLists.txt)
foreach(path IN LISTS source_builds)
  cmake_path(GET path PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(harness ${cli_sources})
target_link_libraries(harness PRIVATE lockbench_commands)
set_target_properties(harness PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

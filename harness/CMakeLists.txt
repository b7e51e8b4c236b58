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
  # What runs in another program is built apart, as is what carries it, by a folder's own CMakeLists.txt.
  list(FILTER sources EXCLUDE REGEX "/sources/[^/]*/extension/|/check/(runtime|carried)/")
  add_library(lockbench_${name} STATIC ${sources})
  target_link_libraries(lockbench_${name} PUBLIC ${LAYER_USES})
endfunction()

harness_layer(base FOLDERS support process host
  USES lockbench_workloads PkgConfig::HWLOC PkgConfig::GSL PkgConfig::ZLIB m)
target_include_directories(lockbench_base PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/generated)
# A cross build goes without, and so names no source lines.
if(NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(LIBDW libdw)
endif()
if(LIBDW_FOUND)
  target_compile_definitions(lockbench_base PRIVATE LOCKBENCH_HAVE_LIBDW)
  target_include_directories(lockbench_base SYSTEM PRIVATE ${LIBDW_INCLUDE_DIRS})
  target_link_libraries(lockbench_base PRIVATE ${LIBDW_LINK_LIBRARIES})
endif()
harness_layer(records FOLDERS catalog results plan USES lockbench_base PkgConfig::JANSSON)
harness_layer(analysis FOLDERS analysis USES lockbench_records)
harness_layer(sources FOLDERS sources USES lockbench_records)
harness_layer(run FOLDERS run USES lockbench_analysis)
harness_layer(report FOLDERS report USES lockbench_analysis)
harness_layer(check FOLDERS check USES lockbench_records)
harness_layer(commands FOLDERS study doctor
  USES lockbench_report lockbench_run lockbench_sources lockbench_check)

file(GLOB source_builds CONFIGURE_DEPENDS sources/*/CMakeLists.txt check/CMakeLists.txt)
foreach(path IN LISTS source_builds)
  cmake_path(GET path PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# A plugin's source is compiled against the headers that the harness carries.
set_source_files_properties(catalog/plugin_build.c PROPERTIES
  COMPILE_DEFINITIONS SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" OBJECT_DEPENDS
  "${PROJECT_SOURCE_DIR}/primitives/primitive.h;${PROJECT_SOURCE_DIR}/workloads/workload.h;${CMAKE_CURRENT_SOURCE_DIR}/catalog/plugin_build.sh")

get_property(library_locks GLOBAL PROPERTY LOCKBENCH_LIBRARY_LOCKS)
foreach(name IN LISTS library_locks)
  set(module ${PROJECT_BINARY_DIR}/primitives/libraries/liblockbench_${name}.so)
  add_dependencies(lockbench_records lockbench_${name})
  set_property(SOURCE catalog/library_locks.c APPEND PROPERTY COMPILE_DEFINITIONS MODULE_${name}="${module}")
  set_property(SOURCE catalog/library_locks.c APPEND PROPERTY OBJECT_DEPENDS ${module})
endforeach()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(harness ${cli_sources})
target_link_libraries(harness PRIVATE lockbench_commands)
set_target_properties(harness PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

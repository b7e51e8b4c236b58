# What runs in a backend: the same worker, workload and lock sources, as a shared library. It needs
# nothing of PostgreSQL's. A server cannot load instrumented code, hence the second compilation.
add_library(lockbench_backend MODULE extension/serve.c)
pkg_check_modules(URCU REQUIRED IMPORTED_TARGET liburcu)
pkg_check_modules(URCU_MEMB REQUIRED IMPORTED_TARGET liburcu-memb)
file(GLOB worker_sources CONFIGURE_DEPENDS ../workers/member/*.c)
target_sources(lockbench_backend PRIVATE ${worker_sources}
  ../../host/hardware_counters.c ../../support/histogram.c ../../support/memory.c)
foreach(library lockbench_primitives lockbench_workloads)
  get_target_property(folder ${library} SOURCE_DIR)
  get_target_property(sources ${library} SOURCES)
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    target_sources(lockbench_backend PRIVATE ${source})
    foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
      get_property(value SOURCE ${source} DIRECTORY ${folder} PROPERTY ${property})
      set_property(SOURCE ${source} PROPERTY ${property} ${value})
    endforeach()
  endforeach()
  get_target_property(libraries ${library} LINK_LIBRARIES)
  list(REMOVE_ITEM libraries lockbench_primitives)
  target_link_libraries(lockbench_backend PRIVATE ${libraries})
endforeach()
target_include_directories(lockbench_backend PRIVATE
  $<TARGET_PROPERTY:lockbench_primitives,INCLUDE_DIRECTORIES>)
target_compile_definitions(lockbench_backend PRIVATE
  $<TARGET_PROPERTY:lockbench_primitives,COMPILE_DEFINITIONS>)
target_compile_options(lockbench_backend PRIVATE -fvisibility=hidden -fno-sanitize=all -g0)
target_link_options(lockbench_backend PRIVATE -fno-sanitize=all LINKER:-z,defs)
set_target_properties(lockbench_backend PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
set(backend_library ${CMAKE_CURRENT_BINARY_DIR}/liblockbench_backend.so)

# The harness carries the library, and the sources that it compiles for each installation.
add_library(lockbench_extension_files OBJECT extension/files.c)
target_compile_definitions(lockbench_extension_files PRIVATE
  SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" BACKEND_LIBRARY="${backend_library}")
add_dependencies(lockbench_extension_files lockbench_backend)
set(carried_sources harness/sources/postgres/extension/server_locks.c harness/sources/postgres/extension/serve.h
  primitives/postgres.h primitives/primitive.h)
list(TRANSFORM carried_sources PREPEND ${PROJECT_SOURCE_DIR}/)
set_source_files_properties(extension/files.c PROPERTIES
  OBJECT_DEPENDS "${backend_library};${carried_sources}")

target_sources(lockbench_sources PRIVATE $<TARGET_OBJECTS:lockbench_extension_files>)

# Only so that compiler warnings and clang-tidy cover the extension's own two files.
add_library(lockbench_extension_lint OBJECT extension/serve.c)
find_program(PG_CONFIG pg_config)
if(PG_CONFIG AND NOT CMAKE_CROSSCOMPILING)
  execute_process(COMMAND ${PG_CONFIG} --includedir-server
    OUTPUT_VARIABLE server_headers OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(EXISTS ${server_headers}/postgres.h)
    target_sources(lockbench_extension_lint PRIVATE extension/server_locks.c)
    target_include_directories(lockbench_extension_lint SYSTEM PRIVATE ${server_headers})
  endif()
endif()

lockbench_file_as_c_string(${CMAKE_CURRENT_SOURCE_DIR}/build_server.sh script)
lockbench_file_as_c_string(${PROJECT_SOURCE_DIR}/primitives/spin_park.h header)
file(CONFIGURE OUTPUT ../../generated/server_build_texts.inc @ONLY CONTENT
  "static const char build_script[] = @script@;\nstatic const char spin_park_header[] = @header@;\n")

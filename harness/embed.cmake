# lockbench_file_as_c_string(PATH VARIABLE): a data file as a C string literal, so that the installed
# program needs no data folder. CMake runs again when the file changes.
function(lockbench_file_as_c_string path variable)
  file(READ ${path} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
  set(${variable} "\"${escaped}\"" PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
endfunction()

# lockbench_foreign_module(TARGET LIBRARY...): a module that another program loads, with the sources
# of those libraries. Such a program cannot load instrumented code, hence the second compilation.
function(lockbench_foreign_module target)
  foreach(library ${ARGN})
    get_target_property(folder ${library} SOURCE_DIR)
    get_target_property(sources ${library} SOURCES)
    foreach(source ${sources})
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
      target_sources(${target} PRIVATE ${source})
      foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
        get_property(value SOURCE ${source} DIRECTORY ${folder} PROPERTY ${property})
        set_property(SOURCE ${source} PROPERTY ${property} ${value})
      endforeach()
    endforeach()
    get_target_property(libraries ${library} LINK_LIBRARIES)
    list(REMOVE_ITEM libraries lockbench_primitives)
    target_link_libraries(${target} PRIVATE ${libraries})
  endforeach()
  target_include_directories(${target} PRIVATE
    $<TARGET_PROPERTY:lockbench_primitives,INCLUDE_DIRECTORIES>)
  target_compile_definitions(${target} PRIVATE
    $<TARGET_PROPERTY:lockbench_primitives,COMPILE_DEFINITIONS>)
  target_compile_options(${target} PRIVATE -fvisibility=hidden -fno-sanitize=all -g0)
  target_link_options(${target} PRIVATE -fno-sanitize=all LINKER:-z,defs LINKER:--as-needed)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

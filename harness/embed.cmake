# lockbench_file_as_c_string(PATH VARIABLE): a data file as a C string literal, so that the installed
# program needs no data folder. CMake runs again when the file changes.
function(lockbench_file_as_c_string path variable)
  file(READ ${path} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
  set(${variable} "\"${escaped}\"" PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
endfunction()

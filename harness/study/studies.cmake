# Every file in studies/ becomes a built-in study of that name.
file(GLOB study_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/studies/*.study)
set(study_entries "")
foreach(path IN LISTS study_files)
  get_filename_component(name ${path} NAME_WE)
  lockbench_file_as_c_string(${path} text)
  string(APPEND study_entries "{\"${name}\", ${text}},\n")
endforeach()
file(CONFIGURE OUTPUT generated/builtin_studies.inc CONTENT "@study_entries@" @ONLY)

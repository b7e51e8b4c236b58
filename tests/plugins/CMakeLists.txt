# With no library and no folder of headers but the one given, as outside the tree.
function(add_plugin name headers)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "" INCLUDE_DIRECTORIES ${headers})
endfunction()

# plugin_test(NAME LABEL...): NAME.sh, given the command that runs the program.
function(plugin_test name)
  add_test(NAME plugins_${name}
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh
            ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:harness>)
  set_tests_properties(plugins_${name} PROPERTIES LABELS "${ARGN}" TIMEOUT 600
    ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER}")
endfunction()

# The loader is tested as a later release would have it, with one more field in each descriptor.
set(grown ${CMAKE_CURRENT_BINARY_DIR}/grown)
foreach(kind IN ITEMS primitive workload)
  set(header ${kind}s/${kind}.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header})
  file(READ ${PROJECT_SOURCE_DIR}/${header} text)
  string(REGEX REPLACE "(struct lb_${kind} {[^}]*)}" "\\1    uint64_t added_later;\n}" text "${text}")
  file(GENERATE OUTPUT ${grown}/${header} CONTENT "${text}")
endforeach()
add_plugin(blank ${PROJECT_SOURCE_DIR} blank.c)
lockbench_unit_test(plugins_loader SOURCES test_loader.c LIBRARIES lockbench_records)
add_library(grown_loader OBJECT ${PROJECT_SOURCE_DIR}/harness/catalog/plugins.c)
target_include_directories(grown_loader BEFORE PRIVATE ${grown})
target_link_libraries(test_plugins_loader PRIVATE grown_loader)
target_compile_definitions(test_plugins_loader PRIVATE BLANK_PLUGIN="$<TARGET_FILE:blank>")
add_dependencies(test_plugins_loader blank)

# Never edit frozen/: it is what the first release had, and what users have built on.
set(examples ${PROJECT_SOURCE_DIR}/docs/examples)
set(frozen ${CMAKE_CURRENT_SOURCE_DIR}/frozen)
add_plugin(frozen_examples ${frozen} ${frozen}/example_lock.c ${frozen}/example_workload.c)
add_plugin(examples ${PROJECT_SOURCE_DIR} ${examples}/example_lock.c ${examples}/example_workload.c)
add_executable(current_layout layout.c)
add_executable(frozen_layout layout.c)
set_target_properties(frozen_layout PROPERTIES INCLUDE_DIRECTORIES ${frozen})

add_plugin(broken_lock ${PROJECT_SOURCE_DIR} broken_lock.c)
add_plugin(backward_clock ${PROJECT_SOURCE_DIR} backward_clock.c)
add_plugin(coarse_clock ${PROJECT_SOURCE_DIR} coarse_clock.c)
add_plugin(forgetful_lock ${PROJECT_SOURCE_DIR} forgetful_lock.c)
foreach(pauses IN ITEMS 0 2000)
  add_plugin(tunable_${pauses} ${PROJECT_SOURCE_DIR} tunable_lock.c)
  target_compile_definitions(tunable_${pauses} PRIVATE EXTRA_STEPS=${pauses})
endforeach()
plugin_test(builds long native)
plugin_test(loading quick)
plugin_test(first_release quick)
plugin_test(installed quick)
plugin_test(completion quick)

find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS AND HELP2MAN)
  plugin_test(package long native)
  set_tests_properties(plugins_package plugins_installed PROPERTIES RESOURCE_LOCK install_manifest)
endif()

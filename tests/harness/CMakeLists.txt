add_library(harness_rig STATIC unit/scratch.c unit/simulation.c)
target_link_libraries(harness_rig PUBLIC lockbench_commands test_support)

foreach(subject IN ITEMS histogram host_files placement quantities regimes schedule statistics
    support)
  lockbench_unit_test(harness_${subject} SOURCES unit/test_${subject}.c LIBRARIES harness_rig)
endforeach()
# Plain arithmetic, and minutes of it under an emulator.
lockbench_unit_test(harness_verdicts SOURCES unit/test_verdicts.c LIBRARIES harness_rig LABEL native)
lockbench_unit_test(harness_stopping SOURCES unit/test_stopping.c LIBRARIES harness_rig)
set_tests_properties(harness_stopping PROPERTIES LABELS "long;native")
target_compile_definitions(test_harness_stopping PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
lockbench_unit_test(harness_trial SOURCES unit/test_trial.c LIBRARIES harness_rig LABEL long)

add_subdirectory(fuzz)

add_test(NAME harness_layers COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh)
set_tests_properties(harness_layers PROPERTIES LABELS "quick;native")

# program_test(NAME LABEL...): program/NAME.sh, given the command that runs the program.
function(program_test name)
  add_test(NAME program_${name}
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/program/${name}.sh
            ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:harness>)
  set_tests_properties(program_${name} PROPERTIES LABELS "${ARGN}" TIMEOUT 600)
endfunction()

program_test(budget long native)
program_test(contract quick)
program_test(long_windows long native)
program_test(views quick)
# Nothing in these depends on the architecture, and an emulator takes minutes over them.
program_test(saved_runs quick native)
program_test(studies quick native)
program_test(usage quick native)
# These look at workers through /proc, or limit them, and an emulator has threads of its own.
program_test(conditions quick native)
program_test(hostile_host long native)
program_test(crowds long native)
set_tests_properties(program_crowds PROPERTIES RUN_SERIAL ON)

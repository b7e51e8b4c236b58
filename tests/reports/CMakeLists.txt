# report_test(NAME LABEL...): NAME.sh, given the command that runs the program.
function(report_test name)
  add_test(NAME reports_${name}
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh
            ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:harness>)
  set_tests_properties(reports_${name} PROPERTIES LABELS "${ARGN}" TIMEOUT 600)
endfunction()

report_test(answer quick)
report_test(findings quick)
report_test(misleading quick)
report_test(figures quick)
report_test(several_runs quick)
report_test(browser long native)
report_test(fleet long native)
report_test(manual long native)

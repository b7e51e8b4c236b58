# The explorer runs on coroutines, which a sanitizer would not follow.
set(runtime search.c scheduler.c shared.c memory_model.c)
list(TRANSFORM runtime PREPEND ${PROJECT_SOURCE_DIR}/harness/check/runtime/)
if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  lockbench_unit_test(explorer_litmus SOURCES test_litmus.c ${runtime})
endif()

add_executable(explore_source explore_source.c)
target_link_libraries(explore_source PRIVATE lockbench_check)

# Only so that compiler warnings and clang-tidy cover them.
file(GLOB suspects CONFIGURE_DEPENDS locks/*.c)
add_library(suspects_lint OBJECT ${suspects})

function(explorer_test name script program)
  add_test(NAME explorer_${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh $<TARGET_FILE:${program}>)
  set_tests_properties(explorer_${name} PROPERTIES LABELS "long;native" TIMEOUT 900 ENVIRONMENT "${ARGN}")
endfunction()

explorer_test(built_in_0 built_in harness SHARE=0)
explorer_test(built_in_1 built_in harness SHARE=1)
explorer_test(check check harness)
explorer_test(defects defects explore_source)
explorer_test(orders orders explore_source)
explorer_test(suspects suspects explore_source)

# Minutes of work, which ./dev verify does and ./dev test leaves out.
set_property(TEST explorer_built_in_0 explorer_built_in_1 explorer_defects explorer_orders explorer_suspects
  APPEND PROPERTY LABELS verify)
set_property(TEST explorer_orders PROPERTY COST 200)

# The models contain nothing that a build compiles, so the plain native one checks them.
if(CMAKE_CROSSCOMPILING OR CMAKE_C_FLAGS MATCHES "-fsanitize")
  return()
endif()

# spin_model(NAME DEFECT:PROPERTY ...): NAME.pml must be sound, and with each DEFECT defined must
# violate that PROPERTY: exclusion, order or progress.
function(spin_model name)
  set(check sh ${CMAKE_CURRENT_SOURCE_DIR}/check_model.sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}.pml)
  add_test(NAME model_${name} COMMAND ${check})
  set(tests model_${name})
  foreach(seed IN LISTS ARGN)
    string(REPLACE ":" ";" arguments ${seed})
    list(GET arguments 0 defect)
    string(TOLOWER model_${name}_finds_${defect} test)
    add_test(NAME ${test} COMMAND ${check} ${arguments})
    list(APPEND tests ${test})
  endforeach()
  set_tests_properties(${tests} PROPERTIES LABELS native TIMEOUT 300)
endfunction()

spin_model(futex
  WAKING_ADMITS:exclusion SLEEPS_WITHOUT_COMPARING:progress WOKEN_WAITER_DROPS_THE_MARK:progress)
spin_model(lwlock
  WRITER_IGNORES_READERS:exclusion NO_SECOND_ATTEMPT:progress
  CHOSEN_WAITER_LEAVES_WAKING_OFF:progress)
spin_model(lwlock-fair
  HANDS_TO_EVERYBODY:exclusion RAISES_THE_FLAG_LATE:progress READERS_JOIN_READERS:order)
spin_model(mcs-park WAKING_ADMITS:exclusion PARKS_WITH_A_STORE:progress GRANTS_TO_THE_TAIL:order)
spin_model(spin-park
  WAKING_ADMITS:exclusion SLEEPS_WITHOUT_A_LIMIT:progress WOKEN_WAITER_WAKES_NOBODY:progress)

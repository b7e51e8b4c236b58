# Those that need a server are skipped where PostgreSQL or its headers are missing.
foreach(name backends installations failures clean_up study spinlock_model absent
    pgbench pgbench_settings pgbench_crash pgbench_refusals patch_study)
  add_test(NAME postgres_${name}
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/postgres.sh ${name} $<TARGET_FILE:harness>)
  set_tests_properties(postgres_${name} PROPERTIES
    LABELS "long;native" TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME postgres_variants COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/variants.sh
  ${CMAKE_SYSTEM_PROCESSOR} ${CMAKE_C_COMPILER})
set_tests_properties(postgres_variants PROPERTIES LABELS quick TIMEOUT 300)

# Whether this build's flags turn an atomic operation into a call, for arch_atomics_name.
string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
separate_arguments(flags UNIX_COMMAND
  "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}")
set(probe ${CMAKE_CURRENT_BINARY_DIR}/atomics_probe.c)
file(WRITE ${probe} "int add(_Atomic int *word);\nint add(_Atomic int *word) { return ++*word; }\n")
execute_process(
  COMMAND ${CMAKE_C_COMPILER} ${flags} ${LOCKBENCH_CODE_FLAGS} -fno-lto -S -o - ${probe}
  OUTPUT_VARIABLE assembly COMMAND_ERROR_IS_FATAL ANY)
if(assembly MATCHES "__aarch64_ldadd")
  target_compile_definitions(lockbench_primitives PRIVATE LOCKBENCH_OUTLINE_ATOMICS)
endif()

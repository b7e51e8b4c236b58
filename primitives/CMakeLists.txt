set(arch_folder ${CMAKE_CURRENT_SOURCE_DIR}/arch/${CMAKE_SYSTEM_PROCESSOR})
if(NOT IS_DIRECTORY ${arch_folder})
  message(FATAL_ERROR "Lockbench runs on x86_64 and aarch64, not on ${CMAKE_SYSTEM_PROCESSOR}")
endif()

pkg_check_modules(URCU REQUIRED IMPORTED_TARGET liburcu)

# Globbed, so that a new lock needs only its file and its line in table.c.
file(GLOB sources CONFIGURE_DEPENDS *.c lwlock/*.c queue/*.c spinlock/*.c ${arch_folder}/*.c)
add_library(lockbench_primitives STATIC ${sources})
target_include_directories(lockbench_primitives PUBLIC ${arch_folder})
target_link_libraries(lockbench_primitives PUBLIC PkgConfig::URCU Threads::Threads)

if(URCU_VERSION VERSION_GREATER_EQUAL 0.15)
  set_source_files_properties(ttas_urcu.c PROPERTIES COMPILE_DEFINITIONS LOCKBENCH_URCU_HINTS)
endif()

# Only its headers are used. They describe the build machine, so a cross build goes without.
if(NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(CK ck)
endif()
if(CK_FOUND)
  set_source_files_properties(concurrency_kit.c PROPERTIES
    COMPILE_DEFINITIONS LOCKBENCH_HAVE_CK INCLUDE_DIRECTORIES "${CK_INCLUDE_DIRS}")
endif()

include(${arch_folder}/arch.cmake OPTIONAL)

add_subdirectory(libraries)

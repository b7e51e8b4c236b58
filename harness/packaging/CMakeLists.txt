set(CMAKE_INSTALL_DOCDIR share/doc/lockbench CACHE PATH "Where the manual and the examples go")
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS harness)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC PATTERN build EXCLUDE PATTERN *.so EXCLUDE)
install(FILES completion.bash
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME harness)

# The headers keep their folders, so a plugin includes them just as a built-in lock does.
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/lockbench)
install(FILES ${PROJECT_SOURCE_DIR}/primitives/primitive.h DESTINATION ${headers}/primitives)
install(FILES ${PROJECT_SOURCE_DIR}/workloads/workload.h DESTINATION ${headers}/workloads)

# Relative, so that the prefix can be chosen when installing and moved afterwards.
file(RELATIVE_PATH headers_from_pkgconfig
  ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR}/lockbench)
configure_file(lockbench.pc.in lockbench.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lockbench.pc
  DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

set(cmake_package ${CMAKE_INSTALL_DATADIR}/cmake/Lockbench)
add_library(plugin INTERFACE)
target_compile_definitions(plugin INTERFACE _GNU_SOURCE)
target_compile_features(plugin INTERFACE c_std_11)
install(TARGETS plugin EXPORT LockbenchConfig INCLUDES DESTINATION ${headers})
install(EXPORT LockbenchConfig NAMESPACE Lockbench:: DESTINATION ${cmake_package})
write_basic_package_version_file(LockbenchConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/LockbenchConfigVersion.cmake DESTINATION ${cmake_package})

# The manual page is made from --help, so the two cannot disagree.
find_program(HELP2MAN help2man)
if(HELP2MAN)
  set(manual_page ${CMAKE_CURRENT_BINARY_DIR}/harness.1)
  string(JOIN " " program ${CMAKE_CROSSCOMPILING_EMULATOR} ./harness)
  add_custom_command(OUTPUT ${manual_page}
    COMMAND ${CMAKE_COMMAND} -E env ARGP_HELP_FMT=rmargin=1000
      ${HELP2MAN} --no-info --version-string=${PROJECT_VERSION}
      "--source=Lockbench ${PROJECT_VERSION}" --include=${CMAKE_CURRENT_SOURCE_DIR}/manual.h2m
      --output=${manual_page} ${program}
    COMMAND sed -i -f ${CMAKE_CURRENT_SOURCE_DIR}/manual.sed ${manual_page}
    WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/bin
    DEPENDS harness manual.h2m manual.sed
    VERBATIM)
  add_custom_target(manual_page ALL DEPENDS ${manual_page})
  install(FILES ${manual_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
else()
  install(CODE [[message(WARNING "There is no manual page: install help2man and configure again")]])
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME lockbench)
set(CPACK_PACKAGE_VENDOR Lockbench)
set(CPACK_PACKAGE_CONTACT Lockbench CACHE STRING "The package's maintainer: Name <address>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compare lock primitives across processes")
set(CPACK_PACKAGE_DESCRIPTION
  "The harness command measures spinlocks, mutexes and reader-writer locks in
processes that share memory, and says which differences are real. The headers
for adding locks and workloads as plugins are included.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, postgresql")
include(CPack)

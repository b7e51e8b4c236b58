# Cross-builds for AArch64 against Debian's multiarch libraries, and runs tests under qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)

# CMake's trial builds read this file too, and would leave the environment naming their own folder.
get_property(in_trial_build GLOBAL PROPERTY IN_TRY_COMPILE)
if(in_trial_build)
  return()
endif()

set(arm64_libraries /usr/lib/aarch64-linux-gnu)

# Debian's libgsl-dev can be installed for only one architecture at a time. Its headers suit all,
# so the arm64 runtime lacks only the links and the pkg-config file that are made here.
set(gsl_stand_in ${CMAKE_BINARY_DIR}/gsl)
file(WRITE ${gsl_stand_in}/gsl.pc
  "Name: GSL\nDescription: GSL\nVersion: 2\nLibs: -L\${pcfiledir} -lgsl -lgslcblas -lm\n")
foreach(library IN ITEMS libgsl libgslcblas)
  file(GLOB runtimes ${arm64_libraries}/${library}.so.*)
  if(NOT runtimes)
    message(FATAL_ERROR "${arm64_libraries} has no ${library}; ./dev test-arm64 installs it")
  endif()
  list(GET runtimes -1 runtime)
  file(CREATE_LINK ${runtime} ${gsl_stand_in}/${library}.so SYMBOLIC)
endforeach()

set(ENV{PKG_CONFIG_LIBDIR} ${arm64_libraries}/pkgconfig:/usr/share/pkgconfig:${gsl_stand_in})
set(ENV{PKG_CONFIG_PATH} "")

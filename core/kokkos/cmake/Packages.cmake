# Where Kokkos's packages are installed, and what a parent project is told.

if(HEDDLE_AS_KOKKOS)
  set(heddle_kokkos_includes ${CMAKE_INSTALL_INCLUDEDIR})
  set(heddle_kokkos_packages ${CMAKE_INSTALL_LIBDIR}/cmake)
  set(heddle_kokkos_programs ${CMAKE_INSTALL_BINDIR})
else()
  # A prefix of their own, so that they never shadow a real Kokkos.
  set(heddle_kokkos_includes lib/heddle/kokkos/include)
  set(heddle_kokkos_packages lib/heddle/kokkos/lib/cmake)
  set(heddle_kokkos_programs lib/heddle/kokkos/bin)
endif()

# Installs the targets and the version of the package `name`, with the files that follow.
function(heddle_install_kokkos_package name)
  set(destination ${heddle_kokkos_packages}/${name})
  install(EXPORT ${name}Targets NAMESPACE Kokkos:: DESTINATION ${destination})
  install(FILES ${ARGN} DESTINATION ${destination})
  install(FILES "${PROJECT_BINARY_DIR}/package/KokkosConfigVersion.cmake" DESTINATION ${destination} RENAME ${name}ConfigVersion.cmake)
  if(NOT HEDDLE_AS_KOKKOS)
    # Some projects look only where Kokkos lands on Red Hat.
    list(TRANSFORM ARGN REPLACE ".*/" "")
    foreach(file ${ARGN} ${name}ConfigVersion.cmake ${name}Targets.cmake)
      set(forwarder "${PROJECT_BINARY_DIR}/package/lib64/${file}")
      file(CONFIGURE OUTPUT "${forwarder}" CONTENT "include(\"\${CMAKE_CURRENT_LIST_DIR}/../../../lib/cmake/@name@/@file@\")\n" @ONLY)
      install(FILES "${forwarder}" DESTINATION lib/heddle/kokkos/lib64/cmake/${name})
    endforeach()
  endif()
endfunction()

# Gives the parent what find_package(Kokkos) would have. A macro, because it sets variables in the caller's parent.
macro(heddle_describe_kokkos_to_parent)
  include("${PROJECT_BINARY_DIR}/KokkosConfigCommon.cmake")
  foreach(name IN LISTS Kokkos_DEVICES Kokkos_OPTIONS)
    set_property(GLOBAL PROPERTY Kokkos_ENABLE_${name} ON)
  endforeach()
  if(NOT PROJECT_IS_TOP_LEVEL)
    foreach(name IN LISTS Kokkos_DEVICES Kokkos_OPTIONS)
      set(Kokkos_ENABLE_${name} ON PARENT_SCOPE)
    endforeach()
  endif()
  # The cache reaches every scope, even where a function of FetchContent's is the parent.
  set(Kokkos_SOURCE_DIR "${PROJECT_SOURCE_DIR}")
  set(Kokkos_BINARY_DIR "${PROJECT_BINARY_DIR}")
  foreach(name DEVICES OPTIONS TPLS ARCH VERSION VERSION_MAJOR VERSION_MINOR VERSION_PATCH CXX_COMPILER CXX_COMPILER_ID
               CXX_COMPILER_VERSION CXX_STANDARD COMPILE_LANGUAGE CUDA_ARCHITECTURES HIP_ARCHITECTURES SOURCE_DIR BINARY_DIR)
    set(Kokkos_${name} "${Kokkos_${name}}" CACHE INTERNAL "")
  endforeach()
endmacro()

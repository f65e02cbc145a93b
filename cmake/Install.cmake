# The Heddle package, and beside it a prefix in which find_package(Kokkos) finds Heddle.
include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/Heddle)
install(TARGETS heddle_kokkos heddle_kokkos_kernels EXPORT HeddleTargets)
install(EXPORT HeddleTargets NAMESPACE Heddle:: DESTINATION ${package_directory})

set(heddle_architectures "${CMAKE_${heddle_language}_ARCHITECTURES}")
set(heddle_device_compiler "${CMAKE_${heddle_language}_COMPILER}")
set(tests_directory ${CMAKE_INSTALL_DATADIR}/heddle)
install(DIRECTORY tests/conformance tests/support DESTINATION ${tests_directory})
configure_package_config_file(cmake/HeddleConfig.cmake.in package/HeddleConfig.cmake
                              INSTALL_DESTINATION ${package_directory} PATH_VARS tests_directory)
write_basic_package_version_file(package/HeddleConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/HeddleConfig.cmake" "${PROJECT_BINARY_DIR}/package/HeddleConfigVersion.cmake"
              cmake/Language.cmake cmake/DeviceFlags.cmake cmake/DeviceSources.cmake cmake/compile_for_device.sh
              cmake/find_host_calls.awk DESTINATION ${package_directory})

set(kokkos_directory ${heddle_kokkos_prefix}/lib/cmake/Kokkos)
configure_package_config_file(core/kokkos/KokkosConfig.cmake.in package/KokkosConfig.cmake
                              INSTALL_DESTINATION ${kokkos_directory} PATH_VARS package_directory)
write_basic_package_version_file(package/KokkosConfigVersion.cmake VERSION 5.0.0 COMPATIBILITY AnyNewerVersion)
# Some projects look only where Kokkos lands on Red Hat.
foreach(packages ${heddle_kokkos_prefix}/lib/cmake ${heddle_kokkos_prefix}/lib64/cmake)
  set(version "${PROJECT_BINARY_DIR}/package/KokkosConfigVersion.cmake")
  install(FILES "${PROJECT_BINARY_DIR}/package/KokkosConfig.cmake" "${version}" DESTINATION ${packages}/Kokkos)
  install(FILES kernels/kokkos/KokkosKernelsConfig.cmake DESTINATION ${packages}/KokkosKernels)
  install(FILES "${version}" DESTINATION ${packages}/KokkosKernels RENAME KokkosKernelsConfigVersion.cmake)
endforeach()
install(FILES LICENSE README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME heddle-${PROJECT_VERSION}-${heddle_backend}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "^${PROJECT_SOURCE_DIR}/build/" "^${PROJECT_BINARY_DIR}/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()

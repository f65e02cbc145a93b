# The Heddle package.
install(EXPORT HeddleTargets NAMESPACE Heddle:: DESTINATION ${heddle_package_directory})
export(EXPORT HeddleTargets NAMESPACE Heddle:: FILE HeddleTargets.cmake)

set(heddle_device_compiler "${CMAKE_${heddle_language}_COMPILER}")
set(tests_directory ${CMAKE_INSTALL_DATADIR}/heddle)
configure_package_config_file(cmake/HeddleConfig.cmake.in package/HeddleConfig.cmake
                              INSTALL_DESTINATION ${heddle_package_directory} PATH_VARS tests_directory)
write_basic_package_version_file(package/HeddleConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/HeddleConfig.cmake" "${PROJECT_BINARY_DIR}/package/HeddleConfigVersion.cmake"
              cmake/Language.cmake cmake/Python.cmake cmake/DeviceFlags.cmake cmake/DeviceSources.cmake cmake/compile_for_device.sh
              cmake/find_host_calls.awk DESTINATION ${heddle_package_directory})

install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/Heddle)
if(PROJECT_IS_TOP_LEVEL OR NOT HEDDLE_AS_KOKKOS)
  install(DIRECTORY tests/conformance tests/support DESTINATION ${tests_directory})
  install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/Heddle)
  install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/Heddle)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME heddle-${PROJECT_VERSION}-${heddle_backend}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "^${PROJECT_SOURCE_DIR}/build/" "^${PROJECT_BINARY_DIR}/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()

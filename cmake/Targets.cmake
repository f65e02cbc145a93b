# The library targets, and the flags that they hand on to their users.

# Adds a module's public headers to a target and to the install.
function(heddle_add_headers target directory)
  cmake_path(ABSOLUTE_PATH directory)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${directory}>")
  install(DIRECTORY "${directory}/" DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

# Adds sources that hold no device code, which the host's compiler builds faster.
function(heddle_add_host_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} PROPERTY HEDDLE_HOST_ONLY TRUE)
  if(HEDDLE_ENABLE_CHECK)
    set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)
  endif()
endfunction()

# For the project's own targets. CMAKE_COMPILE_WARNING_AS_ERROR turns them into errors.
function(heddle_add_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra)
  if(NOT heddle_language STREQUAL "CUDA")
    target_compile_options(${target} PRIVATE -Wpedantic -Wshadow)
  endif()
  if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC takes the sources of a unity build for headers.
    target_compile_options(${target} PRIVATE $<$<NOT:$<COMPILE_LANGUAGE:Fortran>>:-Wno-subobject-linkage>)
  endif()
endfunction()

# Adds the library that users know as Heddle::<name>.
function(heddle_add_library name target)
  add_library(${target})
  add_library(Heddle::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
                        INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
  # A wheel cannot hold the links that a versioned library has.
  if(NOT HEDDLE_PYTHON)
    set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION})
  endif()
  heddle_add_warnings(${target})
  if(name STREQUAL "kernels" AND NOT HEDDLE_INSTALL_KERNELS)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  else()
    install(TARGETS ${target} EXPORT HeddleTargets)
  endif()
endfunction()

heddle_add_library(heddle heddle)
heddle_add_library(kernels heddle_kernels)
target_link_libraries(heddle_kernels PUBLIC heddle)

heddle_add_headers(heddle "${PROJECT_BINARY_DIR}/include")
target_include_directories(heddle PUBLIC $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(heddle PUBLIC cxx_std_20)
target_compile_definitions(heddle PUBLIC $<$<CONFIG:Debug>:HEDDLE_CHECK_BOUNDS>)

find_package(Threads REQUIRED)
target_link_libraries(heddle PUBLIC Threads::Threads)

function(heddle_add_host_flag flag)
  target_compile_options(heddle PUBLIC $<$<COMPILE_LANGUAGE:CXX>:${flag}> $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${flag}>
                         $<$<COMPILE_LANGUAGE:HIP>:${flag}>)
endfunction()

if(HEDDLE_HOST_ARCH)
  set(flag -march=${HEDDLE_HOST_ARCH})
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^ppc")
    set(flag -mcpu=${HEDDLE_HOST_ARCH})
  endif()
  include(CheckCXXCompilerFlag)
  string(MAKE_C_IDENTIFIER HEDDLE_HAS${flag} is_known)
  check_cxx_compiler_flag(${flag} ${is_known})
  if(NOT ${is_known})
    message(FATAL_ERROR "${CMAKE_CXX_COMPILER} cannot build for the processor that was asked for: it refuses ${flag}.")
  endif()
  heddle_add_host_flag(${flag})
endif()
if(HEDDLE_STRICT_FP)
  heddle_add_host_flag(-ffp-contract=off)
  target_compile_options(heddle PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false>)
endif()

set(heddle_package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/Heddle)

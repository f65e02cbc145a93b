# Gives sources that are compiled as CUDA or HIP what they would have had as C++.
# Only CMake's generator can evaluate a target's flags for C++, with all that it inherits. It writes them to a file,
# and the launcher compile_for_device.sh merges that with the command line.

# The C++ compiler, or nothing if nvcc's host compiler has been chosen already.
function(_heddle_unchosen_host_compiler result cuda_flags)
  if(CMAKE_CUDA_HOST_COMPILER OR cuda_flags MATCHES "-ccbin|--compiler-bindir")
    set(_heddle_compiler "")
  elseif(CMAKE_CXX_COMPILER_ARG1 MATCHES "^ *([^ -][^ ]*)")
    # With CXX="ccache g++", CMake takes g++ for an argument.
    find_program(_heddle_compiler "${CMAKE_MATCH_1}" NO_CACHE)
  else()
    set(_heddle_compiler "${CMAKE_CXX_COMPILER}")
  endif()
  set(${result} "${_heddle_compiler}" PARENT_SCOPE)
endfunction()

# A variable as a target's directory has it, fit to stand in a generator expression.
function(_heddle_read_variable target name result)
  get_property(directory TARGET ${target} PROPERTY BINARY_DIR)
  get_directory_property(value DIRECTORY "${directory}" DEFINITION ${name})
  string(REPLACE ">" "$<ANGLE-R>" value "${value}")
  set(${result} "${value}" PARENT_SCOPE)
endfunction()

# CMAKE_CXX_FLAGS with those of the configuration, and the flags that CMake gives the GPU's language there unasked.
function(_heddle_read_flag_variables target language cxx_result default_result)
  _heddle_read_variable(${target} CMAKE_CXX_FLAGS all_cxx)
  _heddle_read_variable(${target} CMAKE_BUILD_TYPE build_type)
  set(all_default "")
  string(TOUPPER "${build_type};${CMAKE_CONFIGURATION_TYPES}" configurations)
  list(REMOVE_DUPLICATES configurations)
  foreach(configuration ${configurations})
    _heddle_read_variable(${target} CMAKE_CXX_FLAGS_${configuration} cxx)
    string(APPEND all_cxx " $<$<CONFIG:${configuration}>:${cxx}>")
    string(REGEX MATCHALL " -(O.|g|DNDEBUG)" default "${CMAKE_${language}_FLAGS_${configuration}_INIT}")
    string(APPEND all_default " $<$<CONFIG:${configuration}>:" ${default} ">")
  endforeach()
  set(${cxx_result} "${all_cxx}" PARENT_SCOPE)
  set(${default_result} "${all_default}" PARENT_SCOPE)
endfunction()

# Appends to `lines` one line for each element of a list, which may hold generator expressions.
function(_heddle_add_lines scope prefix list)
  if(NOT list STREQUAL "")
    set(elements "$<FILTER:$<REMOVE_DUPLICATES:${list}>,INCLUDE,.>")
    set(start "\n${scope}\t${prefix}")
    set(lines "${lines}$<$<NOT:$<STREQUAL:${elements},>>:${start}$<JOIN:${elements},${start}>>" PARENT_SCOPE)
  endif()
endfunction()

function(_heddle_add_source_lines target sources property prefix)
  foreach(source IN LISTS sources)
    get_property(value SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY ${property})
    if(NOT "${value}" STREQUAL "")
      # By way of a property, as a `>` in the value would end any expression around it.
      string(MD5 digest "${source}")
      set(holder HEDDLE_${property}_${digest})
      set_property(TARGET ${target} PROPERTY ${holder} "${value}")
      _heddle_add_lines("${source}" "${prefix}" "$<GENEX_EVAL:$<TARGET_PROPERTY:${target},${holder}>>")
    endif()
  endforeach()
  set(lines "${lines}" PARENT_SCOPE)
endfunction()

# The lines of the launcher's file, in the order of a C++ command line.
function(_heddle_describe_flags target language sources result)
  set(of_target "$<TARGET_PROPERTY:${target}")
  _heddle_read_flag_variables(${target} ${language} cxx_flags default_flags)
  get_property(compile_flags TARGET ${target} PROPERTY COMPILE_FLAGS)
  string(REGEX MATCH " -.*" compiler_arguments " ${CMAKE_CXX_COMPILER_ARG1}")

  set(lines "default\tSHELL:${default_flags}\nall\tSHELL:${compiler_arguments}")
  _heddle_add_lines(all --sysroot= "${CMAKE_SYSROOT}")
  _heddle_add_lines(all -D "${of_target},COMPILE_DEFINITIONS>")
  _heddle_add_source_lines(${target} "${sources}" COMPILE_DEFINITIONS -D)
  _heddle_add_source_lines(${target} "${sources}" INCLUDE_DIRECTORIES -I)
  _heddle_add_lines(all -I "${of_target},INCLUDE_DIRECTORIES>")
  _heddle_add_lines(all -isystem "${CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES}")
  string(APPEND lines "\nall\tSHELL:${cxx_flags}")
  _heddle_add_lines(all -fvisibility= "${of_target},CXX_VISIBILITY_PRESET>")
  _heddle_add_lines(all "" "$<$<BOOL:${of_target},VISIBILITY_INLINES_HIDDEN>>:-fvisibility-inlines-hidden>")
  foreach(standard 23 26)
    _heddle_add_lines(all -std=c++ "$<$<IN_LIST:cxx_std_${standard},${of_target},COMPILE_FEATURES>>:${standard}>")
  endforeach()
  string(APPEND lines "\nall\tSHELL:${compile_flags}")
  _heddle_add_lines(all "" "${of_target},COMPILE_OPTIONS>")
  _heddle_add_source_lines(${target} "${sources}" COMPILE_FLAGS SHELL:)
  _heddle_add_source_lines(${target} "${sources}" COMPILE_OPTIONS "")

  # Neither language has precompiled headers, so they are only included.
  get_property(owner TARGET ${target} PROPERTY PRECOMPILE_HEADERS_REUSE_FROM)
  if(NOT owner)
    set(owner ${target})
  endif()
  set(headers "$<$<NOT:$<BOOL:${of_target},DISABLE_PRECOMPILE_HEADERS>>>:$<TARGET_PROPERTY:${owner},PRECOMPILE_HEADERS>>")
  _heddle_add_lines(all PRECOMPILED: "${headers}")
  foreach(source IN LISTS sources)
    get_property(is_skipped SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY SKIP_PRECOMPILE_HEADERS)
    if(is_skipped)
      _heddle_add_lines("${source}" "" NOT_PRECOMPILED)
    endif()
  endforeach()
  set(${result} "${lines}\n" PARENT_SCOPE)
endfunction()

# Has the generator evaluate those lines for C++, if the target gets any. Names in them are looked up in the directory
# of the first call.
function(_heddle_generate_flags_file target)
  get_property(file TARGET ${target} PROPERTY HEDDLE_FLAGS_FILE)
  if(NOT file)
    get_property(directory TARGET ${target} PROPERTY BINARY_DIR)
    set(file "${directory}/heddle_device/${target}.$<CONFIG>.flags")
    set_property(TARGET ${target} PROPERTY HEDDLE_FLAGS_FILE "${file}")
    file(GENERATE OUTPUT "${file}" CONTENT "$<GENEX_EVAL:$<TARGET_PROPERTY:HEDDLE_CXX_FLAGS>>" TARGET ${target}
         CONDITION "$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:$<TARGET_PROPERTY:HEDDLE_COMPILED_FOR_DEVICE>>>")
  endif()
endfunction()

function(_heddle_set_unless_set target property value)
  get_property(current TARGET ${target} PROPERTY ${property})
  if("${current}" STREQUAL "" AND NOT value STREQUAL "")
    set_property(TARGET ${target} PROPERTY ${property} "${value}")
  endif()
endfunction()

function(_heddle_pass_standard target language)
  get_property(standard TARGET ${target} PROPERTY CXX_STANDARD)
  if(standard MATCHES "^2")
    if(language STREQUAL "CUDA" AND standard GREATER 20 AND NOT CMAKE_CUDA${standard}_STANDARD_COMPILE_OPTION)
      message(FATAL_ERROR "${target} links Heddle and has CXX_STANDARD ${standard}, which nvcc "
                          "${CMAKE_CUDA_COMPILER_VERSION} cannot compile. Set it to 20.")
    endif()
    _heddle_set_unless_set(${target} ${language}_STANDARD ${standard})
  endif()
  get_property(extensions TARGET ${target} PROPERTY CXX_EXTENSIONS)
  _heddle_set_unless_set(${target} ${language}_EXTENSIONS "${extensions}")
endfunction()

function(_heddle_check_cuda_architectures target)
  get_property(architectures TARGET ${target} PROPERTY CUDA_ARCHITECTURES)
  string(REPLACE "native" "${CMAKE_CUDA_ARCHITECTURES_NATIVE}" numbers "${architectures}")
  if(numbers MATCHES "(^|;)[1-6][0-9](-|;|$)" OR (numbers MATCHES "^all" AND CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13))
    message(FATAL_ERROR "Heddle needs CUDA architectures of 70 or later, and ${target} has ${architectures}: set "
                        "CMAKE_CUDA_ARCHITECTURES.")
  endif()
endfunction()

function(_heddle_pass_flags_to_device target language sources)
  _heddle_pass_standard(${target} ${language})
  _heddle_set_unless_set(${target} ${language}_ARCHITECTURES "${CMAKE_${language}_ARCHITECTURES}")
  # A kernel is known only to the copy of the runtime that it was linked with, so there must be just one.
  set_property(TARGET ${target} PROPERTY CUDA_RUNTIME_LIBRARY Shared)
  if(language STREQUAL "CUDA")
    _heddle_check_cuda_architectures(${target})
    # The project may have enabled CUDA itself, with nvcc's default.
    _heddle_unchosen_host_compiler(host_compiler "${CMAKE_CUDA_FLAGS}")
    if(host_compiler)
      target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-ccbin=${host_compiler}>")
    endif()
  endif()
  # Editors read these in compile_commands.json. The linker needs some of them, such as a sanitizer's.
  _heddle_read_flag_variables(${target} ${language} cxx_flags default_flags)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:${language}>:SHELL:${cxx_flags}>")
  target_link_options(${target} PRIVATE "$<HOST_LINK:$<$<LINK_LANGUAGE:${language}>:SHELL:${cxx_flags}>>")

  _heddle_describe_flags(${target} ${language} "${sources}" lines)
  set_property(TARGET ${target} PROPERTY HEDDLE_CXX_FLAGS "${lines}")
  _heddle_generate_flags_file(${target})
  get_property(flags_file TARGET ${target} PROPERTY HEDDLE_FLAGS_FILE)
  get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
  if(NOT launcher)
    get_property(launcher TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
  endif()
  set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER
               bash "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile_for_device.sh" ${language} "${flags_file}"
               ${launcher} --compiler)
endfunction()

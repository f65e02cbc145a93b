set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(cxx "$<COMPILE_LANGUAGE:CXX>")
string(APPEND CMAKE_CXX_FLAGS " -DFROM_FLAGS -DREMOVED -UREMOVED -D 'TEXT=\"a, b\"' -include \"${here}/forced.hpp\"")
set(CMAKE_CXX_FLAGS_CUSTOM "-DFROM_CONFIGURATION -Os")
set(CMAKE_CXX_FLAGS_OTHER -DUNWANTED)
set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env SOURCE_DATE_EPOCH=0)
set(CMAKE_CUDA_COMPILER_LAUNCHER "")
set(CMAKE_HIP_COMPILER_LAUNCHER "")
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)

# As find_package makes them: seen from this directory only.
add_library(outside::base INTERFACE IMPORTED)
target_compile_definitions(outside::base INTERFACE $<${cxx}:FROM_IMPORTED_DEFINITION>)
add_library(outside::library INTERFACE IMPORTED)
target_link_libraries(outside::library INTERFACE outside::base)
target_compile_options(outside::library INTERFACE -Werror -ffast-math "$<${cxx}:SHELL:-D FROM_IMPORTED_OPTION>")
target_include_directories(outside::library INTERFACE $<${cxx}:${here}/imported>)
add_library(unlinked INTERFACE)
target_compile_definitions(unlinked INTERFACE $<${cxx}:UNWANTED>)
add_library(physics INTERFACE)
target_sources(physics INTERFACE inherited.cpp)
target_link_libraries(physics INTERFACE $<$<CONFIG:Custom>:Heddle::heddle> $<$<CONFIG:Other>:unlinked>)

add_library(solver OBJECT $<$<CONFIG:Custom>:flags.cpp> shared.cpp renamed.c)
set_source_files_properties(renamed.c PROPERTIES LANGUAGE CXX)
target_link_libraries(solver PRIVATE physics outside::library)
target_compile_definitions(solver PRIVATE "$<${cxx}:PAIR=1$<COMMA>2>" $<$<COMPILE_LANGUAGE:C>:UNWANTED>
                           $<$<COMPILE_LANG_AND_ID:CXX,${CMAKE_CXX_COMPILER_ID}>:FROM_COMPILER_ID>
                           $<$<COMPILE_LANGUAGE:CUDA,HIP>:FROM_DEVICE_LANGUAGE> IS_CLANG=$<CXX_COMPILER_ID:Clang>
                           $<TARGET_PROPERTY:outside::base,INTERFACE_COMPILE_DEFINITIONS>)
target_compile_definitions(solver PRIVATE [[SHELL_TEXT="\t$HOME `a` 'b'"]])
target_compile_options(solver PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wold-style-cast -Wconversion -Wp,-DFROM_WP
                       "-fmacro-prefix-map=${here}=a folder" "$<${cxx}:-fstack-protector-all>")
target_include_directories(solver PRIVATE $<${cxx}:${here}/target>)
target_precompile_headers(solver PRIVATE <cstdint>)
set_target_properties(solver PROPERTIES COMPILE_FLAGS -DFROM_COMPILE_FLAGS CXX_STANDARD 20)
set_source_files_properties(flags.cpp PROPERTIES COMPILE_DEFINITIONS "$<${cxx}:FROM_SOURCE>;LARGER=2>1"
                            COMPILE_OPTIONS $<${cxx}:-DFROM_SOURCE_OPTION> INCLUDE_DIRECTORIES $<${cxx}:${here}/source>)
set_source_files_properties(shared.cpp PROPERTIES COMPILE_DEFINITIONS FROM_SHARED_SOURCE)
add_compile_definitions($<${cxx}:FROM_DIRECTORY>)

add_library(plain OBJECT shared.cpp)
target_compile_definitions(plain PRIVATE PLAIN)

# Visibility shows in the symbols that a library exports.
add_library(hidden SHARED hidden.cpp)
set_target_properties(hidden PROPERTIES CXX_VISIBILITY_PRESET hidden)
if(COMMAND heddle_compile_for_device)
  heddle_compile_for_device(hidden)
endif()
add_custom_command(TARGET hidden POST_BUILD VERBATIM COMMAND sh -c "! ${CMAKE_NM} -D $<TARGET_FILE:hidden> | grep is_hidden")

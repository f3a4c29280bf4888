# Helpers that every target of the project is made with.

# Sets the language level and the warnings, and opens the library's private headers.
function(idmill_configure target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers
    # g++ 12 reports overlaps inside std::string that cannot happen (GCC bug 105329).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    # In a unity build it takes each source file for a header.
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  # From fmt 12.2, <fmt/core.h> has fmt::format only on request.
  if(fmt_VERSION VERSION_GREATER_EQUAL 12)
    target_compile_definitions(${target} PRIVATE FMT_DEPRECATED_HEAVY_CORE)
  endif()
endfunction()

# For code that spends its time waiting for a database. A release's full optimisation would only
# make it larger, and slower to compile.
function(idmill_optimise_lightly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# In an optimised unity build, compiles the target as one file. Each file would otherwise compile
# the same templates again, and those of nlohmann-json alone take seconds.
function(idmill_compile_as_one target)
  if(CMAKE_BUILD_TYPE STREQUAL "Release")
    set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  endif()
endfunction()

# For code that parses and renders around the library's own loops. -O3 would inline far more of it,
# which takes much longer to compile and gains no speed. Its byte loops are still vectorised.
function(idmill_optimise_moderately target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2>
    $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-fvect-cost-model=dynamic>)
endfunction()

# Compiles a text file into a target. `#include "embedded/NAME.hpp"` then gives its content as the
# std::string_view `idmill::embedded::NAME`, where NAME is the file's name with `_` for `.` and `-`.
function(idmill_embed target)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_generated")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER "${name}" name)
    file(READ "${file}" content)
    configure_file("${PROJECT_SOURCE_DIR}/cmake/embedded.hpp.in" "${folder}/embedded/${name}.hpp"
      @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE "${folder}")
endfunction()

# Makes the library `target` from one source file per command. NAME.cpp defines
# `Command NAME_command()`, and the generated function `table` lists them in the order given.
function(idmill_add_commands target table)
  set(declarations "")
  set(entries "")
  set(sources "")
  foreach(name IN LISTS ARGN)
    string(APPEND declarations "Command ${name}_command();\n")
    string(APPEND entries "${name}_command(), ")
    list(APPEND sources "${name}.cpp")
  endforeach()
  configure_file("${PROJECT_SOURCE_DIR}/cmake/commands.cpp.in" commands.cpp @ONLY)
  add_library(${target} STATIC ${sources} "${CMAKE_CURRENT_BINARY_DIR}/commands.cpp")
  idmill_configure(${target})
  target_link_libraries(${target} PUBLIC idmill_app)
endfunction()

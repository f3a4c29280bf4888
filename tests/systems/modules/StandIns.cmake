# Makes the library `target` of functions that only fail: those named, and those that the host's
# LIBRARIES export.
function(add_stand_ins target)
  cmake_parse_arguments(PARSE_ARGV 1 stand_in "" "" "LIBRARIES;FUNCTIONS")
  foreach(library IN LISTS stand_in_LIBRARIES)
    execute_process(COMMAND gcc -print-file-name=${library}
      OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
    execute_process(COMMAND nm --dynamic --defined-only "${path}"
      OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL " T [A-Za-z0-9_]+" symbols "${symbols}")
    list(TRANSFORM symbols REPLACE " T " "")
    list(APPEND stand_in_FUNCTIONS ${symbols})
  endforeach()
  list(REMOVE_DUPLICATES stand_in_FUNCTIONS)
  set(source "")
  foreach(name IN LISTS stand_in_FUNCTIONS)
    string(APPEND source "int ${name}(void) { return -1; }\n")
  endforeach()
  file(CONFIGURE OUTPUT ${target}.c CONTENT "${source}")
  add_library(${target} STATIC "${CMAKE_CURRENT_BINARY_DIR}/${target}.c")
endfunction()

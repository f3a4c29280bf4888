# CMake's own module would describe the host's Python. The toolchain file names the other system's
# `python_headers`, and its `python_library` and `python_suffix` where a module can be linked.
set(Python_FOUND TRUE)

function(Python_add_library target)
  cmake_parse_arguments(PARSE_ARGV 1 module "MODULE;WITH_SOABI" "" "")
  if(python_library)
    add_library(${target} MODULE ${module_UNPARSED_ARGUMENTS})
    set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX ${python_suffix})
    target_link_libraries(${target} PRIVATE "${python_library}")
  else()
    # Only compiled, with the host's headers. Debian keeps pyconfig.h apart.
    add_library(${target} STATIC ${module_UNPARSED_ARGUMENTS})
    file(GLOB python_headers /usr/include/x86_64-linux-gnu/python3.*[0-9]/pyconfig.h
      /usr/include/python3.*[0-9]/*)
    list(FILTER python_headers EXCLUDE REGEX "/include/python3[^/]*/pyconfig")
    file(COPY ${python_headers} DESTINATION "${CMAKE_BINARY_DIR}/host_python")
    set(python_headers "${CMAKE_BINARY_DIR}/host_python")
  endif()
  target_include_directories(${target} SYSTEM PRIVATE ${python_headers})
endfunction()

# Makes `target` a header-only library of the named entries of the host's /usr/include, and of
# nothing beside them.
function(add_host_headers target)
  if(NOT TARGET ${target})
    set(include "${CMAKE_BINARY_DIR}/host_include")
    file(MAKE_DIRECTORY "${include}")
    foreach(entry IN LISTS ARGN)
      file(CREATE_LINK "/usr/include/${entry}" "${include}/${entry}" SYMBOLIC)
    endforeach()
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${target} INTERFACE "${include}")
  endif()
endfunction()

# In a folder apart, so that only what links `target` finds them.
function(add_openssl_headers target)
  file(GLOB headers /usr/include/openssl/*.h /usr/include/x86_64-linux-gnu/openssl/*.h)
  file(COPY ${headers} DESTINATION "${CMAKE_BINARY_DIR}/host_openssl/openssl")
  target_include_directories(${target} SYSTEM INTERFACE "${CMAKE_BINARY_DIR}/host_openssl")
endfunction()

# A sanitizer's library cannot be loaded into Python, and the WebAssembly module has no sanitizer.
idmill_add_gtests(call)
target_link_libraries(call_tests PRIVATE idmill_api)
if(TARGET idmill::shared AND NOT IDMILL_SANITIZER)
  idmill_add_pytests(api)
endif()

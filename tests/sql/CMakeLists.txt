# A test that loads a module has that module's name, ENGINE_extension, in its own or its file's.
set(wanted "test")
foreach(engine IN ITEMS postgresql sqlite)
  # The servers and Python are not instrumented, and cannot load a module that is.
  if(IDMILL_SANITIZER OR NOT TARGET idmill_${engine})
    string(APPEND wanted " and not ${engine}_extension")
    message(STATUS "The sql tests leave out the ${engine} extension")
  endif()
endforeach()
idmill_add_pytests(sql -k "${wanted}")

# This host is instrumented when the module is.
if(TARGET idmill_sqlite)
  find_package(SQLite3 REQUIRED)
  idmill_add_gtests(sqlite_module)
  target_link_libraries(sqlite_module_tests PRIVATE SQLite::SQLite3)
  target_compile_definitions(sqlite_module_tests PRIVATE
    IDMILL_SQLITE_MODULE="$<TARGET_FILE:idmill_sqlite>")
  add_dependencies(sqlite_module_tests idmill_sqlite)
endif()

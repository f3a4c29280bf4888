add_executable(collation_probe collation_probe.cpp)
idmill_configure(collation_probe)
target_link_libraries(collation_probe PRIVATE idmill::idmill)

# Python is not instrumented, and cannot load a module that is.
if(IDMILL_SANITIZER OR NOT TARGET idmill_sqlite)
  idmill_add_pytests(engines -k "not (each_sql_expression and sqlite)")
else()
  idmill_add_pytests(engines)
endif()

add_executable(collation_probe collation_probe.cpp)
idmill_configure(collation_probe)
target_link_libraries(collation_probe PRIVATE idmill::idmill)

if(NOT TARGET idmill_sqlite)
  idmill_add_pytests(engines -k "not (each_sql_expression and sqlite)")
else()
  idmill_add_pytests(engines)
endif()

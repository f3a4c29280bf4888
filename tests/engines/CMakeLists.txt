add_executable(collation_probe collation_probe.cpp)
idmill_configure(collation_probe)
target_link_libraries(collation_probe PRIVATE idmill::idmill)

idmill_add_pytests(engines)

# The sqlite3 shell is not instrumented, and cannot load a module that is.
if(IDMILL_SANITIZER OR NOT TARGET idmill_sqlite)
  idmill_add_pytests(audit -k "not sqlite_extension")
else()
  idmill_add_pytests(audit)
endif()

find_package(nlohmann_json REQUIRED)
add_executable(schema_driver schema_driver.cpp)
idmill_configure(schema_driver)
target_link_libraries(schema_driver PRIVATE idmill::db nlohmann_json::nlohmann_json)

idmill_add_extension(sqlite lib/sqlite3 functions.cpp times.cpp)
target_include_directories(idmill_sqlite SYSTEM PRIVATE "${IDMILL_SQLITE_INCLUDE_DIR}")

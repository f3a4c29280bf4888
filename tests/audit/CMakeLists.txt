# The sqlite3 shell is not instrumented, and cannot load a module that is.
if(IDMILL_SANITIZER OR NOT TARGET idmill_sqlite)
  idmill_add_pytests(audit -k "not sqlite_extension")
else()
  idmill_add_pytests(audit)
endif()

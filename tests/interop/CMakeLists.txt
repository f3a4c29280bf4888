idmill_add_pytests(interop)

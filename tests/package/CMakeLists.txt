idmill_add_pytests(package)

idmill_add_pytests(migrate)

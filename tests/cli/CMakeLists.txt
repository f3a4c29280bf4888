idmill_add_pytests(cli)

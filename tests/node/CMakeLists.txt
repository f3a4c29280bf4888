idmill_add_pytests(node)

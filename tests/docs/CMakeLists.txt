idmill_add_pytests(docs)

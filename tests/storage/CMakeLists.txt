idmill_add_gtests(storage)

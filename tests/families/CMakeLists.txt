idmill_add_gtests(families)

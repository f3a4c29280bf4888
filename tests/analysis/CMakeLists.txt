idmill_add_gtests(analysis)

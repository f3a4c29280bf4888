idmill_add_gtests(crypto)

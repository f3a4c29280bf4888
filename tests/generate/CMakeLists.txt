idmill_add_gtests(generate)

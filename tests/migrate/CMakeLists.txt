idmill_add_pytests(migrate)
# The longest suite starts first.
set_tests_properties(migrate PROPERTIES COST 400)

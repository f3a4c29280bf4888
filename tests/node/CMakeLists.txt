idmill_add_pytests(node)
# The recipes test packs the same folder.
set_tests_properties(node PROPERTIES RESOURCE_LOCK npm_package)

navfolk_add_tests(LIBS navfolk-bake)

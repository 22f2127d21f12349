navfolk_add_tests(LIBS navfolk-playground)

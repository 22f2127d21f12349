# cmocka hands every test a state that these do not use.
add_compile_options(-Wno-unused-parameter)
navfolk_add_tests(LIBS navfolk INCLUDES ${PROJECT_SOURCE_DIR}/src)

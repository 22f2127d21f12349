add_compile_options(-Wno-unused-parameter)
navfolk_add_tests(LIBS navfolk INCLUDES ${PROJECT_SOURCE_DIR}/src)

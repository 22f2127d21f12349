find_package(ZLIB REQUIRED)

# cmocka hands every test a state that these do not use.
add_compile_options(-Wno-unused-parameter)
navfolk_add_tests(LIBS navfolk-import ZLIB::ZLIB)

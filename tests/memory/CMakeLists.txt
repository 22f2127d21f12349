add_compile_options(-Wno-unused-parameter)
navfolk_add_tests(LIBS everything navfolk-import)
target_link_options(test-memory-refusals PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

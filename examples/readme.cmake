# Fails unless the README shows the very program that the tests build and run.
file(READ ${ROOT}/README.md readme)
file(READ ${ROOT}/examples/first_walk.c program)
string(FIND "${readme}" "${program}" at)
if(at EQUAL -1)
    message(FATAL_ERROR "README.md and examples/first_walk.c differ")
endif()

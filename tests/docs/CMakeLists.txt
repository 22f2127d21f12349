# Debian's Python modules belong to its own interpreter, which need not be the first on the path.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME docs.scenes COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_scenes.py)
set_tests_properties(docs.scenes PROPERTIES ENVIRONMENT NAVFOLK=$<TARGET_FILE:navfolk-cli>)
add_test(NAME docs.references COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_references.py)

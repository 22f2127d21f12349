# The playground as static files, with emscripten. Debian's libraries cannot be linked, but their headers can be used.
find_path(STB_INCLUDE stb_truetype.h REQUIRED PATHS /usr/include /usr/local/include PATH_SUFFIXES stb
          NO_CMAKE_FIND_ROOT_PATH)

# They are linked into a folder of their own, away from the host's C library.
set(headers ${CMAKE_CURRENT_BINARY_DIR}/headers)
file(MAKE_DIRECTORY ${headers})
file(CREATE_LINK ${CGLM_INCLUDE}/cglm ${headers}/cglm SYMBOLIC)
file(CREATE_LINK ${STB_INCLUDE}/stb_truetype.h ${headers}/stb_truetype.h SYMBOLIC)
file(CONFIGURE OUTPUT stb_truetype.c CONTENT "#define STB_TRUETYPE_IMPLEMENTATION\n#include <stb_truetype.h>\n")
target_sources(navfolk-playground PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/stb_truetype.c)
target_include_directories(navfolk-playground SYSTEM PUBLIC ${headers})

# One script holds the WebAssembly too, so the page works from a file as well as from a server.
set(site ${PROJECT_BINARY_DIR}/site)
add_executable(navfolk-play ${renderer} platform/web.c)
set_target_properties(navfolk-play PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${site})
target_link_libraries(navfolk-play PRIVATE navfolk-playground)
target_link_options(navfolk-play PRIVATE --no-entry -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
                    -sSINGLE_FILE -sALLOW_MEMORY_GROWTH -sENVIRONMENT=web -sMODULARIZE -sEXPORT_NAME=createPlayground
                    -sEXPORTED_RUNTIME_METHODS=ccall,GL)
foreach(file index.html keys.js page.js pointer.js)
    configure_file(platform/${file} ${site}/${file} COPYONLY)
endforeach()

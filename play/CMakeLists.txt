set(NAVFOLK_BAKER navfolk-cli CACHE STRING "The navfolk program that bakes the scenes; the host's, for the browser")
find_path(CGLM_INCLUDE cglm/cglm.h REQUIRED PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH)

function(embed table)
    set(script ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
    add_custom_command(OUTPUT ${table}.c DEPENDS ${script} ${ARGN} VERBATIM
                       COMMAND ${CMAKE_COMMAND} -DTABLE=${table} "-DFILES=${ARGN}" -DOUTPUT=${table}.c -P ${script})
endfunction()

set(font_folders PATHS /usr/share/fonts /usr/local/share/fonts NO_CMAKE_FIND_ROOT_PATH
                 PATH_SUFFIXES truetype/lato truetype/quicksand lato quicksand TTF)
find_file(NAVFOLK_TEXT_FONT Lato-Semibold.ttf REQUIRED DOC "The playground's font for text" ${font_folders})
find_file(NAVFOLK_HEADING_FONT Quicksand-Bold.ttf REQUIRED DOC "The playground's font for headings" ${font_folders})
embed(embedded_fonts ${NAVFOLK_TEXT_FONT} ${NAVFOLK_HEADING_FONT})

# Scenes are baked here and compiled in as saves, so the games need the core alone.
file(GLOB scenes CONFIGURE_DEPENDS games/*/*.yaml pages/*.yaml)
file(GLOB models CONFIGURE_DEPENDS games/*/*.obj)
foreach(shipped patrol guardian capture city)
    list(APPEND scenes ${PROJECT_SOURCE_DIR}/scenes/${shipped}.yaml)
endforeach()
foreach(scene ${scenes})
    get_filename_component(name ${scene} NAME_WE)
    set(save ${CMAKE_CURRENT_BINARY_DIR}/${name}.nfk)
    add_custom_command(OUTPUT ${save} DEPENDS ${NAVFOLK_BAKER} ${scene} ${models} VERBATIM
                       COMMAND ${NAVFOLK_BAKER} bake ${scene} -o ${save} > ${name}.txt)
    list(APPEND saves ${save})
endforeach()
embed(embedded_scenes ${saves})

# Everything but gl/ and platform/ runs without a window, and tests link it.
file(GLOB sources CONFIGURE_DEPENDS */*.c games/*/*.c)
list(FILTER sources EXCLUDE REGEX "/(gl|platform)/[^/]*$")
add_library(navfolk-playground STATIC ${sources} embedded_fonts.c embedded_scenes.c)
target_include_directories(navfolk-playground PUBLIC .)
target_link_libraries(navfolk-playground PUBLIC navfolk)

file(GLOB renderer CONFIGURE_DEPENDS gl/*.c)
if(EMSCRIPTEN)
    include(web.cmake)
    return()
endif()

pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
target_include_directories(navfolk-playground SYSTEM PUBLIC ${CGLM_INCLUDE})
target_link_libraries(navfolk-playground PUBLIC PkgConfig::STB)

pkg_check_modules(WINDOW_LIBS REQUIRED IMPORTED_TARGET glfw3 glesv2 egl)
file(GLOB platform CONFIGURE_DEPENDS platform/*.c)
list(FILTER platform EXCLUDE REGEX "/web\\.c$")
add_executable(navfolk-play ${renderer} ${platform})
set_target_properties(navfolk-play PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(navfolk-play PRIVATE navfolk-import navfolk-playground PkgConfig::WINDOW_LIBS)

# What `cmake --install` and CPack deliver. docs/embedding.md lists it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})

# The system libraries that a target links, as -l flags: a user has neither our PkgConfig targets nor our paths.
function(system_libraries_of library result)
    get_target_property(links ${library} LINK_LIBRARIES)
    list(FILTER links EXCLUDE REGEX "^navfolk|NOTFOUND$")
    foreach(link IN LISTS links)
        if(link MATCHES "^PkgConfig::(.*)$")
            set(link ${${CMAKE_MATCH_1}_LDFLAGS})
        endif()
        list(TRANSFORM link REPLACE "^.*/lib([^/]*)\\.(so|a|dylib)$" "\\1")
        list(TRANSFORM link PREPEND -l REGEX "^[^-]")
        list(APPEND flags ${link})
    endforeach()
    set(${result} ${flags} PARENT_SCOPE)
endfunction()

# A shared library from the objects of the static one, so that nothing is compiled twice. Structs may change
# in any minor release, so that is part of its name.
function(add_shared_twin library below link_flags)
    add_library(${library}-shared SHARED $<TARGET_OBJECTS:${library}>)
    target_compile_definitions(${library} PRIVATE NFK_BUILDING_DLL)
    list(TRANSFORM below APPEND -shared)
    target_link_libraries(${library}-shared PUBLIC ${below} PRIVATE ${link_flags})
    set_target_properties(${library}-shared PROPERTIES OUTPUT_NAME ${library} LINKER_LANGUAGE C
                          VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(WIN32)
        set_target_properties(${library}-shared PROPERTIES PREFIX "" ARCHIVE_OUTPUT_NAME ${library}-shared)
    elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
        set_target_properties(${library}-shared PROPERTIES INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
        target_link_options(${library}-shared PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
    endif()
endfunction()

# `below` is the navfolk library that this one builds on. Further arguments are flags that it must be linked with.
function(install_library library below description)
    system_libraries_of(${library} link_flags)
    list(APPEND link_flags ${ARGN})
    add_shared_twin(${library} "${below}" "${link_flags}")

    list(TRANSFORM below PREPEND navfolk:: OUTPUT_VARIABLE installed_below)
    get_target_property(links ${library} INTERFACE_LINK_LIBRARIES)
    if(links)
        set_property(TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES
                     "$<BUILD_INTERFACE:${links}>;$<INSTALL_INTERFACE:${installed_below};${link_flags}>")
    endif()
    install(TARGETS ${library} ${library}-shared EXPORT navfolk INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
        target_compile_options(${library} PRIVATE -ffunction-sections) # so that --gc-sections can split it again
        install(CODE "navfolk_seal(\"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_LIBDIR}/lib${library}.a\"
                                   ${CMAKE_LINKER} ${CMAKE_OBJCOPY} ${CMAKE_AR})")
    endif()

    list(JOIN link_flags " " link_flags)
    configure_file(cmake/navfolk.pc.in ${library}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# The licences of what the programs embed, as Debian's packages of them word it.
function(install_notices)
    foreach(package ${ARGN})
        find_file(NAVFOLK_NOTICE_${package} copyright PATHS /usr/share/doc/${package} NO_DEFAULT_PATH)
        if(NAVFOLK_NOTICE_${package})
            install(FILES ${NAVFOLK_NOTICE_${package}} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices RENAME ${package})
        else()
            message(WARNING "Before you hand out the programs, set NAVFOLK_NOTICE_${package} to its licence file.")
        endif()
    endforeach()
endfunction()

install(SCRIPT cmake/seal.cmake)
install_library(navfolk "" "${PROJECT_DESCRIPTION}")
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

if(NAVFOLK_TOOLS)
    list(GET CMAKE_CXX_IMPLICIT_LINK_LIBRARIES 0 cxx_runtime)
    install_library(navfolk-import navfolk "Scene, level and road files for navfolk" -l${cxx_runtime} -lm)
    install(DIRECTORY include/ TYPE INCLUDE)
    foreach(program navfolk-cli navfolk-play)
        if(TARGET ${program})
            install(TARGETS ${program})
        endif()
    endforeach()
    install(DIRECTORY scenes DESTINATION ${CMAKE_INSTALL_DATADIR}/navfolk)
    install(DIRECTORY docs/ TYPE DOC)
    install(FILES CHANGELOG.md TYPE DOC)
    install_notices(fonts-dejavu-core fonts-lato fonts-quicksand libcglm-dev)
else()
    install(DIRECTORY include/ TYPE INCLUDE PATTERN import.h EXCLUDE)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/navfolk)
install(EXPORT navfolk NAMESPACE navfolk:: FILE navfolkConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(navfolkConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/navfolkConfigVersion.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_PACKAGE_CONTACT "The navfolk authors")
    set(CPACK_PACKAGE_DESCRIPTION "Paths, crowds, senses, brains and traffic that replay bit for bit.")
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
    if(NAVFOLK_TOOLS)
        set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libyaml-dev, libexpat1-dev, libjansson-dev, \
zlib1g-dev, libzstd-dev, libdraco-dev, libmeshoptimizer-dev, libpng-dev") # to link the static import library
    endif()
    include(CPack)
endif()

pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(XML REQUIRED IMPORTED_TARGET expat zlib libzstd)

file(GLOB import_sources CONFIGURE_DEPENDS *.c */*.c)
add_library(navfolk-import ${import_sources})
target_include_directories(navfolk-import PRIVATE .)
target_link_libraries(navfolk-import PUBLIC navfolk-bake PRIVATE PkgConfig::ASSIMP PkgConfig::YAML PkgConfig::XML)

# The front end of `hone view` is bundled once for a checkout, and the tool carries it within itself.
option(HONE_VIEWER "Build the front end of hone view, with Node.js and packages from npm" ON)
set(viewer_page ${CMAKE_BINARY_DIR}/viewer.html)
if(HONE_VIEWER)
  add_custom_target(hone_viewer
    COMMAND ${CMAKE_SOURCE_DIR}/viewer/make-page ${viewer_page} BYPRODUCTS ${viewer_page})
  add_dependencies(hone_core hone_viewer)
else()
  file(WRITE ${viewer_page} "")
endif()
set_source_files_properties(src/view/page.c PROPERTIES
  COMPILE_DEFINITIONS VIEWER_PAGE="${viewer_page}" OBJECT_DEPENDS ${viewer_page})

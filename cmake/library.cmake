find_library(LZMA lzma REQUIRED)
target_link_libraries(hone_core PUBLIC ${LZMA} ${CMAKE_DL_LIBS})

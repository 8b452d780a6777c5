# libpfm4 knows the names of each CPU model's own events. Jansson reads saved counts.
find_library(PFM pfm REQUIRED)
find_library(JANSSON jansson REQUIRED)
target_link_libraries(hone_core PUBLIC ${PFM} ${JANSSON})

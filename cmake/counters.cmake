# libpfm4 knows the names of each CPU model's own events.
find_library(PFM pfm REQUIRED)
target_link_libraries(hone_core PUBLIC ${PFM})

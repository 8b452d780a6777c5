# The licence of the tables in src/arch/x86_64/cost_tables.inc goes wherever they do.
install(FILES scripts/cpu-tables/LICENSE.llvm DESTINATION share/doc/hone)

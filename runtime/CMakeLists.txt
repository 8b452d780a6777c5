# The runtime is built with its own flags, whatever the tool's are: no C library, no vector
# registers, no red zone. It is linked far from address 0, where a 32-bit absolute address would
# overflow; the linker script rules out the rest that would tie it to one place.
set(runtime_sources entry.S counting.c profile_path.c config.c)
list(TRANSFORM runtime_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(runtime_flags
  -std=gnu17 -Os -Wall -Wextra $<$<BOOL:${HONE_WERROR}>:-Werror>
  -ffreestanding -fPIE -fvisibility=hidden -fno-stack-protector -fcf-protection=none
  -fno-jump-tables -fasynchronous-unwind-tables -mgeneral-regs-only -mno-red-zone
  -nostdlib -static -Wl,-e,hone_init,--build-id=none,-T,${CMAKE_CURRENT_SOURCE_DIR}/runtime.ld)
add_custom_command(
  OUTPUT runtime.elf
  COMMAND ${CMAKE_C_COMPILER} ${runtime_flags} ${runtime_sources} -o runtime.elf
  DEPENDS ${runtime_sources} abi.h confined.h profile_path.h macros.inc system.h runtime.ld
  COMMAND_EXPAND_LISTS)
add_custom_command(
  OUTPUT tuning.elf
  COMMAND ${CMAKE_C_COMPILER} ${runtime_flags} ${CMAKE_CURRENT_SOURCE_DIR}/tuning.S
          ${CMAKE_CURRENT_SOURCE_DIR}/tuning.c -o tuning.elf
  DEPENDS tuning.S tuning.c tuning.h loaded_symbols.h confined.h system.h macros.inc runtime.ld
  COMMAND_EXPAND_LISTS)
add_custom_target(hone_runtime DEPENDS runtime.elf tuning.elf)

# Only so that linters find the sources in compile_commands.json.
add_library(hone_runtime_sources OBJECT EXCLUDE_FROM_ALL
  counting.c profile_path.c config.c tuning.c)
target_compile_options(hone_runtime_sources PRIVATE -ffreestanding)

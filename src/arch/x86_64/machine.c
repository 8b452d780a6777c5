#include "arch/machine.h"

RelocationKind relocation_kind(uint32_t type)
{
    switch (type) {
    case R_X86_64_NONE:
        return RELOCATION_NONE;
    case R_X86_64_RELATIVE:
        return RELOCATION_RELATIVE;
    case R_X86_64_IRELATIVE:
        return RELOCATION_RESOLVED;
    case R_X86_64_64:
        return RELOCATION_SYMBOL;
    case R_X86_64_JUMP_SLOT:
    case R_X86_64_GLOB_DAT:
        return RELOCATION_SLOT;
    default:
        return RELOCATION_OTHER;
    }
}

bool property_allows_shadow_stack(uint32_t type, uint32_t bits)
{
    return type == GNU_PROPERTY_X86_FEATURE_1_AND && bits & GNU_PROPERTY_X86_FEATURE_1_SHSTK;
}

const char *foreign_machine_name(unsigned machine)
{
    switch (machine) {
    case EM_386:
        return "32-bit x86";
    case EM_X86_64:
        return "the x32 ABI";
    case EM_ARM:
        return "32-bit Arm";
    case EM_AARCH64:
        return "AArch64";
    case EM_PPC:
    case EM_PPC64:
        return "POWER";
    case EM_RISCV:
        return "RISC-V";
    case EM_S390:
        return "IBM Z";
    default:
        return "another CPU";
    }
}

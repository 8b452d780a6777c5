// Clang gives each case its own jump through the one table.
__attribute__((noinline)) unsigned long interpret(const unsigned char *code)
{
    for (unsigned long value = 1;;) {
        switch (*code++) {
        case 0:
            value += 11;
            break;
        case 1:
            value *= 9;
            break;
        case 2:
            value ^= 5;
            break;
        case 3:
            value -= value >> 2;
            break;
        case 4:
            return value;
        default:
            __builtin_unreachable();
        }
    }
}

int main(void)
{
    static unsigned char code[2801];
    for (int i = 0; i < 2800; i++)
        code[i] = i % 4;
    code[2800] = 4;
    return !interpret(code);
}

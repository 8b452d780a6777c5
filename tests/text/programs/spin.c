// A loop with a call in it, so that listings have a callee to name.
__attribute__((noipa)) long leaf(long x)
{
    return x % 3 ? x + 1 : x / 3;
}

__attribute__((noipa)) long spin(long count)
{
    long sum = 0;
    for (long i = 0; i < count; i++)
        sum += leaf(i);  // MARK
    return sum;
}

int main(int argc, char **argv)
{
    (void)argv;
    return spin(argc > 2 ? 3 : 30000000) == 0;
}

unsigned long spin(void)
{
    unsigned long hash = 1;
    for (unsigned long i = 0; i < 10000000; i++)
        hash = hash % 3 ? hash * 31 + i : hash / 2 + 1;
    return hash;
}

int price(int x)
{
    return x;
}

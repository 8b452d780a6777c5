namespace geometry
{
int area(int side)
{
    return side * side;
}

double area(double radius)
{
    return 3.14 * radius * radius;
}

template <typename T> struct Box {
    T side;
    T volume() const
    {
        return side * side * side;
    }
};

// As every function has that returns a std::string.
[[gnu::abi_tag("cxx11")]] int label(int side)
{
    return side;
}

template <typename T> T twice(T side)
{
    return 2 * side;
}
template int twice(int);

// Named as GCC names a clone.
int scaled(int side) asm("_ZN8geometry6scaledEi.isra.0");
int scaled(int side)
{
    return 3 * side;
}

static int hidden(int value)
{
    return Box<int>{value}.volume();
}
}  // namespace geometry

int main(int argc, char **)
{
    return geometry::hidden(argc) - 1;
}

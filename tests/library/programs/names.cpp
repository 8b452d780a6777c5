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

static int hidden(int value)
{
    return Box<int>{value}.volume();
}
}  // namespace geometry

int main(int argc, char **)
{
    return geometry::hidden(argc) - 1;
}

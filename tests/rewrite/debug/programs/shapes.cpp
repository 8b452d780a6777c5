#include <cstdio>

namespace shapes
{
struct Shape {
    virtual long area(int scale) const = 0;
};

struct Box : Shape {
    long width = 4, height = 5;
    long area(int scale) const override;
};

__attribute__((noinline)) long Box::area(int scale) const
{
    long result = width * height;
    if (scale > 1)
        throw result;
    return result * scale;
}

template <typename T> __attribute__((noinline)) T measure(const Shape &shape, T scale)
{
    try {
        return shape.area(scale);
    } catch (long partial) {
        std::printf("caught %ld\n", partial);
        return -1;
    }
}
}  // namespace shapes

int main(int argc, char **)
{
    shapes::Box box;
    std::printf("%d\n", shapes::measure(box, argc));
}

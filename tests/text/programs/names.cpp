// Functions with awkward names. Each runs long enough to be sampled.
#define SPIN \
    { \
        for (volatile long i = 0; i < 20000000; i = i + 1) { \
        } \
    }
#define WHOLE __attribute__((noipa))

namespace ns
{
struct Grid {
    WHOLE void operator()(int) SPIN;
    WHOLE void operator[](int) SPIN;
    WHOLE void operator*() SPIN;
    WHOLE void step() SPIN;
    WHOLE void getpid() SPIN;
};
template <class T> WHOLE void fill(T) SPIN;
}  // namespace ns

namespace
{
WHOLE void hidden(char *) SPIN;
}

extern "C" WHOLE void step() SPIN;

int main()
{
    ns::Grid grid;
    grid(0);
    grid[0];
    *grid;
    grid.step();
    grid.getpid();
    ns::fill('c');
    hidden(nullptr);
    step();
}

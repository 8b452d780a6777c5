// Training runs this without arguments, so whatever needs one ends up in a cold part.
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))
#define DISCOUNT 3

struct order {
    int quantity;
    long price;
};

long revenue;
static const char *shop = "corner";
volatile int sink;

APART int audit(int amount)
{
    sink = amount;
    if (amount == 1004)
        *(volatile int *)(long)(sink - amount) = 1;  // crash
    return sink + 1;
}

APART int forward(int amount)
{
    sink = 0;
    return audit(amount + 1000);
}

static inline long scaled(long price, int factor)
{
    long product = price * factor;
    sink = (int)product;  // inlined
    return product - DISCOUNT;
}

APART long total(const struct order *order, int rush)
{
    long sum = scaled(order->price, order->quantity);
    for (int i = 0; i < order->quantity; i++) {
        int part = i * 7;
        sink = part;  // loop
        sum += part;
    }
    if (rush > 1) {
        int fee = forward(rush);
        sum += fee;
        printf("fee %d\n", fee);  // rare
    }
    revenue += sum;
    return sum;
}

APART int rounded(int value)
{
    int tens = value / 10;
    sink = tens;  // pointer
    return tens * 10;
}

int (*volatile rounding)(int) = rounded;

int main(int argc, char **argv)
{
    struct order order = {3, 250};
    long sum = 0;
    for (int day = 0; day < 20; day++) {
        sum += total(&order, argc);
        order.price++;
    }
    sum += rounding((int)sum);  // indirect
    printf("%s %ld %ld\n", shop, sum, revenue);
    return argv[0] == NULL;
}

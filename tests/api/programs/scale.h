// Enough that two units have in common for dwz to move it out.
typedef struct {
    long price, quantity, discount, weight, volume, warehouse, customer, promised_day;
} Order;

extern volatile long factor;

static inline __attribute__((always_inline)) long scale(long value)
{
    return value * factor;  // INNERMOST
}

long total(const Order *orders, int count);

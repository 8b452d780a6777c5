// Each line that ends in LOOP is one that a loop should be reported at. For a loop that tests at
// its end, that is the line of the test.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Node {
    struct Node *next, *left, *right;
    int key;
} Node;

void use(long value);
int next_token(void);

long sum(const int *values, int count)
{
    long total = 0;
    for (int i = 0; i < count; i++)  // LOOP
        total += values[i];
    return total;
}

void multiply(int n, double *c, const double *a, const double *b)
{
    for (int i = 0; i < n; i++) {      // LOOP
        for (int j = 0; j < n; j++) {  // LOOP
            double dot = 0;
            for (int k = 0; k < n; k++)  // LOOP
                dot += a[i * n + k] * b[k * n + j];
            c[i * n + j] = dot;
        }
    }
}

int length(const Node *node)
{
    int count = 0;
    while (node) {  // LOOP
        count++;
        node = node->next;
    }
    return count;
}

const Node *find(const Node *tree, int key)
{
    while (tree && tree->key != key)  // LOOP
        tree = key < tree->key ? tree->left : tree->right;
    return tree;
}

int search(const int *sorted, int count, int key)
{
    int low = 0;
    int high = count - 1;
    while (low <= high) {  // LOOP
        int middle = low + (high - low) / 2;
        if (sorted[middle] == key)
            return middle;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle - 1;
    }
    return -1;
}

void insertion_sort(int *values, int count)
{
    for (int i = 1; i < count; i++) {  // LOOP
        int held = values[i];
        int j = i;
        while (j > 0 && values[j - 1] > held) {  // LOOP
            values[j] = values[j - 1];
            j--;
        }
        values[j] = held;
    }
}

void bubble_sort(int *values, int count)
{
    int swapped;
    do {
        swapped = 0;
        for (int i = 1; i < count; i++) {  // LOOP
            if (values[i - 1] > values[i]) {
                int held = values[i];
                values[i] = values[i - 1];
                values[i - 1] = held;
                swapped = 1;
            }
        }
    } while (swapped);  // LOOP
}

int digits(unsigned long number, char *text)
{
    int count = 0;
    do {
        text[count++] = (char)('0' + number % 10);
        number /= 10;
    } while (number);  // LOOP
    return count;
}

unsigned gcd(unsigned a, unsigned b)
{
    while (b) {  // LOOP
        unsigned rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

int collatz(unsigned long n)
{
    int steps = 0;
    for (; n != 1; steps++) {  // LOOP
        if (n & 1)
            n = 3 * n + 1;
        else
            n /= 2;
    }
    return steps;
}

void sieve(char *composite, int limit)
{
    for (int i = 2; i * i < limit; i++) {  // LOOP
        if (composite[i])
            continue;
        for (int j = i * i; j < limit; j += i)  // LOOP
            composite[j] = 1;
    }
}

int first_negative(const double *values, int count)
{
    int i;
    for (i = 0; i < count; i++) {  // LOOP
        use(i);
        if (values[i] < 0)
            break;
    }
    return i;
}

int locate(int **rows, int height, int width, int key)
{
    for (int y = 0; y < height; y++)     // LOOP
        for (int x = 0; x < width; x++)  // LOOP
            if (rows[y][x] == key)
                goto found;
    return -1;
found:
    use(key);
    return 0;
}

long interpret(const unsigned char *code, int size)
{
    long value = 0;
    for (int at = 0; at < size; at++) {  // LOOP
        switch (code[at]) {
        case 0:
            value++;
            break;
        case 1:
            value *= 3;
            break;
        case 2:
            use(value);
            break;
        case 3:
            value ^= code[++at];
            break;
        case 4:
            value >>= 1;
            continue;
        case 5:
            return value;
        default:
            value = -value;
        }
    }
    return value;
}

static inline unsigned hash(const char *text)
{
    unsigned value = 5381;
    while (*text)  // LOOP
        value = value * 33 + (unsigned char)*text++;
    return value;
}

unsigned hash_all(char **words, int count)
{
    unsigned mixed = 0;
    for (int i = 0; i < count; i++)  // LOOP
        mixed ^= hash(words[i]);
    return mixed;
}

static inline int is_space(char letter)
{
    return letter == ' ' || letter == '\t';
}

static inline int at_end(const char *text)
{
    if (*text == 0)
        return 1;
    return *text == '\n';
}

int count_words(const char *text)
{
    int words = 0;
    while (!at_end(text)) {  // LOOP
        words++;
        while (is_space(*text))  // LOOP
            text++;
        while (!at_end(text) && !is_space(*text))  // LOOP
            text++;
    }
    return words;
}

void drain(void)
{
    int token;
    while ((token = next_token()) != EOF)  // LOOP
        use(token);
}

void reverse(char *text, int size)
{
    for (int i = 0, j = size - 1; i < j; i++, j--) {  // LOOP
        char held = text[i];
        text[i] = text[j];
        text[j] = held;
    }
}

void merge(const int *a, int m, const int *b, int n, long *out)
{
    int i = 0;
    int j = 0;
    while (i < m && j < n)  // LOOP
        *out++ = a[i] < b[j] ? a[i++] : b[j++];
    while (i < m)  // LOOP
        *out++ = a[i++];
    while (j < n)  // LOOP
        *out++ = b[j++];
}

unsigned crc(const unsigned char *bytes, size_t size, int bits)
{
    unsigned value = ~0U;
    while (size--) {  // LOOP
        value ^= *bytes++;
        for (int bit = 0; bit < bits; bit++)  // LOOP
            value = value >> 1 ^ (value & 1 ? 0xedb88320 : 0);
    }
    return ~value;
}

double root(double x)
{
    double guess = x;
    double last;
    do {
        last = guess;
        guess = (guess + x / guess) / 2;
    } while (last - guess > 1e-9);  // LOOP
    return guess;
}

void release(Node *node)
{
    for (Node *next; node; node = next) {  // LOOP
        next = node->next;
        free(node);
    }
}

void stencil(int n, float *to, const float *from, int sweeps)
{
    for (int sweep = 0; sweep < sweeps; sweep++) {  // LOOP
        for (int i = 1; i < n - 1; i++)             // LOOP
            to[i] = (from[i - 1] + from[i] + from[i + 1]) / 3;
        use(sweep);
    }
}

void checked(const int *values, int count)
{
    for (int i = count - 1; i >= 0; i--) {  // LOOP
        if (values[i] < 0) {
            fprintf(stderr, "negative at %d\n", i);
            abort();
        }
        use(values[i]);
    }
}

int lookup(char **names, const char *name)
{
    for (char **each = names; *each; each++)  // LOOP
        if (strcmp(*each, name) == 0)
            return (int)(each - names);
    return -1;
}

#define EACH_NODE(node, list) for (const Node *node = (list); node; node = node->next)

void visit(const Node *list)
{
    EACH_NODE(node, list)  // LOOP
    {
        use(node->key);
    }
}

void serve(void)
{
    for (;;) {  // LOOP
        int token = next_token();
        if (token == EOF)
            break;
        use(token);
    }
}

void sift_down(int *heap, int count, int at)
{
    for (int child = 2 * at + 1; child < count; child = 2 * at + 1) {  // LOOP
        if (child + 1 < count && heap[child + 1] > heap[child])
            child++;
        if (heap[at] >= heap[child])
            return;
        int held = heap[at];
        heap[at] = heap[child];
        heap[child] = held;
        at = child;
    }
}

long power(long base, unsigned exponent, long modulus)
{
    long result = 1;
    for (; exponent; exponent >>= 1) {  // LOOP
        if (exponent & 1)
            result = result * base % modulus;
        base = base * base % modulus;
    }
    return result;
}

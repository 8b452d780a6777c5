// Each line that ends in LOOP is one that a loop should be reported at.
#include <deque>
#include <istream>
#include <list>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

void use(long value);
void use(const std::string &text);

struct Shape {
    virtual ~Shape() = default;
    virtual double area() const = 0;
};

double total_area(const std::vector<std::unique_ptr<Shape>> &shapes)
{
    double total = 0;
    for (const auto &shape : shapes)  // LOOP
        total += shape->area();
    return total;
}

long sum(const std::vector<int> &values)
{
    long total = 0;
    for (int value : values)  // LOOP
        total += value;
    return total;
}

void scale(std::vector<double> &values, double factor)
{
    for (size_t i = 0; i < values.size(); ++i)  // LOOP
        values[i] *= factor;
}

long sum_list(const std::list<long> &values)
{
    long total = 0;
    for (auto at = values.begin(); at != values.end(); ++at)  // LOOP
        total += *at;
    return total;
}

void show(const std::map<std::string, int> &counts)
{
    for (const auto &entry : counts) {  // LOOP
        use(entry.first);
        use(entry.second);
    }
}

long weigh(const std::unordered_map<int, long> &weights)
{
    long total = 0;
    for (const auto &entry : weights)  // LOOP
        if (entry.first > 0)
            total += entry.second;
    return total;
}

long sum_queue(const std::deque<int> &queue)
{
    long total = 0;
    for (int value : queue)  // LOOP
        total += value;
    return total;
}

double trace_of_product(const std::vector<std::vector<double>> &a,
                        const std::vector<std::vector<double>> &b)
{
    double total = 0;
    for (size_t i = 0; i < a.size(); ++i)         // LOOP
        for (size_t j = 0; j < a[i].size(); ++j)  // LOOP
            total += a[i][j] * b[j][i];
    return total;
}

int vowels(const std::string &text)
{
    int count = 0;
    for (char letter : text)  // LOOP
        if (letter == 'a' || letter == 'e' || letter == 'o')
            ++count;
    return count;
}

void read_lines(std::istream &in)
{
    std::string line;
    while (std::getline(in, line))  // LOOP
        use(line);
}

std::vector<int> squares(int count)
{
    std::vector<int> result;
    for (int i = 0; i < count; ++i)  // LOOP
        result.push_back(i * i);
    return result;
}

void unwind(std::vector<long> &stack)
{
    while (!stack.empty()) {  // LOOP
        use(stack.back());
        stack.pop_back();
    }
}

int survivors(const std::vector<long> &jobs)
{
    int count = 0;
    for (long job : jobs) {  // LOOP
        try {
            use(job);
            ++count;
        } catch (const std::exception &) {
            use(-1);
        }
    }
    return count;
}

void label(int count, const std::string &prefix)
{
    for (int i = 0; i < count; ++i) {  // LOOP
        std::string name = prefix + "x";
        use(name);
    }
}

void validate(const std::vector<int> &values)
{
    for (size_t i = 0; i != values.size(); ++i) {  // LOOP
        if (values.at(i) < 0)
            throw std::runtime_error("negative");
        use(values[i]);
    }
}

template <typename T> T largest(const T *values, int count)
{
    T best = values[0];
    for (int i = 1; i < count; ++i)  // LOOP
        if (best < values[i])
            best = values[i];
    return best;
}

double largest_of_both(const int *a, const double *b, int count)
{
    return largest(a, count) + largest(b, count);
}

template <typename Action> static void repeat(int times, Action action)
{
    for (int i = 0; i < times; ++i)  // LOOP
        action(i);
}

void grid(int rows, int columns)
{
    repeat(rows, [&](int row) {
        for (int column = 0; column < columns; ++column)  // LOOP
            use(row * column);
    });
}

namespace graph
{
class Sets
{
  public:
    int root(int item) const
    {
        while (parents_[item] != item)  // LOOP
            item = parents_[item];
        return item;
    }
    int count() const;
    void compress(int item);

  private:
    std::vector<int> parents_;
};

int Sets::count() const
{
    int roots = 0;
    for (size_t i = 0; i < parents_.size(); ++i)  // LOOP
        roots += root(int(i)) == int(i);
    return roots;
}

void Sets::compress(int item)
{
    const int top = root(item);
    do {
        int next = parents_[item];
        parents_[item] = top;
        item = next;
    } while (item != top);  // LOOP
}

void flood(const std::vector<std::vector<int>> &edges, std::vector<char> &seen, int *queue)
{
    int head = 0;
    int tail = 1;
    while (head < tail) {                      // LOOP
        for (int to : edges[queue[head++]]) {  // LOOP
            if (seen[to])
                continue;
            seen[to] = 1;
            queue[tail++] = to;
        }
    }
}
}  // namespace graph

struct Steps {
    struct Iterator {
        long at, step;
        long operator*() const
        {
            return at;
        }
        void operator++()
        {
            at += step;
        }
        bool operator!=(const Iterator &end) const
        {
            return at < end.at;
        }
    };
    long from, to, step;
    Iterator begin() const
    {
        return {from, step};
    }
    Iterator end() const
    {
        return {to, step};
    }
};

void stride(long from, long to, long step)
{
    for (long at : Steps{from, to, step})  // LOOP
        use(at);
}

int pieces(const std::string &text)
{
    int count = 0;
    for (size_t at = text.find(','); at != std::string::npos; at = text.find(',', at + 1))  // LOOP
        ++count;
    return count;
}

void drop_odd(std::list<int> &values)
{
    auto at = values.begin();
    while (at != values.end()) {  // LOOP
        if (*at % 2)
            at = values.erase(at);
        else
            ++at;
    }
}

void backwards(const std::vector<long> &values)
{
    for (auto at = values.rbegin(); at != values.rend(); ++at)  // LOOP
        use(*at);
}

bool contains(const std::vector<std::string> &words, const std::string &word)
{
    for (const std::string &each : words)  // LOOP
        if (each == word)
            return true;
    return false;
}

int distance(const std::string &a, const std::string &b, int *row)
{
    for (size_t j = 0; j <= b.size(); ++j)  // LOOP
        row[j] = int(j);
    for (size_t i = 1; i <= a.size(); ++i) {  // LOOP
        int corner = row[0]++;
        for (size_t j = 1; j <= b.size(); ++j) {  // LOOP
            int above = row[j];
            row[j] = std::min(std::min(above, row[j - 1]) + 1, corner + (a[i - 1] != b[j - 1]));
            corner = above;
        }
    }
    return row[b.size()];
}

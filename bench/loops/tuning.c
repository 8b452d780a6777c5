// The loops that the pipeline model was tuned on.
#include "kernel.h"

KERNEL(saxpy, f32, f32, f32, 1)
{
    f32 k = c[0];
    for (long i = 0; i < n; i++)
        a[i] += k * b[i];
}

KERNEL(triad, f64, f64, f64, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i] + 3.0 * c[i];
}

KERNEL(scale, f32, f32, f32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i] * 1.5f;
}

KERNEL(vector_add, i32, i32, i32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i] + c[i];
}

KERNEL(dot_float, f32, f32, f32, 1)
{
    f32 s = 0;
    for (long i = 0; i < n; i++)
        s += b[i] * c[i];
    a[0] = s;
}

KERNEL(dot_double, f64, f64, f64, 1)
{
    f64 s = 0;
    for (long i = 0; i < n; i++)
        s += b[i] * c[i];
    a[0] = s;
}

KERNEL(dot_short, i32, i16, i16, 1)
{
    i32 s = 0;
    for (long i = 0; i < n; i++)
        s += b[i] * c[i];
    a[0] = s;
}

KERNEL(kahan, f64, f64, f64, 1)
{
    f64 s = 0, e = 0;
    for (long i = 0; i < n; i++) {
        f64 y = b[i] - e, t = s + y;
        e = (t - s) - y;
        s = t;
    }
    a[0] = s;
}

KERNEL(manhattan, f64, f64, f64, 1)
{
    f64 s = 0;
    for (long i = 0; i < n; i++)
        s += __builtin_fabs(b[i] - c[i]);
    a[0] = s;
}

KERNEL(abs_differences, u8, u8, u8, 1)
{
    int s = 0;
    for (long i = 0; i < n; i++)
        s += __builtin_abs(b[i] - c[i]);
    keep = s;
}

KERNEL(prefix_sum, u32, u32, u32, 1)
{
    for (long i = 0; i < n; i++)
        a[i + 1] = a[i] + b[i];
}

KERNEL(prefix_float, f32, f32, f32, 1)
{
    f32 s = 0;
    for (long i = 0; i < n; i++) {
        s += b[i];
        a[i] = s;
    }
}

KERNEL(delta_encode, i16, i16, i16, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i + 1] - b[i];
}

KERNEL(unzigzag_sum, i64, u64, u64, 1)
{
    u64 s = 0;
    for (long i = 0; i < n; i++) {
        s += (b[i] >> 1) ^ -(b[i] & 1);
        a[i] = s;
    }
}

KERNEL(stencil5, f32, f32, f32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = 0.2f * (b[i] + b[i + 1] + b[i + 2] + c[i] + c[i + 16]);
}

KERNEL(fir4, f32, f32, f32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = c[0] * b[i] + c[1] * b[i + 1] + c[2] * b[i + 2] + c[3] * b[i + 3];
}

KERNEL(fir_short, i16, i16, i16, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = (3 * b[i] + 10 * b[i + 1] + 3 * b[i + 2] + 8) >> 4;
}

KERNEL(biquad, f32, f32, f32, 1)
{
    f32 p = 0, q = 0;
    for (long i = 0; i < n; i++) {
        f32 y = 0.2f * b[i] + p;
        p = 0.4f * b[i] + 0.3f * y + q;
        q = 0.2f * b[i] - 0.1f * y;
        a[i] = y;
    }
}

KERNEL(gauss_seidel, f32, f32, f32, 1)
{
    for (long i = 0; i < n; i++)
        a[i + 1] = 0.3f * (a[i] + a[i + 2] + b[i]);
}

KERNEL(lagged_product, f64, f64, f64, 1)
{
    for (long i = 0; i < n; i++)
        a[i + 4] = a[i] * 0.5 + b[i];
}

KERNEL(horner, f64, f64, f64, 1)
{
    f64 s = 0, x = c[0] - 1;
    for (long i = 0; i < n; i++)
        s = s * x + b[i];
    a[0] = s;
}

KERNEL(polynomial, f32, f32, f32, 1)
{
    for (long i = 0; i < n; i++) {
        f32 x = b[i];
        a[i] = 1 + x * (0.9f + x * (0.5f + x * (0.16f + x * (0.04f + x * 0.008f))));
    }
}

KERNEL(divide_float, f32, f32, f32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i] / c[i];
}

KERNEL(hypotenuse, f64, f64, f64, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = __builtin_sqrt(b[i] * b[i] + c[i] * c[i]);
}

KERNEL(butterfly, f64, f64, f64, 1)
{
    for (long i = 0; i < n; i++) {
        f64 t = b[i] * c[i], u = a[i];
        a[i] = (u + t) * 0.5;
        b[i] = (u - t) * 0.5;
    }
}

KERNEL(rotate_plane, f32, f32, f32, 1)
{
    for (long i = 0; i < n; i++) {
        f32 x = a[i], y = b[i];
        a[i] = 0.8f * x + 0.6f * y;
        b[i] = 0.8f * y - 0.6f * x;
    }
}

KERNEL(transform_points, f64, f64, f64, 2)
{
    for (long i = 0; i < n; i++) {
        a[2 * i] = c[0] * b[2 * i] + c[1] * b[2 * i + 1] + c[2];
        a[2 * i + 1] = c[3] * b[2 * i] + c[4] * b[2 * i + 1] + c[5];
    }
}

KERNEL(leapfrog, f64, f64, f64, 1)
{
    for (long i = 0; i < n; i++) {
        b[i] += 0.001 * (c[i] - a[i]);
        a[i] += 0.001 * b[i];
    }
}

KERNEL(adam, f32, f32, f32, 1)
{
    for (long i = 0; i < n; i++) {
        c[i] = 0.99f * c[i] + 0.01f * b[i] * b[i];
        a[i] -= 0.001f * b[i] / (__builtin_sqrtf(c[i]) + 1e-8f);
    }
}

KERNEL(oscillator, f64, f64, f64, 1)
{
    f64 x = b[0], y = b[1];
    for (long i = 0; i < n; i++) {
        f64 t = 0.8 * x - 0.6 * y;
        y = 0.6 * x + 0.8 * y;
        x = t;
        a[i] = x;
    }
}

KERNEL(integrate, f64, f64, f64, 1)
{
    f64 s = 0, h = b[0] / 4096;
    for (long i = 0; i < n; i++) {
        f64 x = ((int)i + 0.5) * h;
        s += 4 / (1 + x * x);
    }
    a[0] = s;
}

KERNEL(int_to_float, f32, i32, i32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i] * (1.0f / 65536);
}

KERNEL(long_to_double, f64, i64, i64, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = (f64)b[i] + 0.5;
}

KERNEL(narrow_double, f32, f64, f64, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = (f32)(b[i] - c[i]);
}

KERNEL(dequantize, f32, i8, f32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = (b[i] - 3) * c[i];
}

KERNEL(table_lerp, f32, f32, f32, 1)
{
    for (long i = 0; i < n; i++) {
        f32 v = b[i] * 100;
        i32 k = (i32)v;
        a[i] = c[k] + (v - k) * (c[k + 1] - c[k]);
    }
}

KERNEL(fnv1a, u8, u8, u8, 1)
{
    u32 h = 2166136261u;
    for (long i = 0; i < n; i++)
        h = (h ^ b[i]) * 16777619u;
    keep = h;
}

KERNEL(one_at_a_time, u8, u8, u8, 1)
{
    u32 h = 0;
    for (long i = 0; i < n; i++) {
        h += b[i];
        h += h << 10;
        h ^= h >> 6;
    }
    keep = h;
}

KERNEL(murmur_block, u32, u32, u32, 1)
{
    u32 h = 0;
    for (long i = 0; i < n; i++) {
        u32 k = b[i] * 0xcc9e2d51u;
        h ^= ROTATE32(k, 15) * 0x1b873593u;
        h = ROTATE32(h, 13) * 5 + 0xe6546b64u;
    }
    a[0] = h;
}

KERNEL(wide_multiply_hash, u64, u64, u64, 1)
{
    u64 h = 1;
    for (long i = 0; i < n; i++) {
        u128 p = (u128)(b[i] ^ h) * (c[i] ^ 0xa0761d6478bd642fu);
        h = (u64)p ^ (u64)(p >> 64);
    }
    a[0] = h;
}

KERNEL(tea, u32, u32, u32, 1)
{
    u32 p = b[0], q = b[1], s = 0;
    for (long i = 0; i < n; i++) {
        s += 0x9e3779b9;
        p += ((q << 4) + c[0]) ^ (q + s) ^ ((q >> 5) + c[1]);
        q += ((p << 4) + c[2]) ^ (p + s) ^ ((p >> 5) + c[3]);
    }
    a[0] = p ^ q;
}

KERNEL(crc_table, u32, u8, u32, 1)
{
    u32 r = ~0u;
    for (long i = 0; i < n; i++)
        r = c[(r ^ b[i]) & 255] ^ r >> 8;
    a[0] = r;
}

KERNEL(crc_bits, u32, u32, u32, 1)
{
    u32 r = b[0];
    for (long i = 0; i < n; i++)
        r = r >> 1 ^ (0xedb88320u & -(r & 1));
    a[0] = r;
}

KERNEL(fletcher, u16, u16, u16, 1)
{
    u32 p = 0, q = 0;
    for (long i = 0; i < n; i++) {
        p += b[i];
        q += p;
    }
    keep = p ^ q;
}

KERNEL(ones_complement, u64, u64, u64, 1)
{
    u64 s = 0;
    for (long i = 0; i < n; i++) {
        s += b[i];
        s += s < b[i];
    }
    a[0] = s;
}

KERNEL(rolling_hash, u32, u8, u8, 1)
{
    u32 h = 0;
    for (long i = 0; i < n; i++) {
        h = h * 257 + b[i + 16] - b[i] * 0x10001001u;
        a[i] = h;
    }
}

KERNEL(temper, u32, u32, u32, 1)
{
    for (long i = 0; i < n; i++) {
        u32 y = b[i];
        y ^= y >> 11;
        y ^= y << 7 & 0x9d2c5680u;
        y ^= y << 15 & 0xefc60000u;
        a[i] = y ^ y >> 18;
    }
}

KERNEL(modular_product, u32, u32, u32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = (u64)b[i] * c[i] % 998244353;
}

KERNEL(divide_by_seven, i32, i32, i32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i] / 7;
}

KERNEL(remainder_int, u32, u32, u32, 1)
{
    u32 d = c[0] >> 12 | 1;
    for (long i = 0; i < n; i++)
        a[i] = b[i] % d;
}

KERNEL(split_digits, u8, u16, u8, 1)
{
    for (long i = 0; i < n; i++) {
        a[i] = '0' + b[i] % 10;
        c[i] = b[i] / 10;
    }
}

KERNEL(parse_digits, u8, u8, u8, 1)
{
    u64 v = 0;
    for (long i = 0; i < n; i++)
        v = v * 10 + (b[i] - '0');
    keep = v;
}

KERNEL(big_multiply, u64, u64, u64, 1)
{
    u64 k = 0, m = c[0];
    for (long i = 0; i < n; i++) {
        u128 s = (u128)b[i] * m + a[i] + k;
        a[i] = s;
        k = s >> 64;
    }
}

KERNEL(big_decimal, u32, u32, u32, 1)
{
    u64 k = 0;
    for (long i = 0; i < n; i++) {
        k += (u64)b[i] * 1234;
        a[i] = k % 1000000000;
        k /= 1000000000;
    }
}

KERNEL(bitset_difference, u64, u64, u64, 1)
{
    u64 any = 0;
    for (long i = 0; i < n; i++) {
        a[i] = b[i] & ~c[i];
        any |= a[i];
    }
    keep = any;
}

KERNEL(test_bits, u16, u16, u64, 1)
{
    u32 s = 0;
    for (long i = 0; i < n; i++)
        s += c[b[i] >> 6 & 255] >> (b[i] & 63) & 1;
    keep = s;
}

KERNEL(shift_and, u8, u8, u32, 1)
{
    u32 s = 0, hits = 0;
    for (long i = 0; i < n; i++) {
        s = (s << 1 | 1) & c[b[i]];
        hits += s >> 7 & 1;
    }
    keep = hits;
}

KERNEL(count_characters, u8, u8, u8, 1)
{
    int k = 0;
    for (long i = 0; i < n; i++)
        k += (b[i] & 0xc0) != 0x80;
    keep = k;
}

KERNEL(translate, u8, u8, u8, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = c[b[i]];
}

KERNEL(base64, u8, u8, u8, 4)
{
    for (long i = 0; i < n; i++) {
        u32 v = b[3 * i] << 16 | b[3 * i + 1] << 8 | b[3 * i + 2];
        a[4 * i] = c[v >> 18];
        a[4 * i + 1] = c[v >> 12 & 63];
        a[4 * i + 2] = c[v >> 6 & 63];
        a[4 * i + 3] = c[v & 63];
    }
}

KERNEL(chase, u32, u32, u32, 1)
{
    u32 at = 0;
    for (long i = 0; i < n; i++)
        at = b[at & 1023];
    a[0] = at;
}

KERNEL(tree_descent, u32, u32, u32, 1)
{
    u32 k = 1, key = c[0];
    for (long i = 0; i < n; i++)
        k = (2 * k + (b[k] < key)) & 1023;
    a[0] = k;
}

KERNEL(gather, f32, f32, u32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = b[c[i] & 1023];
}

KERNEL(sparse_dot, f64, f64, u16, 1)
{
    f64 s = 0;
    for (long i = 0; i < n; i++)
        s += b[i] * a[c[i] & 511];
    keep = s;
}

KERNEL(scatter, u32, u32, u16, 1)
{
    for (long i = 0; i < n; i++)
        a[c[i] & 1023] = b[i];
}

KERNEL(merge_step, i32, i32, i32, 1)
{
    long p = 0, q = 0;
    for (long i = 0; i < n; i++) {
        int first = b[p] < c[q];
        a[i] = first ? b[p] : c[q];
        p += first;
        q += !first;
    }
}

KERNEL(find_int, i32, i32, i32, 1)
{
    long i = 0;
    while (i < n && b[i] != 12345)
        i++;
    keep = i;
}

KERNEL(find_pair, u8, u8, u8, 1)
{
    long i = 0;
    while (i < n && (b[i] << 16 | b[i + 1] << 8 | b[i + 2]) != 1)
        i++;
    keep = i;
}

KERNEL(checked_sum, i32, i32, i32, 1)
{
    i64 s = 0;
    for (long i = 0; i < n; i++) {
        if (__builtin_add_overflow(s, (i64)b[i], &s))
            return;
    }
    keep = s;
}

KERNEL(deinterleave, f32, f32, f32, 2)
{
    for (long i = 0; i < n; i++) {
        a[i] = b[2 * i];
        c[i] = b[2 * i + 1];
    }
}

KERNEL(grey, u8, u8, u8, 4)
{
    for (long i = 0; i < n; i++)
        a[i] = (77 * b[4 * i] + 150 * b[4 * i + 1] + 29 * b[4 * i + 2]) >> 8;
}

KERNEL(average, u8, u8, u8, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = (b[i] + c[i] + 1) >> 1;
}

KERNEL(rgb565, u16, u32, u32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = (b[i] >> 8 & 0xf800) | (b[i] >> 5 & 0x7e0) | (b[i] >> 3 & 31);
}

KERNEL(unfilter, u8, u8, u8, 1)
{
    for (long i = 0; i < n; i++)
        a[i + 4] = b[i] + ((a[i] + c[i]) >> 1);
}

KERNEL(gradient, i16, u8, u8, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = __builtin_abs(b[i + 2] - b[i] + 2 * (c[i + 2] - c[i]));
}

KERNEL(fixed_gain, i16, i16, i16, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i] * c[i] >> 15;
}

KERNEL(edit_distance, u32, u32, u8, 1)
{
    for (long i = 0; i < n; i++) {
        u32 p = b[i] + (c[i] != 'e'), q = b[i + 1] + 1, r = a[i] + 1;
        p = q < p ? q : p;
        a[i + 1] = r < p ? r : p;
    }
}

KERNEL(tally_in_memory, u64, u32, u32, 1)
{
    volatile u64 *t = a;
    for (long i = 0; i < n; i++) {
        t[0] += b[i];
        t[1] += 1;
    }
}

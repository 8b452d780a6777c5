// The loops that the pipeline model is judged on. One list of kernels was split at random into
// these and tuning.c. Never change the model because of a result here.
#include "kernel.h"

KERNEL(daxpby, f64, f64, f64, 1)
{
    f64 p = c[0], q = c[1] - 1;
    for (long i = 0; i < n; i++)
        a[i] = p * b[i] + q * a[i];
}

KERNEL(dot_bytes, i32, u8, i8, 1)
{
    i32 s = 0;
    for (long i = 0; i < n; i++)
        s += b[i] * c[i];
    a[0] = s;
}

KERNEL(sum_long, u64, u64, u64, 1)
{
    u64 s = 0;
    for (long i = 0; i < n; i++)
        s += b[i];
    a[0] = s;
}

KERNEL(sum_bytes, u8, u8, u8, 1)
{
    u32 s = 0;
    for (long i = 0; i < n; i++)
        s += b[i];
    keep = s;
}

KERNEL(sum_squares, f32, f32, f32, 1)
{
    f64 s = 0;
    for (long i = 0; i < n; i++)
        s += (f64)b[i] * b[i];
    a[0] = s;
}

KERNEL(welford, f64, f64, f64, 1)
{
    f64 m = 0, v = 0;
    for (long i = 0; i < n; i++) {
        f64 d = b[i] - m;
        m += d / (i + 1);
        v += d * (b[i] - m);
    }
    a[0] = v;
}

KERNEL(distance, f32, f32, f32, 1)
{
    f32 s = 0;
    for (long i = 0; i < n; i++) {
        f32 d = b[i] - c[i];
        s += d * d;
    }
    a[0] = s;
}

KERNEL(max_int, i32, i32, i32, 1)
{
    i32 m = b[0];
    for (long i = 0; i < n; i++)
        m = b[i] > m ? b[i] : m;
    a[0] = m;
}

KERNEL(min_max_float, f32, f32, f32, 1)
{
    f32 lo = b[0], hi = b[0];
    for (long i = 0; i < n; i++) {
        lo = b[i] < lo ? b[i] : lo;
        hi = b[i] > hi ? b[i] : hi;
    }
    a[0] = hi - lo;
}

KERNEL(min_long, i64, i64, i64, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i] < c[i] ? b[i] : c[i];
}

KERNEL(clamp_short, i16, i32, i32, 1)
{
    for (long i = 0; i < n; i++) {
        i32 v = b[i] >> 12;
        v = v < -32768 ? -32768 : v;
        a[i] = v > 32767 ? 32767 : v;
    }
}

KERNEL(relu, f32, f32, f32, 1)
{
    for (long i = 0; i < n; i++) {
        f32 v = b[i] * c[i] - 0.5f;
        a[i] = v > 0 ? v : 0;
    }
}

KERNEL(zigzag, u32, i32, i32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = ((u32)b[i] << 1) ^ (b[i] >> 31);
}

KERNEL(stencil3, f64, f64, f64, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = 0.25 * b[i] + 0.5 * b[i + 1] + 0.25 * b[i + 2];
}

KERNEL(smooth, f64, f64, f64, 1)
{
    f64 s = 0;
    for (long i = 0; i < n; i++) {
        s = 0.9 * s + 0.1 * b[i];
        a[i] = s;
    }
}

KERNEL(tridiagonal, f64, f64, f64, 1)
{
    for (long i = 0; i < n; i++)
        a[i + 1] = (c[i] - 1) * (b[i] - a[i]);
}

KERNEL(lagged_sum, u32, u32, u32, 1)
{
    for (long i = 0; i < n; i++)
        a[i + 5] = a[i] + a[i + 3];
}

KERNEL(rational, f64, f64, f64, 1)
{
    for (long i = 0; i < n; i++) {
        f64 x = b[i], s = x * x;
        a[i] = x * (27 + s) / (27 + 9 * s);
    }
}

KERNEL(hydro, f64, f64, f64, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = 0.5 + b[i] * (1.1 * c[i + 10] + 1.3 * c[i + 11]);
}

KERNEL(state_equation, f64, f64, f64, 1)
{
    f64 r = c[0], t = c[1];
    for (long i = 0; i < n; i++)
        a[i] = b[i] + r * (c[i] + r * c[i + 1]) +
               t * (b[i + 3] + r * (b[i + 2] + r * b[i + 1]) + t * (b[i + 6] + r * b[i + 5]));
}

KERNEL(harmonic, f64, f64, f64, 1)
{
    f64 s = 0;
    for (long i = 0; i < n; i++)
        s += 1.0 / b[i];
    a[0] = s;
}

KERNEL(normalize, f32, f32, f32, 2)
{
    for (long i = 0; i < n; i++) {
        f32 x = b[2 * i], y = b[2 * i + 1], r = 1 / __builtin_sqrtf(x * x + y * y);
        a[2 * i] = x * r;
        a[2 * i + 1] = y * r;
    }
}

KERNEL(gravity, f32, f32, f32, 1)
{
    f32 p = 0, q = 0;
    for (long i = 0; i < n; i++) {
        f32 x = b[i] - 3, y = c[i] - 4, d = x * x + y * y, f = 1 / (d * __builtin_sqrtf(d));
        p += x * f;
        q += y * f;
    }
    a[0] = p + q;
}

KERNEL(lennard_jones, f64, f64, f64, 1)
{
    f64 e = 0;
    for (long i = 0; i < n; i++) {
        f64 r = 1 / (b[i] * b[i]), s = r * r * r;
        e += s * (s - 1);
        a[i] = s * (s - 0.5) * r;
    }
    keep = e;
}

KERNEL(complex_multiply, f32, f32, f32, 2)
{
    for (long i = 0; i < n; i++) {
        a[2 * i] = b[2 * i] * c[2 * i] - b[2 * i + 1] * c[2 * i + 1];
        a[2 * i + 1] = b[2 * i] * c[2 * i + 1] + b[2 * i + 1] * c[2 * i];
    }
}

KERNEL(complex_norm, f64, f64, f64, 2)
{
    for (long i = 0; i < n; i++)
        a[i] = b[2 * i] * b[2 * i] + b[2 * i + 1] * b[2 * i + 1];
}

KERNEL(cross_product, f32, f32, f32, 3)
{
    for (long i = 0; i < n; i++) {
        const f32 *u = b + 3 * i, *v = c + 3 * i;
        a[3 * i] = u[1] * v[2] - u[2] * v[1];
        a[3 * i + 1] = u[2] * v[0] - u[0] * v[2];
        a[3 * i + 2] = u[0] * v[1] - u[1] * v[0];
    }
}

KERNEL(logistic_map, f32, f32, f32, 1)
{
    f32 x = b[0] - 1;
    for (long i = 0; i < n; i++) {
        x = 3.7f * x * (1 - x);
        a[i] = x;
    }
}

KERNEL(regression, f64, f64, f64, 1)
{
    f64 x = 0, y = 0, p = 0, q = 0;
    for (long i = 0; i < n; i++) {
        x += b[i];
        y += c[i];
        p += b[i] * c[i];
        q += b[i] * b[i];
    }
    a[0] = (n * p - x * y) / (n * q - x * x);
}

KERNEL(lerp, f32, f32, f32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i] + (c[i] - b[i]) * 0.3f;
}

KERNEL(float_to_short, i16, f32, f32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = (i16)(i32)(b[i] * 8191.0f);
}

KERNEL(fraction, f64, f64, f64, 1)
{
    for (long i = 0; i < n; i++) {
        f64 v = b[i] * 100;
        a[i] = v - (i32)v;
    }
}

KERNEL(djb2, u8, u8, u8, 1)
{
    u64 h = 5381;
    for (long i = 0; i < n; i++)
        h = h * 33 + b[i];
    keep = h;
}

KERNEL(two_lane_hash, u64, u64, u64, 2)
{
    u64 p = 1, q = 2;
    for (long i = 0; i < n; i++) {
        p += b[2 * i] * 0xc2b2ae3d27d4eb4fu;
        q += b[2 * i + 1] * 0xc2b2ae3d27d4eb4fu;
        p = ROTATE64(p, 31) * 0x9e3779b185ebca87u;
        q = ROTATE64(q, 31) * 0x9e3779b185ebca87u;
    }
    a[0] = p ^ q;
}

KERNEL(mix_keys, u64, u64, u64, 1)
{
    for (long i = 0; i < n; i++) {
        u64 z = b[i];
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
        z = (z ^ z >> 27) * 0x94d049bb133111ebu;
        a[i] = z ^ z >> 31;
    }
}

KERNEL(mix_ints, u32, u32, u32, 1)
{
    for (long i = 0; i < n; i++) {
        u32 z = b[i];
        z = (z ^ z >> 16) * 0x45d9f3bu;
        a[i] = z ^ z >> 16;
    }
}

KERNEL(sip_round, u64, u64, u64, 1)
{
    u64 p = 1, q = 2, r = 3, s = 4;
    for (long i = 0; i < n; i++) {
        s ^= b[i];
        p += q;
        q = ROTATE64(q, 13) ^ p;
        p = ROTATE64(p, 32);
        r += s;
        s = ROTATE64(s, 16) ^ r;
        p += s;
        s = ROTATE64(s, 21) ^ p;
        r += q;
        q = ROTATE64(q, 17) ^ r;
        r = ROTATE64(r, 32);
    }
    a[0] = p ^ q ^ r ^ s;
}

KERNEL(quarter_round, u32, u32, u32, 1)
{
    for (long i = 0; i < n; i++) {
        u32 p = a[i], q = b[i], r = c[i];
        p += q;
        r = ROTATE32(r ^ p, 16);
        q += r;
        p = ROTATE32(p ^ q, 12);
        a[i] = p;
        b[i] = q;
        c[i] = r;
    }
}

KERNEL(sha_schedule, u32, u32, u32, 1)
{
    for (long i = 0; i < n; i++) {
        u32 p = a[i + 1], q = a[i + 14];
        a[i + 16] = a[i] + a[i + 9] + (ROTATE32(p, 25) ^ ROTATE32(p, 14) ^ p >> 3) +
                    (ROTATE32(q, 15) ^ ROTATE32(q, 13) ^ q >> 10);
    }
}

KERNEL(sha1_round, u32, u32, u32, 1)
{
    u32 p = 1, q = 2, r = 3, s = 4, t = 5;
    for (long i = 0; i < n; i++) {
        u32 v = ROTATE32(p, 5) + ((q & r) | (~q & s)) + t + b[i] + 0x5a827999;
        t = s;
        s = r;
        r = ROTATE32(q, 30);
        q = p;
        p = v;
    }
    a[0] = p + q + r + s + t;
}

KERNEL(crc_sliced, u32, u32, u32, 1)
{
    u32 r = 0;
    for (long i = 0; i < n; i++) {
        r ^= b[i];
        r = c[r & 255] ^ c[256 + (r >> 8 & 255)] ^ c[512 + (r >> 16 & 255)] ^ c[768 + (r >> 24)];
    }
    a[0] = r;
}

KERNEL(adler, u8, u8, u8, 1)
{
    u32 p = 1, q = 0;
    for (long i = 0; i < n; i++) {
        p = (p + b[i]) % 65521;
        q = (q + p) % 65521;
    }
    keep = q << 16 | p;
}

KERNEL(xorshift, u64, u64, u64, 1)
{
    u64 x = b[0];
    for (long i = 0; i < n; i++) {
        x ^= x << 13;
        x ^= x >> 7;
        x ^= x << 17;
        a[i] = x;
    }
}

KERNEL(permuted_lcg, u32, u32, u32, 1)
{
    u64 s = b[0];
    for (long i = 0; i < n; i++) {
        u32 x = (s >> 18 ^ s) >> 27, r = s >> 59;
        s = s * 6364136223846793005u + 1;
        a[i] = x >> r | x << (-r & 31);
    }
}

KERNEL(twister, u32, u32, u32, 1)
{
    for (long i = 0; i < n; i++) {
        u32 y = (a[i] & 0x80000000u) | (a[i + 1] & 0x7fffffffu);
        a[i] = b[i] ^ y >> 1 ^ (-(y & 1) & 0x9908b0dfu);
    }
}

KERNEL(montgomery, u32, u32, u32, 1)
{
    for (long i = 0; i < n; i++) {
        u64 t = (u64)b[i] * c[i];
        a[i] = (t + (u64)((u32)t * 998244351u) * 998244353) >> 32;
    }
}

KERNEL(big_add, u64, u64, u64, 1)
{
    u64 k = 0;
    for (long i = 0; i < n; i++) {
        u128 s = (u128)b[i] + c[i] + k;
        a[i] = s;
        k = s >> 64;
    }
}

KERNEL(big_shift, u64, u64, u64, 1)
{
    int k = (c[0] & 31) + 1;
    for (long i = 0; i < n; i++)
        a[i] = b[i] >> k | b[i + 1] << (64 - k);
}

KERNEL(count_bits, u32, u32, u32, 1)
{
    u32 s = 0;
    for (long i = 0; i < n; i++) {
        u32 v = b[i];
        v -= v >> 1 & 0x55555555;
        v = (v & 0x33333333) + (v >> 2 & 0x33333333);
        s += ((v + (v >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
    }
    a[0] = s;
}

KERNEL(bit_lengths, u8, u32, u32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = 32 - __builtin_clz(b[i] | 1);
}

KERNEL(trailing_zeros, u64, u64, u64, 1)
{
    u64 s = 0;
    for (long i = 0; i < n; i++)
        s += __builtin_ctzll(b[i] | 1ull << 63);
    a[0] = s;
}

KERNEL(swap_bytes, u32, u32, u32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = __builtin_bswap32(b[i]);
}

KERNEL(morton, u32, u16, u16, 1)
{
    for (long i = 0; i < n; i++) {
        u32 v = b[i];
        v = (v | v << 8) & 0x00ff00ff;
        v = (v | v << 4) & 0x0f0f0f0f;
        v = (v | v << 2) & 0x33333333;
        a[i] = (v | v << 1) & 0x55555555;
    }
}

KERNEL(unpack_bits, u16, u8, u8, 1)
{
    for (long i = 0; i < n; i++) {
        u32 at = i * 5;
        a[i] = (b[at >> 3] | b[(at >> 3) + 1] << 8) >> (at & 7) & 31;
    }
}

KERNEL(xor_bytes, u8, u8, u8, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i] ^ c[i];
}

KERNEL(lower_case, u8, u8, u8, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i] + 32 * ((u8)(b[i] - 'A') < 26);
}

KERNEL(count_lines, u8, u8, u8, 1)
{
    long k = 0;
    for (long i = 0; i < n; i++)
        k += b[i] == '\n';
    keep = k;
}

KERNEL(to_hex, u8, u8, u8, 2)
{
    for (long i = 0; i < n; i++) {
        a[2 * i] = "0123456789abcdef"[b[i] >> 4];
        a[2 * i + 1] = "0123456789abcdef"[b[i] & 15];
    }
}

KERNEL(automaton, u8, u8, u8, 1)
{
    u32 s = 0;
    for (long i = 0; i < n; i++)
        s = c[(s & 15) * 256 + b[i]];
    keep = s;
}

KERNEL(histogram, u32, u8, u8, 1)
{
    for (long i = 0; i < n; i++)
        a[b[i]]++;
}

KERNEL(compact, i32, i32, i32, 1)
{
    long k = 0;
    for (long i = 0; i < n; i++) {
        a[k] = b[i];
        k += b[i] > 0;
    }
    keep = k;
}

KERNEL(find_negative, f64, f64, f64, 1)
{
    long i = 0;
    while (i < n && !(b[i] < 0))
        i++;
    keep = i;
}

KERNEL(checked_copy, u32, u32, u32, 1)
{
    for (long i = 0; i < n; i++) {
        if (b[i] == 7)
            return;
        a[i] = b[i] + 1;
    }
}

KERNEL(skip_missing, f64, f64, f64, 1)
{
    f64 s = 0;
    long k = 0;
    for (long i = 0; i < n; i++) {
        if (b[i] > 0) {
            s += b[i];
            k++;
        }
    }
    a[0] = s / k;
}

KERNEL(reverse, u32, u32, u32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = b[n - 1 - i];
}

KERNEL(swap_arrays, u64, u64, u64, 1)
{
    for (long i = 0; i < n; i++) {
        u64 t = a[i];
        a[i] = b[i];
        b[i] = t;
    }
}

KERNEL(interleave, i16, i16, i16, 2)
{
    for (long i = 0; i < n; i++) {
        a[2 * i] = b[i];
        a[2 * i + 1] = c[i];
    }
}

KERNEL(iota, i32, i32, i32, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = 3 * (i32)i + 1;
}

KERNEL(widen, u32, u8, u8, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i];
}

KERNEL(field_sum, i64, i64, i64, 4)
{
    i64 s = 0;
    for (long i = 0; i < n; i++)
        s += (b[4 * i] >> 20) * (b[4 * i + 2] >> 50);
    a[0] = s;
}

KERNEL(blend, u8, u8, u8, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = (b[i] * c[i] + a[i] * (255 - c[i])) / 255;
}

KERNEL(saturating_add, u8, u8, u8, 1)
{
    for (long i = 0; i < n; i++) {
        u32 s = b[i] + c[i];
        a[i] = s > 255 ? 255 : s;
    }
}

KERNEL(lifting, i32, i16, i16, 1)
{
    for (long i = 0; i < n; i++)
        a[i] = b[i] - ((c[i] + c[i + 1] + 2) >> 2);
}

KERNEL(relax, u32, u32, u32, 1)
{
    u32 k = c[0] >> 8;
    for (long i = 0; i < n; i++) {
        u32 v = k + b[i];
        a[i] = v < a[i] ? v : a[i];
    }
}

KERNEL(best_run, i32, i16, i16, 1)
{
    i32 s = 0, m = 0;
    for (long i = 0; i < n; i++) {
        s += b[i];
        s = s < 0 ? 0 : s;
        m = s > m ? s : m;
    }
    a[0] = m;
}

KERNEL(fibonacci, u64, u64, u64, 1)
{
    u64 p = b[0], q = b[1];
    for (long i = 0; i < n; i++) {
        u64 t = p + q;
        p = q;
        q = t;
        a[i] = t;
    }
}

KERNEL(decay_in_memory, f64, f64, f64, 1)
{
    volatile f64 *t = a;
    for (long i = 0; i < n; i++)
        *t = *t * 0.5 + b[i];
}

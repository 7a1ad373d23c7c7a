// A Q8_0 kernel, `right`, and one function for each way in which a kernel can go wrong. Tests compile it as a user
// would.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    uint16_t d;
    int8_t q[32];
} Block;

static float half(uint16_t h, int flush) {
    const int e = h >> 10 & 31, m = h & 1023;
    return (h >> 15 ? -1 : 1) * (e ? ldexpf(1024 + m, e - 25) : flush ? 0 : ldexpf(m, -24));
}

static float dot(const Block* w, const float* x, int flush) {
    float sum = 0;
    for (int i = 0; i < 32; i++) {
        sum += x[i] * w->q[i];
    }
    return sum * half(w->d, flush);
}

static float dotInt8(const Block* w, const float* x, int guarded) {
    float peak = 0, sum = 0;
    for (int i = 0; i < 32; i++) {
        peak = fmaxf(peak, fabsf(x[i]));
    }
    for (int i = 0; i < 32; i++) {
        sum += roundf(guarded && peak == 0 ? 0 : x[i] / peak * 127) * w->q[i];
    }
    return sum * peak / 127 * half(w->d, 0);
}

static float dotBackward(const Block* w, const float* x) {
    Block reversed = *w;
    for (int i = 0; i < 32; i++) {
        reversed.q[i] = w->q[31 - i];
    }
    return dot(&reversed, x, 0);
}

#define ARGUMENTS const Block *w, const float *x, float *y, int64_t rows, int64_t out, int64_t in
#define KERNEL(name, outputs, blocks, term, store)                                                               \
    void name(ARGUMENTS) {                                                                                       \
        const int64_t B = in / 32;                                                                               \
        _Pragma("omp parallel for num_threads(2)") for (int64_t o = 0; o < (outputs); o++) for (int64_t m = 0;   \
                                                                                                m < rows; m++) { \
            float sum = 0;                                                                                       \
            for (int64_t b = 0; b < (blocks); b++) {                                                             \
                const float* v = x + m * in + b * 32;                                                            \
                sum += term;                                                                                     \
            }                                                                                                    \
            y[m * out + o] store sum;                                                                            \
        }                                                                                                        \
    }

KERNEL(right, out, B, dot(w + o * B + b, v, 0), =)
KERNEL(rounds, out, B, dotInt8(w + o * B + b, v, 1), =)
KERNEL(dividesByZero, out, B, dotInt8(w + o * B + b, v, 0), =)
KERNEL(otherOrder, out, B, dot(w + b * out + o, v, 0), =)
KERNEL(flushes, out, B, dot(w + o * B + b, v, 1), =)
KERNEL(noTailsAtAll, out / 4 * 4, B / 2 * 2, dot(w + o * B + b, v, 0), =)
KERNEL(noOutputTail, out / 8 * 8, B, dot(w + o * B + b, v, 0), =)
KERNEL(repeatsThirdBlock, out, B, dot(w + o * B + (b > 2 ? 2 : b), v, 0), =)
KERNEL(backward, out, B, dotBackward(w + o * B + b, v), =)
KERNEL(accumulates, out, B, dot(w + o * B + b, v, 0), +=)
KERNEL(dividesBy128, out, B, dotInt8(w + o * B + b, v, 1) * 127 / 128, =)
KERNEL(byteForOutput, out, B, dot(w + (uint8_t)o * B + b, v, 0), =)
KERNEL(wrongRowStride, out, B, dot(w + o * B + b, v - m, 0), =)

void prints(ARGUMENTS) {
    printf("hello {\033");
    fputs("trouble", stderr);
    right(w, x, y, rows, out, in);
}
void floods(ARGUMENTS) {
    for (;;) {
        puts("more");
    }
}
void readsPastWeight(ARGUMENTS) {
    right(w, x, y, rows, out, in);
    y[0] += w[out * in / 32].d;
}
void writesPastY(ARGUMENTS) {
    right(w, x, y, rows, out, in);
    if (rows > 2) {
        y[rows * out] = 0;
    }
}
void writesBeforeY(ARGUMENTS) {
    right(w, x, y, rows, out, in);
    y[-1] = 0;
}
void writesToX(ARGUMENTS) {
    *(float*)x = 0;
}
void followsNull(ARGUMENTS) {
    volatile float* volatile nowhere = 0;
    *nowhere = 0;
}
void aborts(ARGUMENTS) {
    abort();
}
void exits(ARGUMENTS) {
    exit(0);
}
void hangs(ARGUMENTS) {
    for (volatile int i = 0;; i = 0) {
    }
}
void allNan(ARGUMENTS) {
    for (int64_t i = 0; i < rows * out; i++) {
        y[i] = NAN;
    }
}

// REQUIRES: x86_64
// Each group is compiled everywhere, and runs where the processor has it.
//
// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile %s && %{run}
// RUN: %if avx2 %{ %check-profile --prefix=AVX2 %s *.heapraw %}
// RUN: %if avx512vl %{ %check-profile --prefix=AVX512 %s *.heapraw %}
// RUN: heap-clang -O0 -fheap-profile %s && %{run}
// RUN: %if avx2 %{ %check-profile --prefix=AVX2 %s *.heapraw %}
// RUN: %if avx512vl %{ %check-profile --prefix=AVX512 %s *.heapraw %}

#include "Inputs/opaque.h"
#include <immintrin.h>
#include <stdlib.h>

#define BLOCK() OPAQUE((int *)calloc(1, 64))

static volatile __m128i Sink;

__attribute__((target("sse3"))) static void sse(void) {
  int *Loaded = BLOCK(); // EXPECT: accesses.total == 16
  Sink = _mm_lddqu_si128((__m128i *)Loaded);

  int *Stored = BLOCK(); // EXPECT: accesses.total == 5
  _mm_maskmoveu_si128(Sink, _mm_setr_epi32(0, 0, OPAQUE(0x80), -1),
                      (char *)Stored - 8);
}

__attribute__((target("avx2"))) static void avx2(void) {
  const __m128i Mask = _mm_setr_epi32(0, 1, OPAQUE(-1), -1);
  int *Masked = BLOCK(); // AVX2-EXPECT: accesses.total == 2 + 2 + 1
  Sink = _mm_maskload_epi32(OPAQUE(Masked - 2), Mask);
  _mm_maskstore_ps((float *)OPAQUE(Masked - 2), Mask, (__m128)Sink);
  _mm_maskstore_pd((double *)OPAQUE(Masked - 2), Mask, (__m128d)Sink);

  int *Table = BLOCK(); // AVX2-EXPECT: accesses.total == 2 + 2
  Sink = _mm_mask_i32gather_epi32(Sink, Table + 9,
                                  _mm_setr_epi32(999, 999, -9, 3), Mask, 4);
  // Only two of the four indices are used.
  Sink = _mm_i32gather_epi64(Table, _mm_setr_epi32(0, 1, 2, 3), 8);

  int *First = BLOCK();  // AVX2-EXPECT: accesses.total == 1
  int *Second = BLOCK(); // AVX2-EXPECT: accesses.total == 1
  Sink = _mm_i64gather_epi32(
      First, _mm_set_epi64x(0, (long)Second - (long)First), 1);
}

__attribute__((target("avx512f,avx512vl"))) static void avx512(void) {
  const __m512i Indices =
      _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  int *Table = BLOCK(); // AVX512-EXPECT: accesses.total == 5 + 3 + 2
  const __m512i Gathered =
      _mm512_mask_i32gather_epi32(Indices, OPAQUE(0x1f00), Indices, Table, 4);
  _mm512_mask_i32scatter_epi32(Table, OPAQUE(7), Indices, Gathered, 4);
  _mm_mask_i64scatter_epi32(Table, OPAQUE(0xff), _mm_set_epi64x(0, 1), Sink, 4);

  int *Narrowed = BLOCK(); // AVX512-EXPECT: accesses.total == 4 + 2
  _mm512_mask_cvtepi32_storeu_epi16(Narrowed - 6, OPAQUE(0xf000), Indices);
  _mm_mask_cvtsepi64_storeu_epi8(Narrowed, OPAQUE(0xff), Sink);

  int *Masked = BLOCK(); // AVX512-EXPECT: accesses.total == 4 + 8
  _mm512_mask_storeu_epi32(Masked - 12, OPAQUE(0xf000), Indices);
  _mm512_mask_compressstoreu_epi32(Masked, OPAQUE(0xaaaa), Indices);
}

int main(void) {
  sse();
  if (__builtin_cpu_supports("avx2"))
    avx2();
  if (__builtin_cpu_supports("avx512vl"))
    avx512();
}

// Access-bound C: a stencil, a matrix product and a gather over heap arrays.
#include <stdio.h>
#include <stdlib.h>

enum { N = 256, Cells = N * N };

__attribute__((noinline)) static void relax(float *restrict Out,
                                            const float *restrict In) {
  for (int Y = 1; Y < N - 1; ++Y)
    for (int X = 1; X < N - 1; ++X)
      Out[Y * N + X] = 0.25F * (In[Y * N + X - 1] + In[Y * N + X + 1] +
                                In[(Y - 1) * N + X] + In[(Y + 1) * N + X]);
}

__attribute__((noinline)) static void
multiply(float *restrict C, const float *restrict A, const float *restrict B) {
  for (int I = 0; I < N; ++I)
    for (int K = 0; K < N; ++K)
      for (int J = 0; J < N; ++J)
        C[I * N + J] += A[I * N + K] * B[K * N + J];
}

__attribute__((noinline)) static long gather(const int *Table,
                                             const int *Order) {
  long Sum = 0;
  for (int I = 0; I < Cells; ++I)
    Sum += Table[Order[I]];
  return Sum;
}

int main(int argc, char **argv) {
  const int Scale = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
  const int Rounds = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 150;
  const unsigned Stride = argc > 3 ? strtoul(argv[3], NULL, 10) : 40503;
  float *A = calloc(Cells, sizeof *A);
  float *B = calloc(Cells, sizeof *B);
  float *C = calloc(Cells, sizeof *C);
  int *Table = malloc(Cells * sizeof *Table);
  int *Order = malloc(Cells * sizeof *Order);
  for (int I = 0; I < Cells; ++I) {
    A[I] = B[I] = (float)(1 + I % 7);
    Table[I] = I % 13;
    Order[I] = (int)((I * Stride) % Cells);
  }
  long Sum = 0;
  for (int Round = 0; Round < Rounds * Scale; ++Round) {
    for (int Step = 0; Step < 40; ++Step) {
      relax(B, A);
      relax(A, B);
      Table[Step] += Round;
      Sum += gather(Table, Order);
    }
    multiply(C, A, B);
  }
  printf("%ld %.0f\n", Sum, C[Cells / 2 + N / 2]);
  free(A), free(B), free(C), free(Table), free(Order);
}

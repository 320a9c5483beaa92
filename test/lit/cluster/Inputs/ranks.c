#include <mpi.h>
#include <stdlib.h>

int main(int Argc, char **Argv) {
  MPI_Init(&Argc, &Argv);
  int Rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
  const size_t Size = Rank == 1 ? 300000000 : 100000000;
  // EXPECT: allocations == 3, size.total == 500000000, bytes_at_peak == 300000000
  // COUNTED-EXPECT: accesses.total == 3
  volatile char *Block = malloc(Size);
  *Block = 1;
  MPI_Barrier(MPI_COMM_WORLD);
  free((char *)Block);
  return MPI_Finalize();
}

// TOTALS: sorted(p.rank for p in processes) == [0, 1, 2]
// TOTALS: max(processes, key=lambda p: p.peak_bytes).rank == 1

// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app
// RUN: export HEAPPROF_OPTIONS='quiet:output=the runs/%%r.heapraw'

// A launcher's variable comes before the scheduler's.
// RUN: env SLURM_PROCID=0 ./app 1 && env SLURM_PROCID=0 PMI_RANK=1 ./app 2
// RUN: env SLURM_PROCID=0 PMIX_RANK=2 ./app 3 && env SLURM_PROCID=0 ALPS_APP_PE=3 ./app 40
// RUN: env SLURM_PROCID=0 OMPI_COMM_WORLD_RANK=4 ./app 5
// RUN: env SLURM_PROCID=0 PALS_RANKID=5 ./app 6 && env SLURM_PROCID=6 ./app 7
// A rank's wrapper script is no rank of its own.
// RUN: env PMI_RANK=3 ./app 0
// RUN: profdata-heap merge -o flat.heapdata 'the runs' && %check-profile %s flat.heapdata
// TOTALS: sorted((p.rank, p.bytes) for p in processes) == [(0, 10), (1, 20), (2, 30), (3, 0), (3, 400), (4, 50), (5, 60), (6, 70)]
// RUN: profdata-heap show flat.heapdata | FileCheck %s
// CHECK:      Ranks 7, with peaks from 10 B to 400 B and a median of 50 B
// CHECK-NEXT: Worst rank app (rank 3, pid {{.*}}), at 8x the median

// RUN: find 'the runs' -name '*.heapraw' > list
// RUN: profdata-heap merge -o - @list | cmp - flat.heapdata
// RUN: profdata-heap merge -o - --input-files=list | cmp - flat.heapdata
// RUN: sort -r list | profdata-heap merge -o - --input-files=- | cmp - flat.heapdata
// RUN: { printf '\357\273\277'; sed 's/$/\r\n\r/' list; } > windows
// RUN: profdata-heap merge -o - @- < windows | cmp - flat.heapdata
// RUN: iconv -t UTF-16 list > wide && profdata-heap merge -o - @wide | cmp - flat.heapdata
// RUN: profdata-heap check @list --baseline=@list --max-growth=bytes=0%%

// RUN: %{refused} profdata-heap show @none | grep "'none': No such file"
// RUN: %{refused} profdata-heap show @flat.heapdata | grep 'not a list of inputs'
// RUN: echo | %{refused} profdata-heap show @- | grep 'the list is empty'
// RUN: echo lost.heapraw | %{refused} profdata-heap show @list @- | grep lost.heapraw

// A tree of three levels.
// RUN: mkdir one two && split -l 3 list part.
// RUN: ls part.* | xargs -P 3 -I{} profdata-heap merge -o one/{}.heapdata @{}
// RUN: ls one/* | xargs -P 2 -n 2 sh -c 'profdata-heap merge -o two/$$.heapdata "$@"' sh
// RUN: ls two | count 2 && profdata-heap merge -o - two | cmp - flat.heapdata

// Another machine has the binary elsewhere.
// RUN: mkdir copied && mv app copied
// RUN: profdata-heap merge -o - --binary-dir=copied @list | cmp - flat.heapdata

#include <stdlib.h>

int main(int Argc, char **Argv) {
  for (int Left = atoi(Argv[1]); Left != 0; --Left)
    *(volatile char *)malloc(10) = 1;
}

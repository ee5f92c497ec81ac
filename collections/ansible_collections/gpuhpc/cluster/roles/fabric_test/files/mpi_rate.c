/* Sums a buffer across all ranks for a few seconds, checks the sums, and prints the rate. */
#include <mpi.h>
#include <stdio.h>

#define COUNT (1 << 20)
#define SECONDS 3

int main(int argc, char **argv)
{
	static int own[COUNT], sums[COUNT];
	int rank, size, rounds = 0;
	double start, elapsed;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	for (int index = 0; index < COUNT; index++)
		own[index] = rank + 1;
	/* The first one opens the connections. */
	MPI_Allreduce(own, sums, COUNT, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
	start = MPI_Wtime();
	do {
		MPI_Allreduce(own, sums, COUNT, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
		rounds++;
		/* By one rank's clock, so that all stop together. */
		elapsed = MPI_Wtime() - start;
		MPI_Bcast(&elapsed, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
	} while (elapsed < SECONDS);
	MPI_Finalize();

	for (int index = 0; index < COUNT; index++)
		if (size < 2 || sums[index] != size * (size + 1) / 2) {
			fprintf(stderr, "rank %d of %d has a wrong sum\n", rank, size);
			return 1;
		}
	printf("all-reduce: %g GB/s\n", sizeof(own) * rounds / elapsed / 1e9);
	return 0;
}

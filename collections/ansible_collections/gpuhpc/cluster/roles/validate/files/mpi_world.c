/* Prints each rank's view of the world, and its sum of 1 to the world's size. With an argument, the library too. */
#include <mpi.h>
#include <stdio.h>

/* Enough to leave the path for small messages. */
#define COUNT 65536

int main(int argc, char **argv)
{
	static int own[COUNT], sums[COUNT];
	char host[MPI_MAX_PROCESSOR_NAME];
	int rank, size, sum, length;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	MPI_Get_processor_name(host, &length);
	for (int index = 0; index < COUNT; index++)
		own[index] = rank + 1;
	MPI_Allreduce(own, sums, COUNT, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
	sum = size * (size + 1) / 2;
	for (int index = 0; index < COUNT; index++)
		if (sums[index] != size * (size + 1) / 2)
			sum = sums[index];
	printf("rank %d of %d on %s has the sum %d\n", rank, size, host, sum);
	if (argc > 1 && rank == 0) {
		static char library[MPI_MAX_LIBRARY_VERSION_STRING];

		MPI_Get_library_version(library, &length);
		puts(library);
	}
	MPI_Finalize();
	return sum != size * (size + 1) / 2;
}

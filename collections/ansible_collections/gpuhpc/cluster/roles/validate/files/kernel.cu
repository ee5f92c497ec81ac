// Runs a kernel on every visible GPU, and checks each element of the result.
#include <cstdio>
#include <cstdlib>
#include <vector>

static void check(cudaError_t status, const char *step)
{
	if (status != cudaSuccess) {
		fprintf(stderr, "%s: %s\n", step, cudaGetErrorString(status));
		exit(1);
	}
}

__global__ void add_double_index(int *values, int count)
{
	int index = blockIdx.x * blockDim.x + threadIdx.x;
	if (index < count)
		values[index] += 2 * index;
}

int main()
{
	const int count = 1 << 20, threads = 256;
	const size_t bytes = count * sizeof(int);
	int gpus;

	check(cudaGetDeviceCount(&gpus), "finding GPUs");
	for (int gpu = 0; gpu < gpus; gpu++) {
		std::vector<int> values(count);
		int *on_gpu;
		for (int index = 0; index < count; index++)
			values[index] = index;

		check(cudaSetDevice(gpu), "choosing the GPU");
		check(cudaMalloc(&on_gpu, bytes), "allocating");
		check(cudaMemcpy(on_gpu, values.data(), bytes, cudaMemcpyHostToDevice), "copying in");
		add_double_index<<<count / threads, threads>>>(on_gpu, count);
		check(cudaGetLastError(), "launching");
		check(cudaMemcpy(values.data(), on_gpu, bytes, cudaMemcpyDeviceToHost), "copying out");
		check(cudaFree(on_gpu), "freeing");

		for (int index = 0; index < count; index++)
			if (values[index] != 3 * index) {
				fprintf(stderr, "GPU %d: element %d is %d, not %d\n", gpu, index, values[index], 3 * index);
				return 1;
			}
	}
	return gpus == 0;
}

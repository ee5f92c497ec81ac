// Sums a buffer across all GPUs of a job with NCCL, and prints the rate. Each node runs one copy.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <nccl.h>

#define MUST(call, success, describe) \
	if (auto status = call; status != success) { \
		fprintf(stderr, "%s: %s\n", #call, describe(status)); \
		exit(1); \
	}
#define CUDA(call) MUST(call, cudaSuccess, cudaGetErrorString)
#define NCCL(call) MUST(call, ncclSuccess, ncclGetErrorString)

const size_t BYTES = 256 << 20;
const int ROUNDS = 20;

static void reduce(const std::vector<ncclComm_t> &ranks, const std::vector<void *> &buffers, int rounds)
{
	for (int round = 0; round < rounds; round++) {
		NCCL(ncclGroupStart());
		for (size_t gpu = 0; gpu < ranks.size(); gpu++)
			NCCL(ncclAllReduce(buffers[gpu], buffers[gpu], BYTES / sizeof(int), ncclInt, ncclSum, ranks[gpu], nullptr));
		NCCL(ncclGroupEnd());
	}
	for (size_t gpu = 0; gpu < ranks.size(); gpu++) {
		CUDA(cudaSetDevice(gpu));
		CUDA(cudaDeviceSynchronize());
	}
}

int main()
{
	const int node = atoi(getenv("SLURM_PROCID")), nodes = atoi(getenv("SLURM_NTASKS"));
	int gpus;
	ncclUniqueId id;

	CUDA(cudaGetDeviceCount(&gpus));
	std::vector<ncclComm_t> ranks(gpus);
	std::vector<void *> buffers(gpus);
	// NCCL_COMM_ID names the first node, so all get the same id.
	NCCL(ncclGetUniqueId(&id));
	NCCL(ncclGroupStart());
	for (int gpu = 0; gpu < gpus; gpu++) {
		CUDA(cudaSetDevice(gpu));
		CUDA(cudaMalloc(&buffers[gpu], BYTES));
		CUDA(cudaMemset(buffers[gpu], 0, BYTES));
		NCCL(ncclCommInitRank(&ranks[gpu], nodes * gpus, id, node * gpus + gpu));
	}
	NCCL(ncclGroupEnd());

	// The first ones open the connections.
	reduce(ranks, buffers, 2);
	const auto start = std::chrono::steady_clock::now();
	reduce(ranks, buffers, ROUNDS);
	const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
	printf("all-reduce: %g GB/s\n", BYTES * ROUNDS / elapsed.count() / 1e9);
	for (ncclComm_t rank : ranks)
		NCCL(ncclCommDestroy(rank));
	return 0;
}

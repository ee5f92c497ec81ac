/* The part of libcuda.so.1 and of cuBLAS that the burn-in calls. The CPU does the sums, so keep the matrices small. */
#include <cuda.h>
#include <string.h>

#include "context.h"

#define FREE_BYTES (1 << 20)
#define OPERATIONS_PER_MILLISECOND 400e9

CUresult cuMemGetInfo(size_t *free, size_t *total) { *free = *total = FREE_BYTES; return CUDA_SUCCESS; }
CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size) { memcpy((void *)to, from, size); return CUDA_SUCCESS; }
CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size) { memcpy(to, (void *)from, size); return CUDA_SUCCESS; }
int cublasCreate_v2(void **handle) { *handle = current_gpu; return 0; }
int cublasSetMathMode(void *handle, int mode) { return 0; }
/* Each call does its work at once, so there is nothing to order or to wait for. */
CUresult cuStreamCreate(CUstream *stream, unsigned flags) { *stream = NULL; return CUDA_SUCCESS; }
CUresult cuCtxSynchronize(void) { return CUDA_SUCCESS; }
int cublasSetStream_v2(void *handle, CUstream stream) { return 0; }

CUresult cuMemsetD32(CUdeviceptr memory, unsigned word, size_t count)
{
	for (size_t index = 0; index < count; index++)
		((unsigned *)memory)[index] = word;
	if (word && has_fault("stuck-bit", current_gpu->bus_id))
		((unsigned *)memory)[count / 2] |= 1;
	return CUDA_SUCCESS;
}

/* By columns, and without transposing. With a beta of 0, what `c` held is not read. */
int cublasSgemm_v2(nvmlDevice_t gpu, int transpose_a, int transpose_b, int rows, int columns, int depth, const float *alpha,
		   const float *a, int a_stride, const float *b, int b_stride, const float *beta, float *c, int c_stride)
{
	for (int column = 0; column < columns; column++)
		for (int row = 0; row < rows; row++) {
			float sum = 0;
			for (int inner = 0; inner < depth; inner++)
				sum += a[inner * a_stride + row] * b[column * b_stride + inner];
			c[column * c_stride + row] = *alpha * sum + (*beta ? *beta * c[column * c_stride + row] : 0);
		}
	c[rows / 2] += has_fault("wrong", gpu->bus_id);
	clock_milliseconds += 2.0 * rows * columns * depth / OPERATIONS_PER_MILLISECOND * (has_fault("slow", gpu->bus_id) ? 10 : 1);
	return 0;
}

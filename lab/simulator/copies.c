/* The part of libcuda.so.1 that the bandwidth test calls. Copies move a clock, at a tenth of the rate to a GPU that is "slow". */
#include <cuda.h>
#include <stdlib.h>

#include "context.h"

#define BYTES_PER_MILLISECOND 100e6

__thread nvmlDevice_t current_gpu;
__thread double clock_milliseconds;

CUresult cuInit(unsigned flags) { return nvmlInit() ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int *count) { return (CUresult)nvmlDeviceGetCount((unsigned *)count); }
CUresult cuDeviceGet(CUdevice *device, int index) { *device = index; return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext context) { current_gpu = (nvmlDevice_t)context; return CUDA_SUCCESS; }
CUresult cuMemAlloc(CUdeviceptr *memory, size_t size) { *memory = (CUdeviceptr)malloc(size); return CUDA_SUCCESS; }
CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer) { *can = 1; return CUDA_SUCCESS; }
CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) { return CUDA_SUCCESS; }
CUresult cuEventCreate(CUevent *event, unsigned flags) { *event = malloc(sizeof(double)); return CUDA_SUCCESS; }
CUresult cuEventRecord(CUevent event, CUstream stream) { *(double *)event = clock_milliseconds; return CUDA_SUCCESS; }
CUresult cuEventSynchronize(CUevent event) { return CUDA_SUCCESS; }

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
	return (CUresult)nvmlDeviceGetHandleByIndex(device, (nvmlDevice_t *)context);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext target, CUdeviceptr from, CUcontext source, size_t size,
			   CUstream stream)
{
	clock_milliseconds += size / BYTES_PER_MILLISECOND * (has_fault("slow", ((nvmlDevice_t)target)->bus_id) ? 10 : 1);
	return CUDA_SUCCESS;
}

/* CUDA 12.8's header gives it a later name, and drivers keep this one. */
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
	*milliseconds = *(double *)end - *(double *)start;
	return CUDA_SUCCESS;
}

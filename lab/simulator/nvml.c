/* libnvidia-ml.so.1 for GPUs that exist only as lines of /etc/lab/gpus. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "simulator.h"

static struct nvmlDevice_st gpus[MAX_GPUS];
static unsigned gpu_count, installed_gpu_count;
char driver_version[32];

static nvmlReturn_t copy_text(char *target, unsigned length, const char *text)
{
	if (strlen(text) >= length)
		return NVML_ERROR_INSUFFICIENT_SIZE;
	strcpy(target, text);
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlInit(void)
{
	FILE *file = fopen("/proc/driver/nvidia/version", "r");
	if (!file)
		return NVML_ERROR_DRIVER_NOT_LOADED;
	int fields = fscanf(file, "NVRM version: NVIDIA UNIX %*s Kernel Module %31s", driver_version);
	fclose(file);
	if (fields != 1 || !(file = fopen("/etc/lab/gpus", "r")))
		return NVML_ERROR_DRIVER_NOT_LOADED;
	if (has_fault("mismatch", "driver")) {
		fclose(file);
		return NVML_ERROR_LIB_RM_VERSION_MISMATCH;
	}

	struct nvmlDevice_st gpu = { 0 };
	gpu_count = installed_gpu_count = 0;
	while (gpu_count < MAX_GPUS &&
	       fscanf(file, "%u %15s %x %u %u %d.%d %47s %95[^\n]", &gpu.minor, gpu.bus_id, &gpu.device_id,
		      &gpu.memory_mib, &gpu.architecture, &gpu.capability_major, &gpu.capability_minor, gpu.uuid,
		      gpu.name) == 9) {
		installed_gpu_count++;
		if (!is_denied(GPU_FILE, gpu.minor))
			gpus[gpu_count++] = gpu;
	}
	fclose(file);
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlShutdown(void)
{
	return NVML_SUCCESS;
}

const char *nvmlErrorString(nvmlReturn_t result)
{
	switch (result) {
	case NVML_SUCCESS: return "Success";
	case NVML_ERROR_INVALID_ARGUMENT: return "Invalid Argument";
	case NVML_ERROR_NOT_SUPPORTED: return "Not Supported";
	case NVML_ERROR_NO_PERMISSION: return "Insufficient Permissions";
	case NVML_ERROR_NOT_FOUND: return "Not Found";
	case NVML_ERROR_IN_USE: return "In use by another client";
	case NVML_ERROR_INSUFFICIENT_RESOURCES: return "Insufficient Resources";
	case NVML_ERROR_INSUFFICIENT_SIZE: return "Insufficient Size";
	case NVML_ERROR_DRIVER_NOT_LOADED: return "Driver Not Loaded";
	case NVML_ERROR_GPU_IS_LOST: return "GPU is lost";
	case NVML_ERROR_RESET_REQUIRED: return "GPU requires reset";
	case NVML_ERROR_ARGUMENT_VERSION_MISMATCH: return "Argument version mismatch";
	case NVML_ERROR_LIB_RM_VERSION_MISMATCH: return "Driver/library version mismatch";
	default: return "Unknown Error";
	}
}

nvmlReturn_t nvmlSystemGetDriverVersion(char *version, unsigned length)
{
	return copy_text(version, length, driver_version);
}

nvmlReturn_t nvmlSystemGetNVMLVersion(char *version, unsigned length)
{
	snprintf(version, length, "%d.%s", NVML_API_VERSION, driver_version);
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCount(unsigned *count)
{
	*count = gpu_count;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t *device)
{
	if (index >= gpu_count)
		return NVML_ERROR_INVALID_ARGUMENT;
	*device = &gpus[index];
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned length)
{
	return copy_text(name, length, device->name);
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *uuid, unsigned length)
{
	return copy_text(uuid, length, device->uuid);
}

nvmlReturn_t nvmlDeviceGetMinorNumber(nvmlDevice_t device, unsigned *minor)
{
	*minor = device->minor;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetPciInfo(nvmlDevice_t device, nvmlPciInfo_t *pci)
{
	*pci = (nvmlPciInfo_t){ .pciDeviceId = device->device_id << 16 | 0x10de };
	sscanf(device->bus_id, "%x:%x:%x", &pci->domain, &pci->bus, &pci->device);
	snprintf(pci->busId, sizeof(pci->busId), NVML_DEVICE_PCI_BUS_ID_FMT, NVML_DEVICE_PCI_BUS_ID_FMT_ARGS(pci));
	return copy_text(pci->busIdLegacy, sizeof(pci->busIdLegacy), device->bus_id);
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory)
{
	nvmlMemory_v2_t parts = { .version = nvmlMemory_v2 };
	nvmlReturn_t result = nvmlDeviceGetMemoryInfo_v2(device, &parts);
	*memory = (nvmlMemory_t){ .total = parts.total, .free = parts.free, .used = parts.used + parts.reserved };
	return result;
}

nvmlReturn_t nvmlDeviceGetArchitecture(nvmlDevice_t device, nvmlDeviceArchitecture_t *architecture)
{
	*architecture = device->architecture;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor)
{
	*major = device->capability_major;
	*minor = device->capability_minor;
	return NVML_SUCCESS;
}

/* The GPUs are spread evenly over the sockets or NUMA nodes in /etc/lab/cpus. Without any, each is near every real CPU. */
nvmlReturn_t nvmlDeviceGetCpuAffinity(nvmlDevice_t device, unsigned words, unsigned long *cpus)
{
	const unsigned bits = 8 * sizeof(*cpus);
	unsigned sockets = 1, cores = sysconf(_SC_NPROCESSORS_ONLN);
	FILE *file = fopen("/etc/lab/cpus", "r");
	if (file) {
		unsigned numa_nodes = 1;
		fscanf(file, "package:%u ", &sockets);
		fscanf(file, "numa:%u ", &numa_nodes);
		fscanf(file, "core:%u", &cores);
		sockets *= numa_nodes;
		fclose(file);
	}
	unsigned first = (device - gpus) * sockets / installed_gpu_count * cores;
	/* With this file, each is near two. */
	if (!access("/var/lib/lab-gpus-near-two-sockets", F_OK))
		cores *= 2;
	memset(cpus, 0, words * sizeof(*cpus));
	for (unsigned cpu = first; cpu < first + cores && cpu < words * bits; cpu++)
		cpus[cpu / bits] |= 1UL << cpu % bits;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses(nvmlDevice_t device, unsigned *count, nvmlProcessInfo_t *processes)
{
	unsigned room = *count;
	*count = holders(CONTEXT_FILE, device->minor, processes, room);
	struct load loads[MAX_LOADS];
	for (unsigned index = loads_of(device, loads); index--;)
		if (loads[index].mib && (*count)++ < room)
			processes[*count - 1] = (nvmlProcessInfo_t){
				.pid = loads[index].pid, .usedGpuMemory = (unsigned long long)loads[index].mib << 20 };
	return *count > room ? NVML_ERROR_INSUFFICIENT_SIZE : NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetGraphicsRunningProcesses(nvmlDevice_t device, unsigned *count, nvmlProcessInfo_t *processes)
{
	*count = 0;
	return NVML_SUCCESS;
}

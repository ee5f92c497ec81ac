/*
 * The load on a GPU. A process puts one on a GPU or MIG instance with the file /dev/lab/lab-load-UUID-PID, which has
 * "START MIB SECONDS:PERCENT...": the time since 1970 at which it begins, its memory, and the steps of its curve.
 * It ends with its curve or its process, but its energy always follows the whole curve.
 */
#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "simulator.h"

#define IDLE_WATTS 50
#define WATTS_PER_PERCENT 3
#define RESERVED_MIB 480

static double now(void)
{
	struct timespec time;
	clock_gettime(CLOCK_REALTIME, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

static struct load read_load(const char *path)
{
	struct load load = { .pid = atoi(strrchr(path, '-') + 1) };
	double start, seconds;
	unsigned mib, percent;
	FILE *file = fopen(path, "r");
	if (!file)
		return load;
	if (fscanf(file, "%lf %u", &start, &mib) == 2) {
		int is_alive = !kill(load.pid, 0) || errno == EPERM;
		for (double left = now() - start; left > 0 && fscanf(file, "%lf:%u", &seconds, &percent) == 2; left -= seconds) {
			load.work += percent * (left < seconds ? left : seconds);
			if (left < seconds && is_alive)
				load.percent = percent, load.mib = mib;
		}
	}
	fclose(file);
	return load;
}

unsigned loads_of(nvmlDevice_t device, struct load *loads)
{
	char pattern[96];
	glob_t paths = { 0 };
	unsigned count = 0;
	snprintf(pattern, sizeof(pattern), "/dev/lab/lab-load-%s-*", device->uuid);
	glob(pattern, GLOB_NOSORT, NULL, &paths);
	for (; count < paths.gl_pathc && count < MAX_LOADS; count++)
		loads[count] = read_load(paths.gl_pathv[count]);
	globfree(&paths);
	return count;
}

static struct load total(nvmlDevice_t device)
{
	struct load loads[MAX_LOADS], sum = { 0 };
	for (unsigned index = loads_of(device, loads); index--;)
		sum.percent += loads[index].percent, sum.mib += loads[index].mib, sum.work += loads[index].work;
	sum.percent = sum.percent > 100 ? 100 : sum.percent;
	return sum;
}

/* Under MIG, NVML tells no use, neither of the GPU nor of an instance. */
static nvmlReturn_t check_use(nvmlDevice_t device)
{
	unsigned is_split = 0, pending;
	if (has_fault("lost", device->bus_id))
		return NVML_ERROR_GPU_IS_LOST;
	nvmlDeviceGetMigMode(device, &is_split, &pending);
	return is_split || has_fault("no-use", device->bus_id) ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *rates)
{
	*rates = (nvmlUtilization_t){ .gpu = total(device).percent };
	return check_use(device);
}

nvmlReturn_t nvmlDeviceGetProcessUtilization(nvmlDevice_t device, nvmlProcessUtilizationSample_t *samples, unsigned *count,
					     unsigned long long since)
{
	struct load loads[MAX_LOADS];
	unsigned room = samples ? *count : 0;
	*count = 0;
	if (check_use(device))
		return check_use(device);
	for (unsigned index = loads_of(device, loads); index--;)
		if (loads[index].percent && (*count)++ < room)
			samples[*count - 1] = (nvmlProcessUtilizationSample_t){
				.pid = loads[index].pid, .timeStamp = now() * 1e6, .smUtil = loads[index].percent };
	return *count > room ? NVML_ERROR_INSUFFICIENT_SIZE : *count ? NVML_SUCCESS : NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory)
{
	if (memory->version != nvmlMemory_v2)
		return NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
	memory->total = (unsigned long long)device->memory_mib << 20;
	memory->reserved = (unsigned long long)RESERVED_MIB << 20;
	memory->used = (unsigned long long)total(device).mib << 20;
	memory->free = memory->total - memory->reserved - memory->used;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *milliwatts)
{
	*milliwatts = 1000 * (IDLE_WATTS + WATTS_PER_PERCENT * total(device).percent);
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device, unsigned long long *millijoules)
{
	*millijoules = 1000 * (IDLE_WATTS * now() + WATTS_PER_PERCENT * total(device).work);
	return device->architecture < NVML_DEVICE_ARCH_VOLTA ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
}

/* GPU instances, their compute instances, and the MIG devices that each pair makes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mig.h"

#define MULTIPROCESSORS_PER_UNIT 14
#define MAX_MIG_DEVICES 7
/* A test names profiles here, to make their creation fail. */
#define FAULT_FILE "/run/lab-failing-profiles"

/* By NVML_COMPUTE_INSTANCE_PROFILE_*, which is also each one's id. */
static const unsigned compute_sizes[] = { 1, 2, 3, 4, 7 };
#define COMPUTE_PROFILES (sizeof(compute_sizes) / sizeof(*compute_sizes))

static int shows_profiles(nvmlDevice_t gpu)
{
	return mig_load(gpu->minor)->mode || atoi(driver_version) >= 550;
}

static int profile_by_id(nvmlDevice_t gpu, unsigned id, struct profile *profile)
{
	for (unsigned index = 0; shows_profiles(gpu) && mig_profile(gpu, index, profile); index++)
		if (profile->id == id)
			return 1;
	return 0;
}

nvmlReturn_t nvmlDeviceGetGpuInstanceProfileInfoV(nvmlDevice_t gpu, unsigned kind, nvmlGpuInstanceProfileInfo_v2_t *info)
{
	struct profile profile;
	if (info->version != nvmlGpuInstanceProfileInfo_v2 || kind >= NVML_GPU_INSTANCE_PROFILE_COUNT)
		return NVML_ERROR_INVALID_ARGUMENT;
	for (unsigned index = 0; shows_profiles(gpu) && mig_profile(gpu, index, &profile); index++) {
		if (profile.kind != kind)
			continue;
		*info = (nvmlGpuInstanceProfileInfo_v2_t){
			.version = info->version,
			.id = profile.id,
			.sliceCount = profile.compute_units,
			.instanceCount = profile.most,
			.multiprocessorCount = profile.compute_units * MULTIPROCESSORS_PER_UNIT,
			.memorySizeMB = profile.memory_mib,
		};
		snprintf(info->name, sizeof(info->name), "MIG %s", profile.name);
		return NVML_SUCCESS;
	}
	return NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetGpuInstancePossiblePlacements(nvmlDevice_t gpu, unsigned id,
							nvmlGpuInstancePlacement_t *placements, unsigned *count)
{
	struct profile profile;
	if (!profile_by_id(gpu, id, &profile))
		return NVML_ERROR_NOT_SUPPORTED;
	*count = 0;
	for (unsigned start = 0; start < MEMORY_UNITS; start++)
		if (profile.starts >> start & 1)
			placements[(*count)++] = (nvmlGpuInstancePlacement_t){ start, profile.memory_units };
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetGpuInstances(nvmlDevice_t gpu, unsigned id, nvmlGpuInstance_t *found, unsigned *count)
{
	struct mig_state *state = mig_load(gpu->minor);
	if (!state->mode)
		return NVML_ERROR_NOT_SUPPORTED;
	*count = 0;
	for (nvmlGpuInstance_t each = state->instances; each < state->instances + MEMORY_UNITS; each++)
		if (each->exists && each->profile.id == id)
			found[(*count)++] = each;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlGpuInstanceGetInfo(nvmlGpuInstance_t instance, nvmlGpuInstanceInfo_t *info)
{
	*info = (nvmlGpuInstanceInfo_t){
		.id = instance->id,
		.profileId = instance->profile.id,
		.placement = { instance->start, instance->profile.memory_units },
	};
	return NVML_SUCCESS;
}

static int has_room(const struct mig_state *state, const struct profile *profile, unsigned start)
{
	for (const struct nvmlGpuInstance_st *each = state->instances; each < state->instances + MEMORY_UNITS; each++) {
		int overlaps = each->start < start + profile->memory_units && start < each->start + each->profile.memory_units;
		int shares_media_engines = strstr(each->profile.name, "+me") && strstr(profile->name, "+me");
		if (each->exists && (overlaps || shares_media_engines))
			return 0;
	}
	return 1;
}

nvmlReturn_t nvmlDeviceCreateGpuInstanceWithPlacement(nvmlDevice_t gpu, unsigned id,
						      const nvmlGpuInstancePlacement_t *placement,
						      nvmlGpuInstance_t *instance)
{
	struct profile profile;
	if (!profile_by_id(gpu, id, &profile) || !mig_load(gpu->minor)->mode)
		return NVML_ERROR_NOT_SUPPORTED;
	unsigned start = placement->start, size = placement->size;
	if (start >= MEMORY_UNITS || !(profile.starts >> start & 1) || size != profile.memory_units)
		return NVML_ERROR_INVALID_ARGUMENT;
	if (has_line(FAULT_FILE, profile.name))
		return NVML_ERROR_UNKNOWN;
	struct mig_state *state = mig_load(gpu->minor);
	if (!has_room(state, &profile, start))
		return NVML_ERROR_INSUFFICIENT_RESOURCES;

	/* The ids number a binary tree over the memory units, from its root. */
	unsigned instance_id = MEMORY_UNITS / size - 1 + start / size;
	*instance = &state->instances[start];
	**instance = (struct nvmlGpuInstance_st){ 1, gpu->minor, instance_id, start, profile };
	return mig_save();
}

static unsigned used_compute_units(nvmlGpuInstance_t instance)
{
	unsigned units = 0;
	for (unsigned id = 0; id < MAX_COMPUTE_INSTANCES; id++)
		units += instance->compute_instances[id].compute_units;
	return units;
}

nvmlReturn_t nvmlGpuInstanceDestroy(nvmlGpuInstance_t instance)
{
	mig_load(instance->gpu_minor);
	if (used_compute_units(instance) || holders(CONTEXT_FILE, instance->gpu_minor, NULL, 0))
		return NVML_ERROR_IN_USE;
	instance->exists = 0;
	return mig_save();
}

nvmlReturn_t nvmlGpuInstanceGetComputeInstanceProfileInfo(nvmlGpuInstance_t instance, unsigned kind, unsigned engines,
							  nvmlComputeInstanceProfileInfo_t *info)
{
	if (kind >= NVML_COMPUTE_INSTANCE_PROFILE_COUNT || engines != NVML_COMPUTE_INSTANCE_ENGINE_PROFILE_SHARED)
		return NVML_ERROR_INVALID_ARGUMENT;
	if (kind >= COMPUTE_PROFILES || compute_sizes[kind] > instance->profile.compute_units)
		return NVML_ERROR_NOT_SUPPORTED;
	*info = (nvmlComputeInstanceProfileInfo_t){
		.id = kind,
		.sliceCount = compute_sizes[kind],
		.instanceCount = instance->profile.compute_units / compute_sizes[kind],
		.multiprocessorCount = compute_sizes[kind] * MULTIPROCESSORS_PER_UNIT,
	};
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlGpuInstanceGetComputeInstances(nvmlGpuInstance_t instance, unsigned profile_id,
						nvmlComputeInstance_t *found, unsigned *count)
{
	if (profile_id >= COMPUTE_PROFILES)
		return NVML_ERROR_INVALID_ARGUMENT;
	mig_load(instance->gpu_minor);
	*count = 0;
	for (unsigned id = 0; id < MAX_COMPUTE_INSTANCES; id++)
		if (instance->compute_instances[id].compute_units == compute_sizes[profile_id])
			found[(*count)++] = &instance->compute_instances[id];
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlGpuInstanceCreateComputeInstance(nvmlGpuInstance_t instance, unsigned profile_id,
						  nvmlComputeInstance_t *created)
{
	if (profile_id >= COMPUTE_PROFILES)
		return NVML_ERROR_INVALID_ARGUMENT;
	mig_load(instance->gpu_minor);
	if (used_compute_units(instance) + compute_sizes[profile_id] > instance->profile.compute_units)
		return NVML_ERROR_INSUFFICIENT_RESOURCES;
	for (unsigned id = 0; id < MAX_COMPUTE_INSTANCES; id++) {
		if (instance->compute_instances[id].compute_units)
			continue;
		*created = &instance->compute_instances[id];
		(*created)->compute_units = compute_sizes[profile_id];
		return mig_save();
	}
	return NVML_ERROR_INSUFFICIENT_RESOURCES;
}

nvmlReturn_t nvmlComputeInstanceDestroy(nvmlComputeInstance_t compute_instance)
{
	mig_load(0);
	compute_instance->compute_units = 0;
	return mig_save();
}

nvmlReturn_t nvmlDeviceGetMaxMigDeviceCount(nvmlDevice_t gpu, unsigned *count)
{
	*count = mig_load(gpu->minor)->mode ? MAX_MIG_DEVICES : 0;
	return NVML_SUCCESS;
}

static void describe(nvmlDevice_t device, nvmlDevice_t gpu, nvmlGpuInstance_t instance, unsigned id)
{
	unsigned units = instance->compute_instances[id].compute_units;
	char part[16] = "";
	if (units < instance->profile.compute_units)
		snprintf(part, sizeof(part), "%uc.", units);
	*device = *gpu;
	device->instance_id = instance->id;
	device->compute_instance_id = id;
	device->memory_mib = instance->profile.memory_mib;
	snprintf(device->name, sizeof(device->name), "%.48s MIG %s%s", gpu->name, part, instance->profile.name);
	/* The same slice in the same place gets the same UUID again. */
	snprintf(device->uuid, sizeof(device->uuid), "MIG-%.30s%02x%02x%02x", gpu->uuid + strlen("GPU-"),
		 instance->profile.id & 0xff, instance->id & 0xff, id & 0xff);
}

nvmlReturn_t nvmlDeviceGetMigDeviceHandleByIndex(nvmlDevice_t gpu, unsigned index, nvmlDevice_t *device)
{
	static struct nvmlDevice_st devices[MAX_GPUS][MAX_MIG_DEVICES];
	struct mig_state *state = mig_load(gpu->minor);
	unsigned seen = 0;

	if (index >= MAX_MIG_DEVICES)
		return NVML_ERROR_INVALID_ARGUMENT;
	for (nvmlGpuInstance_t each = state->instances; each < state->instances + MEMORY_UNITS; each++)
		for (unsigned id = 0; each->exists && id < MAX_COMPUTE_INSTANCES; id++) {
			if (!each->compute_instances[id].compute_units ||
			    is_denied(CAPABILITY_FILE, capability_number(gpu->minor, each->id) + 1 + id) || seen++ < index)
				continue;
			*device = &devices[gpu->minor][index];
			describe(*device, gpu, each, id);
			return NVML_SUCCESS;
		}
	return NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetGpuInstanceId(nvmlDevice_t device, unsigned *id)
{
	*id = device->instance_id;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetComputeInstanceId(nvmlDevice_t device, unsigned *id)
{
	*id = device->compute_instance_id;
	return NVML_SUCCESS;
}

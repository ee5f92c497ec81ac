/* NVLinks, from lines of /etc/lab/nvlinks: the bus ids of a link's two ends. */
#include <stdio.h>
#include <string.h>

#include "simulator.h"

#define SWITCH_BUS_ID "0000:f0:00.0"
#define BUS_ID_SIZE 16

static nvmlReturn_t find_far_end(nvmlDevice_t device, unsigned link, char *far_end)
{
	char near_end[BUS_ID_SIZE];
	unsigned count = 0;
	FILE *file = fopen("/etc/lab/nvlinks", "r");
	if (!file)
		return NVML_ERROR_NOT_SUPPORTED;
	while (count <= link && fscanf(file, "%15s %15s", near_end, far_end) == 2)
		count += !strcmp(near_end, device->bus_id);
	fclose(file);
	return count > link ? NVML_SUCCESS : count ? NVML_ERROR_INVALID_ARGUMENT : NVML_ERROR_NOT_SUPPORTED;
}

static int is_cut_off(const char *bus_id)
{
	return has_fault("no-nvlink", bus_id);
}

nvmlReturn_t nvmlDeviceGetNvLinkState(nvmlDevice_t device, unsigned link, nvmlEnableState_t *state)
{
	char far_end[BUS_ID_SIZE];
	nvmlReturn_t result = find_far_end(device, link, far_end);
	if (!result)
		*state = is_cut_off(device->bus_id) || is_cut_off(far_end) ? NVML_FEATURE_DISABLED : NVML_FEATURE_ENABLED;
	return result;
}

nvmlReturn_t nvmlDeviceGetNvLinkRemotePciInfo(nvmlDevice_t device, unsigned link, nvmlPciInfo_t *pci)
{
	struct nvmlDevice_st far_end = { .device_id = device->device_id };
	nvmlReturn_t result = find_far_end(device, link, far_end.bus_id);
	return result ? result : nvmlDeviceGetPciInfo(&far_end, pci);
}

nvmlReturn_t nvmlDeviceGetNvLinkRemoteDeviceType(nvmlDevice_t device, unsigned link, nvmlIntNvLinkDeviceType_t *type)
{
	char far_end[BUS_ID_SIZE];
	nvmlReturn_t result = find_far_end(device, link, far_end);
	if (!result)
		*type = strcmp(far_end, SWITCH_BUS_ID) ? NVML_NVLINK_DEVICE_TYPE_GPU : NVML_NVLINK_DEVICE_TYPE_SWITCH;
	return result;
}

/*
 * A test puts a host into a domain by writing its number to this file. Without one, a GPU on a switch answers as an HGX
 * H100 does, and any other succeeds with no state.
 */
nvmlReturn_t nvmlDeviceGetGpuFabricInfoV(nvmlDevice_t device, nvmlGpuFabricInfoV_t *info)
{
	if (info->version != nvmlGpuFabricInfo_v2)
		return NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
	char far_end[BUS_ID_SIZE];
	FILE *file = fopen("/var/lib/lab-nvlink-domain", "r");
	*info = (nvmlGpuFabricInfoV_t){ .version = info->version };
	if (file || (!find_far_end(device, 0, far_end) && !strcmp(far_end, SWITCH_BUS_ID)))
		info->state = NVML_GPU_FABRIC_STATE_COMPLETED;
	if (file) {
		if (fscanf(file, "%u", &info->cliqueId) == 1)
			memset(info->clusterUuid, 0x72, sizeof(info->clusterUuid));
		fclose(file);
	}
	return NVML_SUCCESS;
}

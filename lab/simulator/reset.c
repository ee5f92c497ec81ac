/* A GPU's reset. It ends some faults, and MIG's slices. Tests read /var/lib/lab-resets. */
#include <stdio.h>
#include <unistd.h>

#include "mig.h"

nvmlReturn_t lab_reset(nvmlDevice_t gpu)
{
	static const char *cured[] = { "ecc", "pending-remap", "wants-reset" };
	char path[64];
	FILE *log = fopen("/var/lib/lab-resets", "a");
	if (!log)
		return NVML_ERROR_NO_PERMISSION;
	fprintf(log, "%s\n", gpu->bus_id);
	fclose(log);

	while (has_fault("slow-reset", gpu->bus_id))
		sleep(1);
	if (has_fault("lost", gpu->bus_id))
		return NVML_ERROR_GPU_IS_LOST;
	if (has_line("/etc/lab/features", "passthrough"))
		return NVML_ERROR_NOT_SUPPORTED;
	if (holders(GPU_FILE, gpu->minor, NULL, 0))
		return NVML_ERROR_IN_USE;
	for (unsigned index = 0; index < sizeof(cured) / sizeof(*cured); index++) {
		snprintf(path, sizeof(path), "/run/lab-%s-%s", cured[index], gpu->bus_id);
		unlink(path);
	}
	struct mig_state *state = mig_load(gpu->minor);
	unsigned mode = gpu->architecture == NVML_DEVICE_ARCH_AMPERE && state->pending_mode;
	*state = (struct mig_state){ .mode = mode, .pending_mode = mode };
	return mig_save();
}

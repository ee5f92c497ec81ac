/* `nvidia-smi`, with -L, --persistence-mode=1, --gpu-reset or one query. NVIDIA's own program needs more of the library than nvml.h declares. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "simulator.h"

/* The lab has one major number, so these minors start above the GPUs'. */
#define FIRST_CAPABILITY_MINOR 256

enum { EXIT_BAD_ARGUMENT = 2, EXIT_NO_PERMISSION = 4, EXIT_NO_DEVICES = 6, EXIT_NO_DRIVER = 9, EXIT_OTHER_ERROR = 255 };

/* It has no effect unless root runs this. */
static void make_capability_file(unsigned number)
{
	char path[64];
	struct stat gpu;
	snprintf(path, sizeof(path), CAPABILITY_FILE, number);
	umask(0);
	mkdir("/dev/nvidia-caps", 0755);
	if (!stat("/dev/nvidia0", &gpu))
		mknod(path, S_IFCHR | 0444, makedev(major(gpu.st_rdev), FIRST_CAPABILITY_MINOR + number));
}

static void list_slices(nvmlDevice_t gpu)
{
	nvmlDevice_t slice;
	for (unsigned index = 0; nvmlDeviceGetMigDeviceHandleByIndex(gpu, index, &slice) == NVML_SUCCESS; index++) {
		printf("  %-15s Device %2u: (UUID: %s)\n", strstr(slice->name, "MIG "), index, slice->uuid);
		make_capability_file(capability_number(gpu->minor, slice->instance_id));
		make_capability_file(capability_number(gpu->minor, slice->instance_id) + 1 + slice->compute_instance_id);
	}
}

static int query(void)
{
	char name[NVML_DEVICE_NAME_V2_BUFFER_SIZE], uuid[NVML_DEVICE_UUID_V2_BUFFER_SIZE], version[80];
	nvmlDevice_t device;
	nvmlMemory_t memory;
	if (nvmlInit() != NVML_SUCCESS)
		return EXIT_NO_DRIVER;
	nvmlSystemGetDriverVersion(version, sizeof(version));
	for (unsigned index = 0; nvmlDeviceGetHandleByIndex(index, &device) == NVML_SUCCESS; index++) {
		nvmlDeviceGetName(device, name, sizeof(name));
		nvmlDeviceGetUUID(device, uuid, sizeof(uuid));
		nvmlDeviceGetMemoryInfo(device, &memory);
		printf("%s, %s, %llu, %s\n", name, uuid, memory.total >> 20, version);
	}
	return 0;
}

/* All GPUs, or those whose bus ids are in the text. */
static int reset(const char *ids)
{
	nvmlDevice_t device;
	nvmlReturn_t result = nvmlInit();
	for (unsigned index = 0; !result && nvmlDeviceGetHandleByIndex(index, &device) == NVML_SUCCESS; index++)
		if (!ids || strstr(ids, device->bus_id))
			result = lab_reset(device);
	puts(result ? nvmlErrorString(result) : "All done.");
	return result ? EXIT_OTHER_ERROR : 0;
}

int main(int argc, char **argv)
{
	char text[NVML_DEVICE_NAME_V2_BUFFER_SIZE], uuid[NVML_DEVICE_UUID_V2_BUFFER_SIZE];
	unsigned count;

	if (argc == 3 && !strcmp(argv[1], "--query-gpu=name,uuid,memory.total,driver_version") &&
	    !strcmp(argv[2], "--format=csv,noheader,nounits"))
		return query();
	if (argc > 1 && !strcmp(argv[1], "--gpu-reset") && (argc == 2 || (argc == 3 && !strncmp(argv[2], "--id=", 5))))
		return reset(argv[2]);
	int persist = argc == 2 && !strcmp(argv[1], "--persistence-mode=1");
	if (argc > 2 || (argc == 2 && !persist && strcmp(argv[1], "-L") && strcmp(argv[1], "--list-gpus"))) {
		fputs("The simulated nvidia-smi takes only -L, --persistence-mode=1, --gpu-reset and the query of gpu-check.\n", stderr);
		return EXIT_BAD_ARGUMENT;
	}
	if (nvmlInit() != NVML_SUCCESS) {
		puts("NVIDIA-SMI cannot reach the driver.");
		return EXIT_NO_DRIVER;
	}
	nvmlDeviceGetCount(&count);
	if (!count) {
		puts("No devices found.");
		return EXIT_NO_DEVICES;
	}
	/* The mode lasts as long as the loaded driver, and so does this file. */
	if (persist)
		return fopen("/proc/driver/nvidia/persistence", "w") ? 0 : EXIT_NO_PERMISSION;
	if (argc == 1) {
		nvmlSystemGetDriverVersion(text, sizeof(text));
		printf("Simulated GPUs, driver version %s\n", text);
	}
	for (unsigned index = 0; index < count; index++) {
		nvmlDevice_t device;
		nvmlDeviceGetHandleByIndex(index, &device);
		nvmlDeviceGetName(device, text, sizeof(text));
		nvmlDeviceGetUUID(device, uuid, sizeof(uuid));
		printf("GPU %u: %s (UUID: %s)\n", index, text, uuid);
		list_slices(device);
	}
	return 0;
}

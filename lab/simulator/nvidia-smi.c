/* `nvidia-smi` and `nvidia-smi -L`. NVIDIA's own program needs more of the library than nvml.h declares. */
#include <stdio.h>
#include <string.h>

#include <nvml.h>

enum { EXIT_BAD_ARGUMENT = 2, EXIT_NO_DEVICES = 6, EXIT_NO_DRIVER = 9 };

int main(int argc, char **argv)
{
	char text[NVML_DEVICE_NAME_V2_BUFFER_SIZE], uuid[NVML_DEVICE_UUID_V2_BUFFER_SIZE];
	unsigned count;

	if (argc > 2 || (argc == 2 && strcmp(argv[1], "-L") && strcmp(argv[1], "--list-gpus"))) {
		fputs("The simulated nvidia-smi takes only -L.\n", stderr);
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
	}
	return 0;
}
